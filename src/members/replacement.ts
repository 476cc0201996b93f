/** Which members are due for replacement, in which order, and what their next pod is made from. */
import type { RevisionInputs } from '../api/member-set.ts';
import { access } from '../api/roles.ts';
import type { Timers } from '../control/timers.ts';
import { goesSoon } from './abdication.ts';
import {
  departureOf,
  isHalting,
  lagsBehind,
  isBeingReplaced,
  isHealthy,
  isLeaving,
  isOutdated,
  isPodReady,
  podRevision,
  roleNamed,
  takesClients,
} from './facts.ts';
import { describeHomes, isStranded } from './nodes/facts.ts';
import { claimsAskedFor, hasSourceFor, losesClaim } from './requests.ts';
import type { MemberView, Snapshot } from './snapshot.ts';
import { isFull } from './space.ts';
import { isKept, keptInputs } from './tiers/keepers.ts';

/** Nobody says that it serves: not Kubernetes, not its agent, and not the other members. */
export function isBroken(snapshot: Snapshot, member: MemberView): boolean {
  const { pod, contact, observation } = member;
  if (!pod || isLeaving(member) || isPodReady(pod) || contact === 'dialling' || observation?.ready) return false;
  return !snapshot.regime.mayBeServing(snapshot, member);
}

/** The one member that tries a revision out. */
function trialMember(snapshot: Snapshot): string | undefined {
  const wanted = snapshot.members.filter((member) => member.isWanted && !isKept(snapshot, member));
  const trying =
    wanted.find((member) => podRevision(member) === snapshot.updateRevision) ??
    wanted.find((member) => isBeingReplaced(snapshot, member)) ??
    wanted.find((member) => !member.pod || isLeaving(member) || isBroken(snapshot, member));
  return trying?.name;
}

export function inputsFor(snapshot: Snapshot, member: MemberView): RevisionInputs {
  const { set, policy, updateRevision } = snapshot;
  const kept = keptInputs(snapshot, member);
  if (kept) return kept;
  const proven = set.status?.proven;
  if (!proven || proven.revision === updateRevision || podRevision(member) === updateRevision) return set.spec;
  if (policy.isPaused) return proven.inputs;
  // A member that could be spared may try it too: the first may be down for another cause.
  const tries =
    policy.strategy === 'Parallel' || isBeingReplaced(snapshot, member) || member.name === trialMember(snapshot);
  return tries ? set.spec : proven.inputs;
}

function rankOf(snapshot: Snapshot, member: MemberView): number {
  const role = roleNamed(snapshot, snapshot.regime.roleOf(snapshot, member));
  if (!role) return 0;
  if (role.leader) return Infinity;
  return role.voter ? 2 + access.options.indexOf(role.access) : 1;
}

/** Those without a role, non-voters, voters by rising access, and the leader. */
export function inRolloutOrder(snapshot: Snapshot, members: MemberView[]): MemberView[] {
  return members.toReversed().toSorted((a, b) => rankOf(snapshot, a) - rankOf(snapshot, b));
}

function isOutageNobodyAskedFor(snapshot: Snapshot, member: MemberView): boolean {
  if (lagsBehind(snapshot, member) || member.observation?.isSpent || isFull(member)) return false;
  const { names, minAvailable } = snapshot.regime.budget(snapshot);
  return names.length === minAvailable && names.includes(member.name);
}

/** Why a healthy member is not restarted although it is outdated, as a sentence. */
export function whyItIsLeftAlone(snapshot: Snapshot, member: MemberView): string | undefined {
  const { name } = member;
  if (claimsAskedFor(snapshot, member).length > 0) return undefined;
  if (losesClaim(member) && !hasSourceFor(snapshot, member))
    return `${name} is not restarted, since its claim would go with its pod.`;
  if (!losesClaim(member) && isStranded(member))
    return `${name} is not restarted while its volume is on ${describeHomes(member)}.`;
  return isOutageNobodyAskedFor(snapshot, member)
    ? `${name} needs a new pod, and the set cannot serve without it: add a member, or restart it.`
    : undefined;
}

/** Whether a member needs a new pod that only a restart will give it. */
export const awaitsRestart = (snapshot: Snapshot): boolean =>
  snapshot.members.some((member) => isOutdated(snapshot, member) && isOutageNobodyAskedFor(snapshot, member));

/** The healthy members that are outdated and not left alone, and that no dependent set keeps up. */
export function dueInOrder(snapshot: Snapshot): MemberView[] {
  const isDue = (member: MemberView): boolean =>
    member.isWanted &&
    isOutdated(snapshot, member) &&
    isHealthy(snapshot, member) &&
    !isKept(snapshot, member) &&
    whyItIsLeftAlone(snapshot, member) === undefined;
  return inRolloutOrder(snapshot, snapshot.members.filter(isDue));
}

/** Whether a healthy member has stayed so for `minReadySeconds`. */
export function hasSoaked({ policy }: Snapshot, { pod }: MemberView, timers: Timers): boolean {
  return policy.minReadyMs === 0 || timers.hasLasted(`healthy/${pod?.metadata.uid}`, policy.minReadyMs);
}

/** Whether it takes clients and is to go on doing so. Status vouches for one that a new operator has not timed. */
export function isAvailable(snapshot: Snapshot, member: MemberView, timers: Timers): boolean {
  if (!takesClients(snapshot, member) || departureOf(snapshot, member)) return false;
  const { set, policy } = snapshot;
  const wasAvailable = set.status?.members?.some(({ name, available }) => name === member.name && available);
  return !policy.traits.isStateless || wasAvailable === true || hasSoaked(snapshot, member, timers);
}

/** The members that came back outside the rollout's order, and have yet to stay healthy for long enough. */
export function soaking(snapshot: Snapshot, timers: Timers): MemberView[] {
  if (snapshot.policy.minReadyMs === 0) return [];
  return snapshot.members.filter(
    (member) => !isOutdated(snapshot, member) && isHealthy(snapshot, member) && !hasSoaked(snapshot, member, timers),
  );
}

/** Whether the leader is all that the rollout waits for. */
export function hasReachedLeader(snapshot: Snapshot, leader: MemberView, timers: Timers): boolean {
  const { set, policy } = snapshot;
  if (!isOutdated(snapshot, leader) || policy.isPaused || isHalting(snapshot)) return false;
  // A successor whose pod is about to go would hand the lead straight back.
  const successors = snapshot.regime.successors(snapshot);
  if (!goesSoon(leader) && successors.length > 0 && successors.every(goesSoon)) return false;
  return soaking(snapshot, timers).length === 0 && !set.status?.replacing && dueInOrder(snapshot)[0] === leader;
}
