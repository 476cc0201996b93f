import type { MemberSetStatus } from '../api/member-set.ts';
import { memberSets } from '../api/member-set.ts';
import { ANNOTATION } from '../api/names.ts';
import { isSameJson } from '../base/json.ts';
import { isFromLaterSpec } from '../control/generations.ts';
import { adopt } from '../control/orphans.ts';
import type { Wait } from '../control/conditions.ts';
import type { Effect } from '../control/effects.ts';
import { writeStatus } from '../control/effects.ts';
import type { Timers } from '../control/timers.ts';
import type { Occurrence } from '../kube/events.ts';
import { pods } from '../kube/kinds.ts';
import { planDatasetMarks } from './datasets.ts';
import { needsClearing } from './departures/clearance.ts';
import { departureNews, planDepartures } from './departures/plan.ts';
import { msUntilStuckMounting } from './diagnosis.ts';
import { isStillDialling, msUntilRemount } from './facts.ts';
import type { Installation } from './installation.ts';
import { ownersFor } from './labels.ts';
import { newsOf } from './news.ts';
import { planNodeLoss } from './nodes/loss.ts';
import { planRescheduling } from './nodes/misplacement.ts';
import { planPodMetadata } from './pod-metadata.ts';
import { planPool } from './pool/plan.ts';
import { planPoolPods } from './pool/presence.ts';
import { planPresence } from './presence.ts';
import { dueInOrder } from './replacement.ts';
import { planResize } from './resize.ts';
import type { RolloutPlan } from './rollout.ts';
import { planRollout } from './rollout.ts';
import type { Snapshot } from './snapshot.ts';
import { grownSizeOf } from './space.ts';
import { statusOf } from './status.ts';
import { planSupporting } from './supporting.ts';

/** How long a change of leader has the API and kube-proxy to itself. Most are over sooner. */
const LEADER_CHANGE_MS = 1500;
const REWORDING_MS = 1000;
const ORPHANS_SETTLE_MS = 2000;

export interface MembersContext {
  installation: Installation;
  /** What the leadership plan last waited for. */
  leadership: Wait | undefined;
  /** What the API refused in the last pass. */
  refusals: string[];
  hasTurn?: boolean;
}

/** Pods that were made from a later spec than this one would look outdated. */
function isStale({ set, members }: Snapshot): boolean {
  return members.some(({ pod }) => isFromLaterSpec(pod, set));
}

/** They were made from a generation of another object, and are now judged against this one's. */
function adoptPods({ set, orphans }: Snapshot): Effect[] {
  const annotations = { [ANNOTATION.generation]: String(set.metadata.generation) };
  return orphans.map((pod) => adopt(set, pods, pod, { ownerReferences: ownersFor(set), annotations }));
}

/** A new operator reports nothing until it has heard the members, and nobody reports the middle of a quick change. */
function isSettling(snapshot: Snapshot, timers: Timers): boolean {
  if (isStillDialling(snapshot) || (snapshot.orphans.length > 0 && !timers.hasLasted('adopting', ORPHANS_SETTLE_MS)))
    return true;
  return snapshot.regime.isChangingLeader(snapshot) && !timers.hasLasted('leader-change', LEADER_CHANGE_MS);
}

/** A member on its way up passes through many steps. Only one that lasts is worth a write of its own. */
function isWorthWriting(status: MemberSetStatus, stored: MemberSetStatus | undefined, timers: Timers): boolean {
  if (isSameJson(status, stored)) return false;
  const conditions = status.conditions?.map((condition, index) => ({
    ...condition,
    message: stored?.conditions?.[index]?.message,
  }));
  return !isSameJson({ ...status, conditions }, stored) || timers.hasLasted('rewording', REWORDING_MS);
}

/** Restarts go first. So resources that no node has room for stop at one member, whichever way they came. */
function planUpdate(snapshot: Snapshot, timers: Timers, refusals: string[]): RolloutPlan {
  const { traits, isStopped } = snapshot.policy;
  const rollout = (traits.isStateless ? planPool : planRollout)(snapshot, timers);
  if (isStopped || rollout.replacing || dueInOrder(snapshot).length > 0) return rollout;
  const resize = planResize(snapshot, timers, refusals);
  return { ...rollout, effects: [...rollout.effects, ...resize.effects], wait: resize.wait ?? rollout.wait };
}

/** Everything but leadership: supporting objects, pods and claims, the rollout, labels and status. */
export function planMembers(snapshot: Snapshot, timers: Timers, context: MembersContext): Effect[] {
  if (isStale(snapshot)) return [];
  const { set, policy, regime } = snapshot;
  const supporting = planSupporting(snapshot);
  const provisions = { installation: context.installation, grownSize: grownSizeOf(snapshot, timers) };
  const upkeep = [
    ...supporting.flatMap(({ effects }) => effects),
    ...adoptPods(snapshot),
    ...(policy.traits.isStateless ? [] : planPresence(snapshot, provisions)),
    ...planNodeLoss(snapshot, timers),
    ...planRescheduling(snapshot, timers),
  ];
  // What is said of these two changes with nothing but time.
  for (const member of snapshot.members)
    for (const msUntil of [msUntilRemount, msUntilStuckMounting]) timers.isOver(msUntil(snapshot, member));
  if (isSettling(snapshot, timers)) return upkeep;

  const rollout = planUpdate(snapshot, timers, context.refusals);
  const obstacles = [...supporting.flatMap((step) => step.obstacles), ...context.refusals];
  const removal = needsClearing(snapshot) ? regime.nextToLeave(snapshot, timers) : undefined;
  const departures = planDepartures(snapshot, [rollout.going ?? [], removal ?? []].flat(), timers);
  const status = statusOf(snapshot, { ...context, rollout, departures, obstacles }, timers);
  const news = (): Occurrence[] => [...newsOf(snapshot, status), ...departureNews(snapshot, departures)];
  return [
    ...upkeep,
    ...(rollout.pool ? planPoolPods(snapshot, rollout.pool.members, context.installation) : []),
    ...rollout.effects,
    ...planPodMetadata(snapshot),
    ...(isWorthWriting(status, set.status, timers)
      ? [writeStatus(memberSets, set, status, news())]
      : planDatasetMarks(snapshot)),
  ];
}
