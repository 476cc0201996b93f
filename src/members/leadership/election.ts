/**
 * Chooses the leader of an epoch from the members that have sealed it. Either of two things makes a choice safe:
 *
 * - The last leader is sealed with its data intact. It holds every acknowledged write, and can add none.
 * - The sealed members meet every quorum. One of them holds each copied write, and the last leader cannot collect
 *   its copies. With one copy that takes time, since the leader writes on until its lease ends.
 *
 * A seal that is only a floor fences like any other, but a last leader that gives one may have less than its followers.
 */
import type { Change } from '../../api/record.ts';
import { isHalt } from '../../api/record.ts';
import type { Timers } from '../../control/timers.ts';
import { compareSeals, continuedIn, historyEpoch } from '../../protocol/lineage.ts';
import type { Seal } from '../../protocol/messages.ts';
import { isAsynchronous, WRITE_LEASE_MS } from '../../protocol/quorum.ts';
import { goesSoon } from '../abdication.ts';
import { diagnoseAll } from '../diagnosis.ts';
import { isBeingReplaced, isLeaving, isOutdated, memberNamed, namesOf, preferring } from '../facts.ts';
import type { MemberView } from '../snapshot.ts';
import type { Decision, Recorded } from './decision.ts';
import { amended, waiting } from './decision.ts';
import { bindingRules, completeTheCount, currentView, isCounted } from './facts.ts';

/** Longer than a driver takes to stop a leader by force. With one copy it first waits for a leader that is busy. */
const LEADER_SEALS_MS = { withCopies: 15_000, withOneCopy: 45_000 };
const CANDIDATE_SEALS_MS = 3000;
/** How long a choice that is already safe waits for a better one. */
const GRACE_MS = 3000;
/** The margin is for a reply that was on its way, and for the leader's engine to take up the new setting. */
export const LEASE_ENDS_MS = WRITE_LEASE_MS + 2000;

/** When all members start together, the last leader may simply be the slowest. */
const LAST_STARTS_MS = 60_000;

/** The cause of a handover that is to go to one member or to none. */
export const NAMED_CANDIDATE = 'RequestedByName';

/** The cause of the first epoch after a server outside Baton. */
export const TAKEOVER = 'Takeover';

type Sealed = MemberView & { seal: Seal };

export function sealedAmong(snapshot: Recorded, members: MemberView[]): Sealed[] {
  return members.flatMap((member) => {
    const observation = currentView(snapshot, member);
    return observation?.seal && observation.data === 'intact' ? [{ ...member, seal: observation.seal }] : [];
  });
}

/** No acknowledged write rests on a member that is not counted, and one that returns may hold a past that was given up. */
function sealedMembers(snapshot: Recorded): Sealed[] {
  const { record, members } = snapshot;
  const eligible = members.filter(({ name }) => name === record.change.from || isCounted(record, name));
  return sealedAmong(snapshot, eligible);
}

/** In a handover or a halt the followers stay attached until the leader has sent them its last entry. */
export function isSealingLeaderFirst(snapshot: Recorded, timers: Timers): boolean {
  const { leader, change, epoch } = snapshot.record;
  const from = memberNamed(snapshot, change.from);
  if (leader !== undefined || !(change.kind === 'Handover' || isHalt(change)) || !from?.observation) return false;
  const limitMs = LEADER_SEALS_MS[bindingRules(snapshot.record).some(isAsynchronous) ? 'withOneCopy' : 'withCopies'];
  return !currentView(snapshot, from)?.fenced && !timers.hasLasted(`leader-seals/${epoch}`, limitMs);
}

export function planElection(snapshot: Recorded, timers: Timers): Decision {
  const { change, epoch } = snapshot.record;
  const sealed = sealedMembers(snapshot);
  if (change.kind !== 'Handover') return chooseFrom(snapshot, sealed, change, timers);

  const { from, to } = change;
  const handingOver = waiting('HandingOver', `${from} is handing over to ${to}: ${change.detail}.`);
  if (isSealingLeaderFirst(snapshot, timers)) return handingOver;
  const leader = sealed.find(({ name, seal }) => name === from && !seal.isFloor);
  const candidate = sealed.find(({ name }) => name === to);
  if (leader && candidate && compareSeals(candidate.seal, leader.seal) >= 0) return elect(snapshot, candidate, change);
  // The leader has stopped sending, so a candidate that is behind stays behind. Another follower may have got everything.
  const isFit = (member: Sealed): boolean =>
    member !== leader && member.isWanted && !isLeaving(member) && !isOutdated(snapshot, member);
  const standIn =
    leader && candidate && sealed.find((member) => isFit(member) && compareSeals(member.seal, leader.seal) >= 0);
  if (standIn && change.cause !== NAMED_CANDIDATE) return elect(snapshot, standIn, change);
  if (!(leader && candidate) && !timers.hasLasted(`candidate-seals/${epoch}`, CANDIDATE_SEALS_MS)) return handingOver;

  const detail = leader
    ? `${to} did not reach the end of ${from}'s log in time`
    : `${from} did not report its last write`;
  return chooseFrom(snapshot, sealed, { ...change, kind: 'FailedHandover', detail, to: from, avoid: to }, timers);
}

