/**
 * Replaces outdated pods.
 *
 * 1. Broken ones go first, since they cost nothing.
 * 2. Healthy ones go in waves: of one, or of as many as the rest can serve without. A wave is stored first, with its
 *    pods' UIDs, so that no member restarts twice and no handover picks one meanwhile. The next waits for all of it.
 * 3. The leader is never replaced: it hands over, and then it is a follower. If it has no way or nobody to hand over to,
 *    it goes last and alone.
 * 4. A revision that no engine has yet come up on runs on one wave, and on one member that was down anyway.
 * 5. Where the engine can object or drain, a member goes only once it is cleared. A dependent set's keepers do not go.
 */
import { isUnderWay } from '../api/bootstrap.ts';
import type { Replacement } from '../api/member-set.ts';
import type { Pool } from '../api/tiers.ts';
import { listOf } from '../base/wording.ts';
import type { Wait } from '../control/conditions.ts';
import type { Effect } from '../control/effects.ts';
import { normal } from '../control/effects.ts';
import type { Timers } from '../control/timers.ts';
import { awaitClearance, isCleared } from './departures/clearance.ts';
import { diagnose, diagnoseAll } from './diagnosis.ts';
import {
  can,
  goesWithTheRest,
  hasLeaderRole,
  isHalting,
  isHealthy,
  isLeaving,
  isNeeded,
  isOutdated,
  memberNamed,
  msUntilStuckStopping,
  namesOf,
  needsMending,
  podRevision,
} from './facts.ts';
import { removePods } from './pod-removal.ts';
import { dueInOrder, hasSoaked, inputsFor, isBroken, soaking, whyItIsLeftAlone } from './replacement.ts';
import { isAskedToRestart, losesClaim } from './requests.ts';
import { revisionOf } from './revision.ts';
import type { MemberView, Snapshot } from './snapshot.ts';
import { describeKeeping, isKept } from './tiers/keepers.ts';

/** Longer than a leader may take to seal itself. */
const HALT_ANYWAY_MS = 50_000;

export interface RolloutPlan {
  effects: Effect[];
  replacing?: Replacement[];
  pool?: Pool;
  /** The members that it wants cleared. */
  going?: MemberView[];
  wait?: Wait & { isTrouble: boolean };
}

const rolling = (message: string, isTrouble = false): RolloutPlan['wait'] => ({
  reason: 'Rolling',
  message,
  isTrouble,
});

const replacementOf = ({ name, pod }: MemberView): Replacement => ({ member: name, podUid: pod?.metadata.uid ?? '' });

/** A pause holds every restart back, but that of a member which only a new pod can bring back into service. */
const isLetThrough = ({ policy }: Snapshot, { observation }: MemberView): boolean =>
  !policy.isPaused || observation?.isSpent === true;

function brokenAndDue(snapshot: Snapshot): MemberView[] {
  return snapshot.members.filter((member) => {
    if (!isBroken(snapshot, member) || !isLetThrough(snapshot, member) || losesClaim(member)) return false;
    const isCurrent = podRevision(member) === revisionOf(inputsFor(snapshot, member));
    return !isCurrent || isAskedToRestart(snapshot, member) || needsMending(snapshot, member);
  });
}

function replaceBroken(broken: MemberView[]): Effect[] {
  return broken.flatMap((member): Effect[] => {
    const events = [
      normal('RestartingMember', `Restarting ${member.name}, which is due for a restart and not serving.`),
    ];
    return removePods('delete', [member]).map((effect) => ({ ...effect, events }));
  });
}

const healthyBesides = (snapshot: Snapshot, going: MemberView[]): string[] =>
  namesOf(snapshot.members.filter((member) => !going.includes(member) && isHealthy(snapshot, member)));

/** Where every voter is needed, a restart is an outage that was asked for. Not so while more voters are on their way. */
function isTooSmall(snapshot: Snapshot): boolean {
  const { regime, policy, members } = snapshot;
  const { names, minAvailable } = regime.budget(snapshot);
  const isWhole = members.every((member) => !member.isWanted || regime.hasJoined(snapshot, member));
  return names.length === minAvailable && (isWhole || policy.wanted.length <= 2);
}

