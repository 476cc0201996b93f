/**
 * Replaces outdated pods.
 *
 * 1. Broken ones go first, since they cost nothing.
 * 2. Healthy followers go one at a time, and only while the rest can serve without them. The intent is stored first,
 *    with the pod's UID, so that no member restarts twice and no handover picks it meanwhile.
 * 3. The leader is never replaced: it hands over, and then it is a follower. A set of one is the exception.
 * 4. A revision that no engine has yet come up on runs on one member, or two if the set can spare them.
 */
import type { MemberSetStatus } from '../api/member-set.ts';
import type { Wait } from '../control/conditions.ts';
import type { Effect } from '../control/effects.ts';
import { normal } from '../control/effects.ts';
import { pods } from '../kube/kinds.ts';
import { formsQuorum } from '../protocol/quorum.ts';
import { budgetOf } from './budget.ts';
import { diagnose, diagnoseAll } from './diagnosis.ts';
import { isHealthy, isLeaving, isOutdated, memberNamed, namesOf, podRevision } from './facts.ts';
import { inputsFor, isBroken, nextToReplace } from './replacement.ts';
import { revisionOf } from './revision.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

export interface RolloutPlan {
  effects: Effect[];
  replacing: MemberSetStatus['replacing'];
  wait?: Wait & { isTrouble: boolean };
}

function replaceBroken(snapshot: Snapshot): Effect[] {
  return snapshot.members.flatMap((member): Effect[] => {
    const isDue = podRevision(member) !== revisionOf(inputsFor(snapshot, member)) && isBroken(snapshot, member);
    if (!member.pod || !isDue) return [];
    const events = [normal('RestartingMember', `Restarting ${member.name}, which is outdated and not serving.`)];
    return [{ verb: 'delete', kind: pods, object: member.pod, events }];
  });
}

/** Whether every member is needed to serve. Then a restart is an outage, and one that was asked for. */
function isTooSmall(snapshot: Snapshot): boolean {
  const { names, minAvailable } = budgetOf(snapshot);
  return names.length === minAvailable;
}

function canSpare(snapshot: Snapshot, member: MemberView): boolean {
  const { names, minAvailable } = budgetOf(snapshot);
  const rest = healthyBesides(snapshot, member).filter((name) => names.includes(name));
  if (member.name === snapshot.record?.leader) return names.length === 1;
  return rest.length >= Math.min(minAvailable, names.length - 1);
}

function healthyBesides(snapshot: Snapshot, member: MemberView): string[] {
  return namesOf(snapshot.members.filter((other) => other !== member && isHealthy(snapshot, other)));
}

function takeDown(snapshot: Snapshot, member: MemberView): Effect[] {
  const { record } = snapshot;
  if (!member.pod || !record || record.earlier.length > 0) return [];
  if (isTooSmall(snapshot)) return [{ verb: 'delete', kind: pods, object: member.pod }];
  // A set of two first records the member out.
  return formsQuorum(record, healthyBesides(snapshot, member))
    ? [{ verb: 'evict', kind: pods, object: member.pod }]
    : [];
}

function planReplacing(snapshot: Snapshot): RolloutPlan | undefined {
  const replacing = snapshot.set.status?.replacing;
  const member = memberNamed(snapshot, replacing?.member);
  if (!replacing || !member?.isWanted) return undefined;
  if (member.pod?.metadata.uid === replacing.podUid && !isLeaving(member)) {
    if (nextToReplace(snapshot) === undefined || !isOutdated(snapshot, member) || !canSpare(snapshot, member))
      return undefined;
    const wait = { reason: 'Rolling', message: `${member.name} is being restarted.`, isTrouble: false };
    return { effects: takeDown(snapshot, member), replacing, wait };
  }
  if (isHealthy(snapshot, member)) return undefined;
  const { text, isTrouble } = diagnose(snapshot, member);
  return { effects: [], replacing, wait: { reason: 'Rolling', message: text, isTrouble } };
}

function planNext(snapshot: Snapshot): RolloutPlan {
  const idle = { effects: [], replacing: undefined };
  const wanted = snapshot.members.filter(({ isWanted }) => isWanted);
  const next = nextToReplace(snapshot);
  if (next?.pod && canSpare(snapshot, next)) {
    const wait = { reason: 'Rolling', message: `${next.name} is being restarted.`, isTrouble: false };
    return { effects: [], replacing: { member: next.name, podUid: next.pod.metadata.uid ?? '' }, wait };
  }
  const outdated = wanted.filter((member) => isOutdated(snapshot, member));
  if (outdated.length === 0) return idle;
  const down = wanted.filter((member) => !isHealthy(snapshot, member));
  const isTrouble = down.some((member) => diagnose(snapshot, member).isTrouble);
  const message =
    next && next.name === snapshot.record?.leader
      ? `${next.name} has to hand over before it restarts.`
      : `No member can be spared for a restart. ${diagnoseAll(snapshot, down)}`;
  return { ...idle, wait: { reason: 'Rolling', message, isTrouble } };
}

export function planRollout(snapshot: Snapshot): RolloutPlan {
  const plan = planReplacing(snapshot) ?? planNext(snapshot);
  return { ...plan, effects: [...replaceBroken(snapshot), ...plan.effects] };
}
