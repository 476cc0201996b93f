/** What the planners ask of a snapshot, whoever elects the leader. */
import type { ActionName } from '../api/actions.ts';
import { ANNOTATION, LABEL } from '../api/names.ts';
import type { Role } from '../api/roles.ts';
import type { Departure } from '../api/tiers.ts';
import { faultOf } from '../control/conditions.ts';
import type { Claim, Pod } from '../kube/objects.ts';
import { isWithdrawn } from '../protocol/messages.ts';
import { isBeingDrained, isStranded } from './nodes/facts.ts';
import { isAskedToRestart, isDueForRebuild, losesClaim } from './requests.ts';
import { whyRestart } from './resizability.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

export const namesOf = (members: readonly { name: string }[]): string[] => members.map(({ name }) => name);

export function memberNamed({ members }: Snapshot, name: string | undefined): MemberView | undefined {
  return members.find((member) => member.name === name);
}

export const can = ({ policy }: Snapshot, action: ActionName): boolean => policy.traits.actions.includes(action);

export function roleNamed({ policy }: Snapshot, name: string | undefined): Role | undefined {
  return policy.traits.roles.find((role) => role.name === name);
}

export const hasLeaderRole = ({ policy }: Snapshot): boolean => policy.traits.roles.some(({ leader }) => leader);

export const isRetired = ({ metadata }: Claim): boolean => metadata.annotations?.[ANNOTATION.retired] !== undefined;

export function mayHoldData({ claim, isWanted }: MemberView): boolean {
  return claim?.spec.volumeName !== undefined && (isWanted || !isRetired(claim));
}

/** A member that the spec no longer asks for runs until the record or the roster has let it go. */
export function isNeeded(snapshot: Snapshot, member: MemberView): boolean {
  if (member.isWanted) return true;
  if (snapshot.record ?? snapshot.roster) return snapshot.regime.knows(snapshot, member);
  const { data, record, roster } = member.observation ?? {};
  return mayHoldData(member) && !(data === 'empty' && !record && !roster);
}

export function isPodReady(pod: Pod | undefined): boolean {
  return pod?.status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True') ?? false;
}

export const hasPodEnded = (pod: Pod | undefined): boolean =>
  pod?.status?.phase === 'Succeeded' || pod?.status?.phase === 'Failed';

const byPod = new WeakMap<Departure[], Map<string | undefined, Departure>>();

export function departureOf({ set }: Snapshot, { pod }: MemberView): Departure | undefined {
  const all = set.status?.departures;
  if (!all || !pod) return undefined;
  if (!byPod.has(all)) byPod.set(all, new Map(all.map((departure) => [departure.podUid, departure])));
  return byPod.get(all)?.get(pod.metadata.uid);
}

/**
 * Kubernetes counts it as ready, or would if its agent were not keeping clients away from it. A departure counts before
 * the agent has heard of it. Otherwise the agent's answer to one departure could end it, and its undoing begin the next.
 */
export function isInService(snapshot: Snapshot, member: MemberView): boolean {
  return isPodReady(member.pod) || isWithdrawn(member.observation) || departureOf(snapshot, member) !== undefined;
}

/** A new operator would take a member that it has yet to hear for one that is down. */
export function isStillDialling(snapshot: Snapshot): boolean {
  const isAwaited = (member: MemberView): boolean =>
    member.contact === 'dialling' && (isPodReady(member.pod) || departureOf(snapshot, member) !== undefined);
  return snapshot.members.some(isAwaited) || (snapshot.parent !== undefined && isStillDialling(snapshot.parent));
}

export const podVersion = ({ pod }: MemberView): string | undefined => pod?.metadata.labels?.[LABEL.version];

export const isLeaving = ({ pod, observation }: MemberView): boolean =>
  pod?.metadata.deletionTimestamp !== undefined || observation?.leaving === true;

/** How long a kubelet may take, after the grace period, to say that a pod has ended. */
const KUBELET_REPORTS_MS = 30_000;

export function msUntilStuckStopping({ date }: Snapshot, { pod }: MemberView): number {
  const deadline = pod?.metadata.deletionTimestamp;
  return deadline === undefined ? Infinity : Date.parse(deadline) + KUBELET_REPORTS_MS - date.getTime();
}

export const isMidResize = ({ pod }: MemberView): boolean =>
  pod?.metadata.annotations?.[ANNOTATION.resizing] !== undefined;

/** In the middle of a resize a pod runs neither the revision that it is labelled with nor the next. */
export function podRevision(member: MemberView): string | undefined {
  const revision = member.pod?.metadata.labels?.[LABEL.revision];
  return isMidResize(member) ? `${revision}-resizing` : revision;
}