function canSpare(snapshot: Snapshot, going: MemberView[]): boolean {
  const { regime } = snapshot;
  const { names, minAvailable } = regime.budget(snapshot);
  if (going.some((member) => member === regime.leader(snapshot))) {
    const isLast = going.length === 1 && dueInOrder(snapshot).length === 1;
    if (!isLast || (names.length > 1 && can(snapshot, 'switchover'))) return false;
  }
  if (!going.some(({ name }) => names.includes(name))) return true;
  const rest = healthyBesides(snapshot, going).filter((name) => names.includes(name));
  return rest.length >= minAvailable - (isTooSmall(snapshot) ? 1 : 0);
}

/** As many of these as can be spared together, from the first on. */
function sparable(snapshot: Snapshot, members: MemberView[]): MemberView[] {
  const limit = members.findIndex((_, index) => !canSpare(snapshot, members.slice(0, index + 1)));
  return limit < 0 ? members : members.slice(0, limit);
}

function takeDown(snapshot: Snapshot, going: MemberView[]): Effect[] {
  const { regime } = snapshot;
  return going.flatMap((member, index) => {
    if (!isCleared(snapshot, member)) return [];
    const isOutage = isTooSmall(snapshot) && regime.budget(snapshot).names.includes(member.name);
    const rest = healthyBesides(snapshot, going.slice(0, index + 1));
    return regime.allowsRestart(snapshot, rest, isOutage) ? removePods(isOutage ? 'delete' : 'evict', [member]) : [];
  });
}

function halt(snapshot: Snapshot, going: MemberView[], timers: Timers): Effect[] {
  const mayGo = snapshot.regime.isReadyToHalt(snapshot) || timers.hasLasted('halting', HALT_ANYWAY_MS);
  return mayGo ? removePods('delete', going) : [];
}

const restarting = (going: MemberView[]): string =>
  `${listOf(namesOf(going))} ${going.length > 1 ? 'are' : 'is'} being restarted.`;

function awaiting(snapshot: Snapshot, coming: MemberView[]): RolloutPlan['wait'] {
  const down = coming.filter((member) => !isHealthy(snapshot, member));
  const isTrouble = down.some((member) => diagnose(snapshot, member).isTrouble);
  const seconds = snapshot.policy.minReadyMs / 1000;
  return rolling(
    diagnoseAll(snapshot, down) || `Waiting for ${listOf(namesOf(coming))} to stay healthy for ${seconds} s.`,
    isTrouble,
  );
}

/** The stored wave: the members whose old pod still runs, and those that have yet to come back. */
function waveOf(snapshot: Snapshot, timers: Timers): Record<'pending' | 'coming', MemberView[]> {
  const wave = { pending: [] as MemberView[], coming: [] as MemberView[] };
  for (const { member: name, podUid } of snapshot.set.status?.replacing ?? []) {
    const member = memberNamed(snapshot, name);
    // A pod that cannot end is on a lost node. That is no fault of the revision, and only uses up budget.
    if (!member?.isWanted || timers.isOver(msUntilStuckStopping(snapshot, member))) continue;
    if (member.pod?.metadata.uid === podUid && !isLeaving(member)) {
      if (isOutdated(snapshot, member) && !isKept(snapshot, member) && !whyItIsLeftAlone(snapshot, member))
        wave.pending.push(member);
    } else if (!isHealthy(snapshot, member) || !hasSoaked(snapshot, member, timers)) wave.coming.push(member);
  }
  return wave;
}

function planWave(snapshot: Snapshot, going: MemberView[], coming: MemberView[], effects: Effect[]): RolloutPlan {
  const stored = snapshot.set.status?.replacing?.filter(({ member }) => namesOf(coming).includes(member)) ?? [];
  const wait = going.length > 0 ? rolling(restarting(going)) : awaiting(snapshot, coming);
  return { effects, replacing: [...stored, ...going.map(replacementOf)], wait };
}

function planAllAtOnce(snapshot: Snapshot, outdated: MemberView[], coming: MemberView[], timers: Timers): RolloutPlan {
  const going = outdated.filter((member) => !isLeaving(member));
  const isLed = snapshot.regime.lastLeader(snapshot) !== undefined && !isHalting(snapshot);
  const effects = isLed ? removePods('delete', going) : halt(snapshot, going, timers);
  return planWave(
    snapshot,
    going,
    coming.filter((member) => !going.includes(member)),
    effects,
  );
}

