/** Which members are due for replacement, and what their next pod is made from. */
import type { RevisionInputs } from '../api/member-set.ts';
import { isBeingReplaced, isHealthy, isLeaving, isOutdated, isPodReady, podRevision, servingLeader } from './facts.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** Nobody says that it serves: not Kubernetes, not its agent, and not its leader or followers. */
export function isBroken(snapshot: Snapshot, member: MemberView): boolean {
  const { name, pod, contact, observation } = member;
  if (!pod || isLeaving(member) || isPodReady(pod) || contact === 'dialling' || observation?.ready) return false;
  if (name !== snapshot.record?.leader) return !servingLeader(snapshot)?.observation.followers.includes(name);
  return !snapshot.members.some((follower) => follower.observation?.streaming);
}

/** The one member that tries a revision out. */
function trialMember(snapshot: Snapshot): string | undefined {
  const wanted = snapshot.members.filter(({ isWanted }) => isWanted);
  const trying =
    wanted.find((member) => podRevision(member) === snapshot.updateRevision) ??
    wanted.find(({ name }) => name === snapshot.set.status?.replacing?.member) ??
    wanted.find((member) => !member.pod || isLeaving(member) || isBroken(snapshot, member));
  return trying?.name;
}

export function inputsFor(snapshot: Snapshot, member: MemberView): RevisionInputs {
  const { set, updateRevision } = snapshot;
  const proven = set.status?.proven;
  if (!proven || proven.revision === updateRevision || podRevision(member) === updateRevision) return set.spec;
  // A member that could be spared may try it too: the first may be down for another cause.
  return isBeingReplaced(snapshot, member) || member.name === trialMember(snapshot) ? set.spec : proven.inputs;
}

/** The healthy member whose turn it is. The leader's comes last. */
export function nextToReplace(snapshot: Snapshot): MemberView | undefined {
  const due = snapshot.members.filter(
    (member) => member.isWanted && isOutdated(snapshot, member) && isHealthy(snapshot, member),
  );
  return due.findLast(({ name }) => name !== snapshot.record?.leader) ?? due[0];
}
