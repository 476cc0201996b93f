import { inTheWay } from '../control/applier.ts';
import type { Pod } from '../kube/objects.ts';
import { isLeaving, isPodReady, msUntilStuckStopping } from './facts.ts';
import type { Finding } from './regime.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

export interface Diagnosis {
  /** A sentence that begins with the member's name. */
  text: string;
  /** Whether this is more than a step on the way up. */
  isTrouble: boolean;
}

const STARTING = ['ContainerCreating', 'PodInitializing'];

function podTrouble({ status }: Pod): string | undefined {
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
  if (msUntilStuckStopping(snapshot, member) <= 0)
    return [`does not stop: bring back node ${member.pod?.spec.nodeName}, or delete it if it is gone for good`, true];
  if (!observation) return diagnosePod(member);
  if (isLeaving(member)) return ['is stopping', false];
  if (observation.data === 'foreign')
    return ['has data on its volume that Baton did not make, and leaves it alone', true];
  const [held, ours] = [observation.record ?? observation.roster, snapshot.record ?? snapshot.roster];
  if (held && ours && held.datasetId !== ours.datasetId)
    return [`holds another dataset, ${held.datasetId}: delete its claim and pod to rebuild it`, true];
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
