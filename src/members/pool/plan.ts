/**
 * Keeps a stateless set at its size and on its revision, by adding members and clearing others to go.
 *
 * 1. A member is listed in status before its pod is made, so no lagging cache or second operator makes one too many.
 * 2. No member is added beyond `replicas + maxSurge`.
 * 3. No member that takes clients is cleared unless `replicas - maxUnavailable` others do. If they stop, it is recalled.
 * 4. Replacements that are on their way are waited for, so that with a full surge a client moves once.
 * 5. The oldest revision goes first, and within one the lowest number. A member that leads something goes last.
 */
import { memberName } from '../../api/names.ts';
import type { Pool } from '../../api/tiers.ts';
import { POOL_FORMAT } from '../../api/tiers.ts';
import type { Timers } from '../../control/timers.ts';
import { isCleared, mayHoldSessions } from '../departures/clearance.ts';
import { diagnose } from '../diagnosis.ts';
import {
  departureOf,
  hasPodEnded,
  isLeaving,
  isPodReady,
  namesOf,
  podRevision,
  preferring,
  takesClients,
} from '../facts.ts';
import { removePods } from '../pod-removal.ts';
import { isAvailable } from '../replacement.ts';
import { isAskedToRestart } from '../requests.ts';
import type { RolloutPlan } from '../rollout.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import type { Goal } from './goal.ts';
import { goalOf, isDue } from './goal.ts';
import { describeProgress } from './progress.ts';

/** A replacement that is this slow, although nothing is wrong with it, holds the others up no longer. */
const AWAITED_MS = 60_000;
/** Trouble at a start often passes: an address that does not answer yet, or an engine that needs a second try. */
const STUMBLES_MS = 15_000;

const ordinalOf = ({ name }: MemberView): number => Number(name.slice(name.lastIndexOf('-') + 1));
const leads = ({ observation }: MemberView): number => Number(Boolean(observation?.leads?.length));
const hasEnded = ({ pod }: MemberView): boolean => hasPodEnded(pod);
const mayServe = (member: MemberView): boolean => isPodReady(member.pod) || mayHoldSessions(member);

const isWell = ({ observation, pod }: MemberView): boolean => observation?.ready ?? isPodReady(pod);

interface Census {
  /** Those that stay. */
  fresh: MemberView[];
  /** Those that are to be replaced, and those that are not needed, in the order that they go. */
  due: MemberView[];
  surplus: MemberView[];
}

function censusOf(snapshot: Snapshot, goal: Goal, { members: listed, outgoing = [] }: Pool): Census {
  const { members, policy } = snapshot;
  const ageOf = (member: MemberView): number => goal.ages.indexOf(podRevision(member) ?? snapshot.updateRevision);
  const live = members
    .filter((member) => (member.pod ? !isLeaving(member) && !hasEnded(member) : listed.includes(member.name)))
    .filter(({ strayPod }) => !strayPod)
    .toSorted((a, b) => leads(a) - leads(b) || ageOf(a) - ageOf(b) || ordinalOf(a) - ordinalOf(b));
  // A parent that is down for a moment is no reason to undo a drain.
  const isUnderWay = (member: MemberView): boolean =>
    !goal.source && departureOf(snapshot, member) !== undefined && outgoing.includes(member.name);
  const due = live.filter((member) => isDue(snapshot, goal, member) || isUnderWay(member));
  const others = live.filter((member) => !due.includes(member));
  // Once a change is taken back, the members that were added for it are the ones too many.
  const isTakenBack = others.some(({ name }) => outgoing.includes(name));
  const rest = isTakenBack
    ? others.toSorted((a, b) => ordinalOf(b) - ordinalOf(a))
    : others.toSorted(
        preferring<MemberView>(
          (member) => departureOf(snapshot, member) !== undefined,
          ({ pod }) => !pod,
          (member) => !mayServe(member),
          (member) => !takesClients(snapshot, member),
        ),
      );
  // While a rollout is paused or held, its surge is neither used nor given up.
  const surge = goal.isSpec || !isTakenBack ? 0 : policy.maxSurge;
  const excess = policy.isPaused && isTakenBack ? 0 : Math.max(0, rest.length - policy.size - surge);
  return { fresh: rest.slice(excess), due, surplus: rest.slice(0, excess) };
}

/** One that stands in for a lost pod while the spec is on trial is outdated from birth, and gets time to start. */
function isWorthless(snapshot: Snapshot, { standby }: Goal, member: MemberView): boolean {
  const isStandIn = standby !== undefined && podRevision(member) === standby.revision;
  return !mayServe(member) && !(isStandIn && !isAskedToRestart(snapshot, member) && !member.observation?.isSpent);
}

