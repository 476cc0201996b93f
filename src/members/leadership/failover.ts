import { listOf } from '../../base/wording.ts';
import type { Timers } from '../../control/timers.ts';
import { HEARTBEAT_MS, MEASURE_EVERY_MS } from '../../protocol/messages.ts';
import { formsQuorum } from '../../protocol/quorum.ts';
import { diagnoseAll } from '../diagnosis.ts';
import { namesOf } from '../facts.ts';
import type { MemberView } from '../snapshot.ts';
import { hasRoom, isFull } from '../space.ts';
import type { Decision, Recorded } from './decision.ts';
import { ageOfLastChange, bumped, waiting } from './decision.ts';
import { canDegrade, completeTheCount, currentView, isCounted, recordedView } from './facts.ts';
import type { Suspicion } from './suspicion.ts';
import { suspect } from './suspicion.ts';

/** A leader that lasts this much beyond the back-off ends a streak of failovers. */
const STABLE_MS = 20_000;

/** The first two are immediate. After that, something is probably killing every leader. */
const backOffMs = (streak: number): number => (streak <= 2 ? 0 : Math.min(60_000, 5000 * 2 ** (streak - 3)));

export function planFailover(snapshot: Recorded, leader: MemberView, timers: Timers): Decision | undefined {
  const { record } = snapshot;
  const seal = currentView(snapshot, leader)?.seal;
  if (seal && seal.position !== record.lineage.at(-1)?.start) {
    const detail = `the log of ${leader.name} no longer ends where it did when it was chosen`;
    return bumped(snapshot, { kind: 'Failover', cause: 'PositionChanged', detail, from: leader.name, streak: 1 });
  }
  const suspicion = suspect(snapshot, leader, timers);
  return suspicion && replace(snapshot, leader, suspicion, timers);
}

/**
 * A leader that fails while short of room has probably run out, and its followers with it, although their agents take a
 * moment to say so. Whatever it failed of, full followers could not even seal.
 */
function whyNoneHasRoom(
  snapshot: Recorded,
  leader: MemberView,
  others: MemberView[],
  timers: Timers,
): Decision | undefined {
  const { record, policy } = snapshot;
  const isShort = !hasRoom(leader);
  const cramped = others.filter((member) => (isShort ? !hasRoom(member) : isFull(member)));
  const roomy = namesOf(others.filter((member) => !cramped.includes(member)));
  const suffice = canDegrade(policy, record.members.length) ? roomy.length > 0 : formsQuorum(record, roomy);
  const isKnown = !isShort || timers.hasLasted(`full/${record.epoch}`, MEASURE_EVERY_MS + HEARTBEAT_MS);
  if (isKnown && (suffice || cramped.length === 0) && (others.length > 0 || !isFull(leader))) return undefined;
  const full = listOf(namesOf([...(isShort ? [leader] : []), ...cramped]));
  return waiting(
    'DiskFull',
    `The leader has failed, and there is no room on the volume of ${full}. Raise the size of the volumes.`,
  );
}

function replace(snapshot: Recorded, leader: MemberView, { cause, detail }: Suspicion, timers: Timers): Decision {
  const { record, policy, set } = snapshot;
  const { change } = record;
  const others = snapshot.members.filter((member) => member !== leader && isCounted(record, member.name));
  const fit = others.filter((member) => recordedView(snapshot, member)?.data === 'intact');
  const what = `The leader has failed: ${detail}`;

  const noRoom = whyNoneHasRoom(snapshot, leader, others, timers);
  if (noRoom) return noRoom;

  // Sealing a leader that cannot be replaced would only stop it from coming back by itself.
  if (!completeTheCount(record, namesOf(fit))) {
    const canDoWithout = completeTheCount(record, namesOf(others));
    const remedy = `bring back ${leader.name}${canDoWithout ? ' or the others' : ', which wrote alone'}`;
    const awaited = diagnoseAll(snapshot, [leader, ...others.filter((member) => !fit.includes(member))]);
    return waiting(
      'FailoverUnsafe',
      `${what}. No other member is sure to hold every acknowledged write: ${remedy}. ${awaited}`,
    );
  }
  if (change.kind === 'Handover' && set.status?.servedEpoch !== record.epoch && cause === 'LeaderUnresponsive') {
    const stalled = { detail: `${leader.name} did not take over in time`, from: leader.name, avoid: leader.name };
    return bumped(snapshot, { ...change, kind: 'FailedHandover', ...stalled, to: change.from });
  }
  if (!policy.failsOver) {
    return waiting(
      'FailoverIsManual',
      `${what}. Baton waits for it to return, or for a failover Operation, because failover.mode is Manual.`,
    );
  }
  const ageMs = ageOfLastChange(snapshot);
  const continuesStreak = change.kind === 'Failover' && ageMs < backOffMs(change.streak + 1) + STABLE_MS;
  const streak = continuesStreak ? change.streak + 1 : 1;
  if (!timers.isOver(backOffMs(streak) - ageMs)) {
    const when = `${backOffMs(streak) / 1000} s after the last`;
    return waiting('FailoverBackOff', `${what}. After ${change.streak} failovers in a row, the next comes ${when}.`);
  }
  return bumped(snapshot, { kind: 'Failover', cause, detail, from: leader.name, streak });
}