function planNext(snapshot: Snapshot, fresh: MemberView[]): RolloutPlan {
  if (fresh.length > 0) return { effects: [], wait: awaiting(snapshot, fresh) };
  const due = dueInOrder(snapshot).filter((member) => isLetThrough(snapshot, member));
  const going = sparable(snapshot, snapshot.policy.strategy === 'Serial' ? due.slice(0, 1) : due);
  if (going.length > 0) return { ...planWave(snapshot, going, [], []), going };

  const down = snapshot.members.filter((member) => isNeeded(snapshot, member) && !isHealthy(snapshot, member));
  const kept = snapshot.members.filter((member) => isOutdated(snapshot, member) && isKept(snapshot, member));
  if (due.length === 0 && kept.length > 0) {
    const message = kept.map((member) => describeKeeping(snapshot, member)).join(' ');
    return { effects: [], wait: { reason: 'WaitingForDependents', message, isTrouble: false } };
  }
  const pinned = snapshot.members
    .filter((member) => member.isWanted && isOutdated(snapshot, member) && isHealthy(snapshot, member))
    .flatMap((member) => whyItIsLeftAlone(snapshot, member) ?? []);
  if (due.length === 0 && pinned.length > 0) return { effects: [], wait: rolling(pinned.join(' '), true) };
  const isInDoubt = down.some(
    (member) => isOutdated(snapshot, member) && snapshot.regime.mayBeServing(snapshot, member),
  );
  const wayOut = isInDoubt
    ? ' A member that may still serve is left alone: delete its pod, or set update.strategy to Parallel.'
    : '';
  const [next] = due;
  const message =
    next && next === snapshot.regime.leader(snapshot) && can(snapshot, 'switchover')
      ? `${next.name} has to hand over before it restarts.`
      : `No member can be spared for a restart. ${diagnoseAll(snapshot, down)}${wayOut}`;
  return {
    effects: [],
    wait: rolling(
      message,
      down.some((member) => diagnose(snapshot, member).isTrouble),
    ),
  };
}

function planHealthy(snapshot: Snapshot, timers: Timers): RolloutPlan {
  const { policy } = snapshot;
  const outdated = snapshot.members.filter((member) => member.isWanted && isOutdated(snapshot, member));
  const { pending, coming } = waveOf(snapshot, timers);
  const fresh = outdated.length > 0 ? soaking(snapshot, timers) : [];
  const isAllAtOnce = outdated.some((member) => !isLeaving(member) && goesWithTheRest(snapshot, member));
  if (policy.strategy === 'Parallel' && !policy.isPaused && isAllAtOnce)
    return planAllAtOnce(snapshot, outdated, coming, timers);

  const mayGo = (member: MemberView): boolean => isLetThrough(snapshot, member);
  const going = dueInOrder(snapshot).length === 0 ? [] : sparable(snapshot, pending.filter(mayGo));
  if (going.length + coming.length > 0)
    return { ...planWave(snapshot, going, coming, takeDown(snapshot, going)), going };
  if (!outdated.some(mayGo)) return { effects: [] };
  // A wave could make that member needed again. Its drain would be called off, and then the wave for want of it.
  const leaver = can(snapshot, 'drain') ? snapshot.regime.nextToLeave(snapshot, timers) : undefined;
  if (leaver && isHealthy(snapshot, leaver))
    return { effects: [], wait: rolling(`${leaver.name} is removed before the next member restarts.`) };
  return planNext(snapshot, fresh);
}

export function planRollout(snapshot: Snapshot, timers: Timers): RolloutPlan {
  const { policy, members } = snapshot;
  if (policy.isStopped) return { effects: members.some(({ pod }) => pod) ? halt(snapshot, members, timers) : [] };
  // An adoption takes pods down too, and no budget here counts those.
  const plan: RolloutPlan = isUnderWay(snapshot.set.status?.adoption) ? { effects: [] } : planHealthy(snapshot, timers);
  const due = brokenAndDue(snapshot);
  const broken = replaceBroken(due.filter((member) => isCleared(snapshot, member) || isHalting(snapshot)));
  const going = [...new Set([...(plan.going ?? []), ...due])];
  const uncleared = isHalting(snapshot) ? undefined : going.find((member) => !isCleared(snapshot, member));
  const others = plan.effects.filter(({ object }) => !broken.some((effect) => effect.object === object));
  const goesLast = hasLeaderRole(snapshot) && !can(snapshot, 'switchover') && policy.strategy !== 'Parallel';
  const remark = goesLast ? ' The leader has no way to hand over, so it goes last.' : '';
  const awaited = uncleared ? { ...awaitClearance(snapshot, uncleared), isTrouble: false } : plan.wait;
  const wait = awaited && { ...awaited, message: awaited.message + remark };
  return { ...plan, effects: [...broken, ...others], going, wait };
}