function awaitsReplacements(snapshot: Snapshot, goal: Goal, coming: MemberView[], timers: Timers): boolean {
  const { policy, updateRevision } = snapshot;
  const isOnTrial = (member: MemberView): boolean =>
    goal.standby !== undefined && podRevision(member) === updateRevision;
  const isOnItsWay = (member: MemberView): boolean =>
    !timers.hasLasted(`coming/${member.name}`, AWAITED_MS + policy.minReadyMs) &&
    !(diagnose(snapshot, member).isTrouble && timers.hasLasted(`stumbling/${member.name}`, STUMBLES_MS));
  return coming.filter((member) => isOnItsWay(member) || isOnTrial(member)).length > 0;
}

/** As many of the candidates as the budget allows, in their order. */
function admit(snapshot: Snapshot, candidates: MemberView[], available: MemberView[], inFlight: number): MemberView[] {
  const { size, maxUnavailable } = snapshot.policy;
  const admitted: MemberView[] = [];
  let spare = available.length - (size - maxUnavailable);
  for (const member of candidates) {
    const cost = Number(available.includes(member));
    // One that is not available costs nothing. But all of them may be back in a moment, so few go at once.
    const isRepair =
      !isWell(member) && !isPodReady(member.pod) && inFlight + admitted.length < Math.max(1, maxUnavailable);
    if (spare < cost && !(cost === 0 && isRepair)) continue;
    spare -= cost;
    admitted.push(member);
  }
  return admitted;
}

/** The drains that can go on. As many are called off as it takes to bring the set back to its budget. */
function affordable({ policy }: Snapshot, departing: MemberView[], others: MemberView[]): MemberView[] {
  const shortfall = policy.size - policy.maxUnavailable - others.filter(isWell).length;
  const able = departing.filter(({ observation }) => observation?.ready && !observation.isSpent);
  const recalled = shortfall > 0 ? able.slice(-shortfall) : [];
  return departing.filter((member) => !recalled.includes(member));
}

function nextPool({ set, policy }: Snapshot, pool: Pool, { fresh, due, surplus }: Census, count: number): Pool {
  const byNumber = (some: MemberView[]): string[] => namesOf(some.toSorted((a, b) => ordinalOf(a) - ordinalOf(b)));
  const kept = [...fresh, ...[...due, ...surplus].filter(({ pod }) => pod)];
  const first = Math.max(pool.next, ...kept.map((member) => ordinalOf(member) + 1));
  const added = Array.from({ length: count }, (_, index) => memberName(set.metadata.name, first + index));
  const members = [...byNumber(kept), ...added];
  const isOutgoing = (member: MemberView): boolean =>
    due.includes(member) || (kept.length > policy.size && pool.outgoing?.includes(member.name) === true);
  const outgoing = byNumber(kept.filter(isOutgoing));
  return { format: POOL_FORMAT, members, outgoing: outgoing.length > 0 ? outgoing : undefined, next: first + count };
}

export function planPool(snapshot: Snapshot, timers: Timers): RolloutPlan {
  const { set, policy, members } = snapshot;
  const pool = set.status?.pool ?? { format: POOL_FORMAT, members: [], next: 0 };
  if (pool.format !== POOL_FORMAT) {
    const message = `The pool has format ${pool.format}, from a newer Baton: upgrade the operator.`;
    return { effects: [], pool, wait: { reason: 'NewerFormat', message, isTrouble: true } };
  }
  if (policy.isStopped)
    return { effects: removePods('delete', members), pool: { ...pool, members: [], outgoing: undefined } };

  const goal = goalOf(snapshot);
  const census = censusOf(snapshot, goal, pool);
  const { fresh, due, surplus } = census;
  const unneeded = [...due, ...surplus].filter(({ pod }) => pod);
  const begun = unneeded.filter((member) => departureOf(snapshot, member));
  const worthless = unneeded.filter((member) => !begun.includes(member) && isWorthless(snapshot, goal, member));
  const waiting = unneeded.filter((member) => !begun.includes(member) && mayServe(member));
  const departing = affordable(snapshot, begun, [...fresh, ...waiting]);

  const room = policy.size + policy.maxSurge - fresh.length - unneeded.length;
  const added = goal.source ? Math.max(0, Math.min(policy.size - fresh.length, room)) : 0;
  const available = [...fresh, ...waiting].filter((member) => isAvailable(snapshot, member, timers));
  const coming = fresh.filter((member) => !available.includes(member));
  const isAwaiting = awaitsReplacements(snapshot, goal, coming, timers) || added > 0;
  // A set that has been scaled in shrinks, whatever becomes of its replacements.
  const tooMany = -room - departing.length - worthless.length;
  const candidates = waiting.filter(
    (member, index) => !isAwaiting || index < tooMany || surplus.includes(member) || member.observation?.isSpent,
  );
  const admitted = admit(snapshot, candidates, available, departing.length + coming.length);

  const going = [...departing, ...worthless, ...admitted];
  const cleared = departing.filter((member) => isCleared(snapshot, member));
  return {
    effects: [...removePods('evict', cleared), ...removePods('delete', members.filter(hasEnded))],
    pool: nextPool(snapshot, pool, census, added),
    going,
    wait: describeProgress(snapshot, {
      hold: goal.hold,
      due,
      going,
      coming,
      missing: policy.size - fresh.length,
      added,
    }),
  };
}