function chooseFrom(snapshot: Recorded, sealed: Sealed[], change: Change, timers: Timers): Decision {
  const { record } = snapshot;
  const others = sealed.filter(({ name }) => name !== change.from);
  const othersSuffice = completeTheCount(record, namesOf(others));
  const last = sealed.find(({ name }) => name === change.from);
  if (change.cause === TAKEOVER && !last) return waitingForSeals(snapshot, sealed);
  // Adopted data need not tell how far it reaches.
  if (change.cause === TAKEOVER && last && (last.name === change.to || last.seal.position === '0'))
    return elect(snapshot, last, change);
  const hasOneCopy = bindingRules(record).some(isAsynchronous);
  const avoidsLast = shouldAvoidLastLeader(change, hasOneCopy);
  const isGraceOver = timers.hasLasted(`grace/${record.epoch}`, GRACE_MS);

  if (last && !(avoidsLast && othersSuffice)) {
    const { isFloor } = last.seal;
    const isCountIn = completeTheCount(record, namesOf(sealed));
    if (isFloor && !isCountIn) return waitingForSeals(snapshot, sealed);
    const unanswered = snapshot.members.filter(
      (member) => isCounted(record, member.name) && currentView(snapshot, member)?.state !== 'sealed',
    );
    if ((isCountIn && !avoidsLast && !isFloor) || isGraceOver || unanswered.length === 0)
      return elect(snapshot, best(snapshot, sealed, change), isFloor ? { ...change, lossy: true } : change);
    return waiting('ChoosingLeader', diagnoseAll(snapshot, unanswered));
  }
  if (!othersSuffice) return waitingForSeals(snapshot, sealed);
  const chosen = best(snapshot, others, change);
  if (!hasOneCopy) return elect(snapshot, chosen, change);
  const wait = waitingForLastLeader(snapshot, change, chosen.seal, !avoidsLast && !isGraceOver, timers);
  return wait ?? elect(snapshot, chosen, { ...change, lossy: true });
}

/** A failed leader has the longest log, but choosing it again would cure nothing. With one copy it would save writes. */
function shouldAvoidLastLeader({ kind, cause, from, avoid }: Change, hasOneCopy: boolean): boolean {
  const hasFailed = kind === 'Failover' || avoid === from;
  return hasFailed && (!hasOneCopy || cause === 'LeaderIsolated');
}

/** With one copy, only the last leader is sure to hold everything, and only time fences it if it cannot be reached. */
function waitingForLastLeader(
  snapshot: Recorded,
  change: Change,
  bestOther: Seal,
  isPatient: boolean,
  timers: Timers,
): Decision | undefined {
  const last = memberNamed(snapshot, change.from);
  const observation = last && currentView(snapshot, last);
  const isComing = last?.observation?.data === 'intact' && last.observation.problem === undefined;
  const isPlanned = change.kind !== 'Failover';
  const crashedToo = bestOther.isFloor === true && (last?.observation?.data ?? 'intact') === 'intact';
  const isStarting =
    (change.kind === 'ColdStart' || crashedToo) &&
    !timers.hasLasted(`last-starts/${snapshot.record.epoch}`, LAST_STARTS_MS);
  if (isStarting || (isComing && isPatient) || (isPlanned && (isComing || !snapshot.policy.failsOver))) {
    return waiting(
      'WaitingForSeals',
      `Only ${change.from} may hold the last writes. ${diagnoseAll(snapshot, last ? [last] : [])}`,
    );
  }
  const isFenced = observation?.fenced === true && observation.data === 'intact';
  if (isFenced || timers.hasLasted(`lease-ends/${snapshot.record.epoch}`, LEASE_ENDS_MS)) return undefined;
  return waiting('Fencing', `${change.from} cannot be reached, and may acknowledge writes until its lease ends.`);
}

function waitingForSeals(snapshot: Recorded, sealed: Sealed[]): Decision {
  const { record } = snapshot;
  const isNew = record.change.kind === 'Bootstrap';
  const matters = (name: string): boolean => name === record.change.from || (!isNew && isCounted(record, name));
  const missing = snapshot.members.filter(({ name }) => matters(name) && !namesOf(sealed).includes(name));
  const awaited = diagnoseAll(snapshot, missing);
  if (isNew) return waiting('Initializing', awaited);
  return waiting(
    'WaitingForSeals',
    `No leader is chosen until one is sure to hold every acknowledged write. ${awaited}`,
  );
}

/** Floors are taken at different moments. Of the members that crashed, the one that fed the others has the most. */
function contenders(sealed: Sealed[], { from }: Change): Sealed[] {
  const last = sealed.find(({ name }) => name === from);
  if (!last?.seal.isFloor) return sealed;
  return sealed.filter(
    ({ name, seal }) => name === from || !seal.isFloor || historyEpoch(seal) > historyEpoch(last.seal),
  );
}

export function best(snapshot: Recorded, sealed: Sealed[], change: Change): Sealed {
  const byFitness = preferring<Sealed>(
    ({ seal }) => !seal.isFloor,
    (member) => !isLeaving(member),
    ({ name }) => name === change.to,
    ({ name }) => name !== change.avoid,
    (member) => member.isWanted && !isBeingReplaced(snapshot, member),
    (member) => !goesSoon(member),
    (member) => !isOutdated(snapshot, member),
  );
  return contenders(sealed, change).reduce((a, b) => ((compareSeals(b.seal, a.seal) || byFitness(a, b)) > 0 ? b : a));
}

export function elect({ record }: Recorded, { name, seal }: Sealed, change: Change): Decision {
  return amended(record, { leader: name, lineage: continuedIn(record.epoch, seal), change });
}
