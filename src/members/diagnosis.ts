import { inTheWay } from '../control/applier.ts';
import type { Pod } from '../kube/objects.ts';
import { isLeaving, isPodReady, msUntilStuckStopping } from './facts.ts';
import { describeHomes, describeHost, isLost, isOnNamesake, isStranded } from './nodes/facts.ts';
import { outlookOf } from './nodes/loss.ts';
import type { Finding } from './regime.ts';
import type { MemberView, Snapshot } from './snapshot.ts';
import { isFull } from './space.ts';

export interface Diagnosis {
  /** A sentence that begins with the member's name. */
  text: string;
  /** Whether this is more than a step on the way up. */
  isTrouble: boolean;
}

export const RESET_STATUS = "remove the MemberSet's status, and it is read back from the volumes";

const STARTING = ['ContainerCreating', 'PodInitializing'];

export function podTrouble({ status }: Pod): string | undefined {
  const scheduled = status?.conditions?.find(({ type }) => type === 'PodScheduled');
  if (scheduled?.status === 'False') return `cannot be scheduled: ${scheduled.message ?? scheduled.reason}`;
  for (const { name, state, lastState } of [
    ...(status?.initContainerStatuses ?? []),
    ...(status?.containerStatuses ?? []),
  ]) {
    const ended =
      state?.terminated ?? (state?.waiting?.reason === 'CrashLoopBackOff' ? lastState?.terminated : undefined);
    if (ended?.exitCode) return `has failed: its container ${name} ended with ${ended.reason}, code ${ended.exitCode}`;
    const waiting = state?.waiting?.reason;
    if (waiting === undefined || STARTING.includes(waiting)) continue;
    return waiting.includes('Image') ? `cannot pull the image of its container ${name}` : `cannot start: ${waiting}`;
  }
  return undefined;
}

/** Longer than a cloud disk takes to move from one node to another. */
const MOUNTS_WITHIN_MS = 300_000;

/** A pod gets its address once its volumes are mounted, and nothing in its status says why they are not. */
export function msUntilStuckMounting({ date }: Snapshot, { pod }: MemberView): number {
  const scheduled = pod?.status?.conditions?.find(({ type, status }) => type === 'PodScheduled' && status === 'True');
  if (!scheduled?.lastTransitionTime || pod?.status?.podIP) return Infinity;
  return Date.parse(scheduled.lastTransitionTime) + MOUNTS_WITHIN_MS - date.getTime();
}

function diagnoseNode(snapshot: Snapshot, member: MemberView): Finding | undefined {
  const { pod, host, claim } = member;
  if (claim?.metadata.deletionTimestamp) return undefined;
  if (isOnNamesake(member) && isLost(member))
    return [
      `has not found its volume on node ${host?.name}, which is newer than that. ${outlookOf(snapshot, member)}`,
      true,
    ];
  if (isLost(member)) {
    const where = host ? `is on ${describeHost(host)}` : `has its volume on ${describeHomes(member)}`;
    return [`${where}. ${outlookOf(snapshot, member)}`.trim(), true];
  }
  if (pod && !host && isStranded(member))
    return [`waits for its volume, which is on ${describeHomes(member)}. It returns after an uncordon`, true];
  if (pod?.metadata.deletionTimestamp || msUntilStuckMounting(snapshot, member) > 0) return undefined;
  return [
    `has not started on node ${pod?.spec.nodeName} in 5 minutes, as when its volume does not attach: read the Events of its pod`,
    true,
  ];
}

function diagnosePod({ pod, strayPod, claim, contact }: MemberView): Finding {
  if (strayPod?.metadata.deletionTimestamp) return ['waits for an earlier pod of that name to end', false];
  if (strayPod) return [`cannot be created. ${inTheWay(strayPod)}`, true];
  if (claim?.metadata.deletionTimestamp && !pod) return ['waits for its old claim to be deleted', false];
  if (!pod) return ['has no pod yet', false];
  if (pod.metadata.deletionTimestamp) return ['is stopping', false];
  const trouble = podTrouble(pod);
  if (trouble !== undefined && claim?.status?.phase === 'Pending') {
    const storageClass =
      claim.spec.storageClassName === undefined
        ? 'no storage class'
        : `the storage class "${claim.spec.storageClassName}"`;
    return [`has no volume yet, from ${storageClass}, and ${trouble}`, true];
  }
  if (trouble !== undefined) return [trouble, true];
  const isUnreachable = pod.status?.phase === 'Running' && (contact === 'silent' || isPodReady(pod));
  return isUnreachable ? [`does not answer on node ${pod.spec.nodeName}`, true] : ['is starting', false];
}

function diagnoseMember(snapshot: Snapshot, member: MemberView): Finding {
  const { observation } = member;
  const onNode = observation ? undefined : diagnoseNode(snapshot, member);
  if (onNode) return onNode;
  if (msUntilStuckStopping(snapshot, member) <= 0)
    return [`does not stop: bring back node ${member.pod?.spec.nodeName}, or delete it if it is gone for good`, true];
  if (!observation) return diagnosePod(member);
  if (isLeaving(member)) return ['is stopping', false];
  if (observation.data === 'foreign')
    return ['has data on its volume that Baton did not make, and leaves it alone', true];
  const [held, ours] = [observation.record ?? observation.roster, snapshot.record ?? snapshot.roster];
  if (held && ours && held.datasetId !== ours.datasetId)
    return [`holds another dataset, ${held.datasetId}: delete its claim and pod to rebuild it`, true];
  if (isFull(member) && !observation.ready) return ['has a full volume', true];
  return snapshot.regime.diagnose(snapshot, member, observation);
}

/** Why a member is not healthy. */
export function diagnose(snapshot: Snapshot, member: MemberView): Diagnosis {
  const [text, isTrouble] = diagnoseMember(snapshot, member);
  return { text: `${member.name} ${text.replace(/\.$/, '')}.`, isTrouble };
}

export function diagnoseAll(snapshot: Snapshot, members: MemberView[]): string {
  return members.map((member) => diagnose(snapshot, member).text).join(' ');
}
