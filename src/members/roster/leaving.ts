/** Shrinking: hand over, have a survivor remove the member, and only then take its seat, which stops its engine. */
import { isMemberName } from '../../api/names.ts';
import type { Timers } from '../../control/timers.ts';
import { majorityOf } from '../../protocol/quorum.ts';
import { awaitClearance, isCleared, mayHoldSessions } from '../departures/clearance.ts';
import { diagnose, diagnoseAll } from '../diagnosis.ts';
import { can, departureOf, hasLeaderRole, isLeaving, preferring } from '../facts.ts';
import { losesClaim } from '../requests.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { awaitsSuccessor } from '../succession.ts';
import { describeKeeping, isKept } from '../tiers/keepers.ts';
import type { Decision, Rostered } from './decision.ts';
import { amended, waiting } from './decision.ts';
import {
  electedLeader,
  hasLostItsVolume,
  isHealthy,
  isSteady,
  listing,
  peersOf,
  seatedView,
  seatOf,
  spokesman,
  votersOf,
} from './facts.ts';
import { planHandover } from './handover.ts';

function withoutSeat({ roster }: Rostered, name: string): Decision {
  return amended(roster, {
    seats: Object.fromEntries(Object.entries(roster.seats).filter(([seated]) => seated !== name)),
  });
}

function removal(snapshot: Rostered, target: string, detail: string): Decision {
  const survivors = [spokesman(snapshot), ...snapshot.members.filter((member) => isSteady(snapshot, member))];
  const runner = survivors.find((member) => member && member.name !== target);
  if (!runner) return waiting('Scaling', `No other member is there to remove ${target} from the group.`);
  return { wish: { action: 'memberLeave', runner: runner.name, target, detail } };
}

function mayBeRunning(snapshot: Snapshot, member: MemberView): boolean {
  return member.observation ? seatedView(snapshot, member)?.state === 'running' : member.contact !== 'absent';
}

/** Losing a member that is down, or has no vote, leaves a majority no worse off. */
function whyRestCouldNotServe(snapshot: Snapshot, member: MemberView): string | undefined {
  const voters = votersOf(snapshot);
  if (!voters.includes(member.name) || !mayBeRunning(snapshot, member)) return undefined;
  const staysListed = !can(snapshot, 'memberLeave') && listing(snapshot, member.name) !== undefined;
  const others = snapshot.members.filter((other) => other !== member && voters.includes(other.name));
  const down = others.filter((other) => !isSteady(snapshot, other));
  if (others.length - down.length >= majorityOf(voters.length - (staysListed ? 0 : 1))) return undefined;
  return diagnoseAll(snapshot, down) || 'The engine would go on counting it, and there is no memberLeave action.';
}

function whyItStays(snapshot: Snapshot, member: MemberView): string | undefined {
  const why = whyRestCouldNotServe(snapshot, member);
  if (why !== undefined) return `${member.name} stays until a majority can do without it. ${why}`;
  return isKept(snapshot, member) ? describeKeeping(snapshot, member) : undefined;
}

/**
 * A member that is between two pods cannot object, but may hold the only copy of something. So it is awaited, unless it
 * is in trouble or has nothing to come back with.
 */
function comesBackToBeAsked(snapshot: Snapshot, member: MemberView, timers: Timers): boolean {
  const { traits, drainDeadlineMs } = snapshot.policy;
  if (!traits.vetoes || (mayHoldSessions(member) && !isLeaving(member))) return false;
  if (!member.claim || losesClaim(member) || seatOf(snapshot, member.name)?.isJoining) return false;
  return !diagnose(snapshot, member).isTrouble && !timers.hasLasted(`returning/${member.name}`, drainDeadlineMs);
}

function planLeave(snapshot: Rostered, member: MemberView, timers: Timers): Decision {
  const { name } = member;
  if (peersOf(snapshot) && !listing(snapshot, name)) return withoutSeat(snapshot, name);
  const why = whyItStays(snapshot, member);
  if (why !== undefined) return waiting('Scaling', why);
  if (member === electedLeader(snapshot) && can(snapshot, 'switchover'))
    return planHandover(snapshot, member, `${name} is being removed`, timers);
  if (!member.isWanted && comesBackToBeAsked(snapshot, member, timers))
    return waiting(
      'Scaling',
      `${name} stays until its engine can say whether it may go. ${diagnose(snapshot, member).text}`,
    );
  if (!member.isWanted && !isCleared(snapshot, member))
    return waiting('Scaling', awaitClearance(snapshot, member).message);
  if (!can(snapshot, 'memberLeave')) return withoutSeat(snapshot, name);
  return removal(snapshot, name, member.isWanted ? 'its data is gone, so it has to join anew' : 'it is being removed');
}

/** Those that are down first, and the leader last. */
function whoseTurn(snapshot: Snapshot): MemberView | undefined {
  const leader = electedLeader(snapshot);
  const mustRejoin = (member: MemberView): boolean =>
    can(snapshot, 'memberLeave') && hasLostItsVolume(snapshot, member);
  return snapshot.members
    .filter((member) => seatOf(snapshot, member.name) && (!member.isWanted || mustRejoin(member)))
    .toReversed()
    .toSorted(
      preferring<MemberView>(
        (member) => !isHealthy(snapshot, member),
        (member) => departureOf(snapshot, member) !== undefined,
        (member) => !isKept(snapshot, member),
        (member) => member !== leader,
      ),
    )[0];
}

function staysForSuccessor(snapshot: Snapshot, member: MemberView, timers: Timers): boolean {
  const isOfUse = isHealthy(snapshot, member) && !seatOf(snapshot, member.name)?.isJoining;
  return isOfUse && awaitsSuccessor(snapshot, timers);
}

export function planLeaving(snapshot: Rostered, timers: Timers): Decision | undefined {
  const { set } = snapshot;
  const unseated = peersOf(snapshot)?.find(
    ({ name }) => isMemberName(name, set.metadata.name) && !seatOf(snapshot, name),
  );
  if (unseated && can(snapshot, 'memberLeave')) return removal(snapshot, unseated.name, 'it has no seat');

  const isOut = ({ name }: MemberView): unknown => seatOf(snapshot, name)?.wasAskedToLeave && !listing(snapshot, name);
  const removed = peersOf(snapshot) && snapshot.members.find(isOut);
  // Even if it is wanted again, it can come back only as a new member.
  if (removed) return withoutSeat(snapshot, removed.name);

  const next = whoseTurn(snapshot);
  if (!next) return undefined;
  if (hasLeaderRole(snapshot) && !electedLeader(snapshot) && mayBeRunning(snapshot, next))
    return waiting('Scaling', `${next.name} stays until it is known who leads.`);
  return staysForSuccessor(snapshot, next, timers) ? undefined : planLeave(snapshot, next, timers);
}

/** A clearing that has begun goes on for as long as the member is unwanted, and could be spared. */
export function memberToClear(snapshot: Snapshot, timers: Timers): MemberView | undefined {
  const begun = snapshot.members.find((member) => !member.isWanted && departureOf(snapshot, member)?.isForGood);
  const next = whoseTurn(snapshot);
  if (begun && !seatOf(snapshot, begun.name)) return begun;
  if (!next || next.isWanted) return undefined;
  return (next !== begun && staysForSuccessor(snapshot, next, timers)) || whyItStays(snapshot, next) ? undefined : next;
}