export const rejectsDocuments = ({ documents, members }: Snapshot): boolean =>
  documents !== undefined && members.some(({ observation }) => observation?.rejectedParameters !== undefined);

/** Whether a rollout is to replace its pod, now or once it may begin. */
export function lagsBehind(snapshot: Snapshot, member: MemberView): boolean {
  if (!member.pod) return false;
  if (isAskedToRestart(snapshot, member) || member.observation?.hasStaleKeyring) return true;
  // Settings that one member has failed to start on are tried on no other.
  if (member.observation?.needsRestart && !rejectsDocuments(snapshot)) return true;
  return podRevision(member) !== snapshot.updateRevision && whyRestart(snapshot.set.spec, member.pod) !== undefined;
}

/** A kubelet that can grow a mounted file system does so within two minutes. */
const GROWS_ONLINE_MS = 180_000;

/** Some storage grows a file system only while it mounts it. A pod that was made since has had that chance. */
export function msUntilRemount({ date }: Snapshot, { pod, claims }: MemberView): number {
  const waits = claims
    .flatMap(({ status }) => status?.conditions ?? [])
    .filter(({ type }) => type === 'FileSystemResizePending')
    .map(({ lastTransitionTime }) => Date.parse(lastTransitionTime ?? ''))
    .filter((since) => since >= Date.parse(pod?.metadata.creationTimestamp ?? ''));
  return Math.min(...waits) + GROWS_ONLINE_MS - date.getTime();
}

/** Only a new pod mends it, and that waits for no maintenance window. */
export function needsMending(snapshot: Snapshot, member: MemberView): boolean {
  const { isSpent, needsRestart, hasGrown } = member.observation ?? {};
  const lacksNewRoom = needsRestart === true && hasGrown === true && !rejectsDocuments(snapshot);
  return isSpent === true || lacksNewRoom || msUntilRemount(snapshot, member) <= 0;
}

/** Whether its pod has to be replaced now. */
export function isOutdated(snapshot: Snapshot, member: MemberView): boolean {
  if (!member.pod) return false;
  return (
    needsMending(snapshot, member) ||
    isDueForRebuild(snapshot, member) ||
    (!snapshot.hold && lagsBehind(snapshot, member))
  );
}

export function isDueForResize(snapshot: Snapshot, member: MemberView): boolean {
  if (!member.pod || !member.isWanted) return false;
  return (
    podRevision(member) !== snapshot.updateRevision && !lagsBehind(snapshot, member) && !isOutdated(snapshot, member)
  );
}

export const isBeingReplaced = ({ set }: Snapshot, { name }: MemberView): boolean =>
  set.status?.replacing?.some(({ member }) => member === name) ?? false;

export const isHealthy = (snapshot: Snapshot, member: MemberView): boolean =>
  snapshot.regime.isHealthy(snapshot, member);

export const wantedButDown = (snapshot: Snapshot): MemberView[] =>
  snapshot.members.filter((member) => member.isWanted && !isHealthy(snapshot, member));

export const takesClients = (snapshot: Snapshot, member: MemberView): boolean =>
  isHealthy(snapshot, member) && !isWithdrawn(member.observation);

/** `Parallel` asks for an outage to roll out. It asks for none to mend a member, nor for one that not all return from. */
export function goesWithTheRest(snapshot: Snapshot, member: MemberView): boolean {
  const wouldStayAway = (one: MemberView): boolean => losesClaim(one) || (isBeingDrained(one) && isStranded(one));
  if (snapshot.hold || !lagsBehind(snapshot, member) || isDueForRebuild(snapshot, member)) return false;
  return !snapshot.members.some(wouldStayAway);
}

/** Whether all members are to go at once, the leader among them. */
export function isHalting(snapshot: Snapshot): boolean {
  const { isStopped, isPaused, strategy } = snapshot.policy;
  if (isStopped || isPaused || strategy !== 'Parallel') return isStopped;
  const leader = memberNamed(snapshot, snapshot.regime.lastLeader(snapshot));
  return leader !== undefined && leader.isWanted && goesWithTheRest(snapshot, leader);
}

/** From a stop until every member has been ready again, or one is in trouble. */
export function isStarting({ set }: Snapshot): boolean {
  return ['Stopped', 'Starting'].includes(faultOf(set, 'Ready')?.reason ?? '') && !faultOf(set, 'Degraded');
}

/** Orders members by the first test that tells them apart. Passing comes first. */
export function preferring<T>(...tests: ((item: T) => boolean)[]): (a: T, b: T) => number {
  return (a, b) => tests.map((test) => Number(test(b)) - Number(test(a))).find((order) => order !== 0) ?? 0;
}
