/** Growing, one member at a time: a seat starts its engine, and then it joins, catches up and gets its vote. */
import type { Seat } from '../../api/roster.ts';
import { normal } from '../../control/effects.ts';
import type { Timers } from '../../control/timers.ts';
import type { Occurrence } from '../../kube/events.ts';
import { majorityOf } from '../../protocol/quorum.ts';
import { isMidRecovery } from '../backups/recovery.ts';
import { diagnose, diagnoseAll } from '../diagnosis.ts';
import { can } from '../facts.ts';
import type { MemberView } from '../snapshot.ts';
import type { Decision, Rostered } from './decision.ts';
import { amended, waiting } from './decision.ts';
import { isSteady, listing, ownView, seatedView, seatOf, spokesman, votersOf } from './facts.ts';

/** A new leader's list can lag for a moment. */
const UNLISTED_FOR_MS = 15_000;

function withSeat({ roster }: Rostered, name: string, seat: Seat, ...events: Occurrence[]): Decision {
  return amended(roster, { seats: { ...roster.seats, [name]: seat } }, ...events);
}

/** Without a promotion a newcomer counts at once, and may never come up. A set of one has to take that risk. */
function whyNoNewVoter(snapshot: Rostered): string | undefined {
  const names = votersOf(snapshot);
  const voters = snapshot.members.filter(({ name }) => names.includes(name));
  const down = voters.filter((member) => !isSteady(snapshot, member));
  const isSafe = voters.length - down.length >= Math.min(names.length, majorityOf(names.length + 1));
  return isSafe || can(snapshot, 'promote') ? undefined : diagnoseAll(snapshot, down);
}

function planJoin(snapshot: Rostered, member: MemberView, seat: Seat): Decision {
  const { name } = member;
  const listed = listing(snapshot, name);
  const task = { runner: spokesman(snapshot)?.name ?? '', target: name, detail: 'the set grows' };
  if (!listed && can(snapshot, 'memberJoin') && seatedView(snapshot, member)) {
    const why = whyNoNewVoter(snapshot);
    if (why === undefined) return { wish: { ...task, action: 'memberJoin' } };
    return waiting('Scaling', `${name} joins once the others would be a majority without it. ${why}`);
  }
  if (!isSteady(snapshot, member)) return waiting('Scaling', diagnose(snapshot, member).text);
  if (can(snapshot, 'promote') && !listed?.isVoter) return { wish: { ...task, action: 'promote' } };
  return withSeat(snapshot, name, { ...seat, isJoining: false }, normal('MemberJoined', `${name} has joined the set.`));
}

/** A member that the list has lost joins again if it still serves. Any other keeps its data: the list may be wrong. */
function planReturn(snapshot: Rostered, timers: Timers): Decision | undefined {
  if (!can(snapshot, 'memberJoin')) return undefined;
  for (const member of snapshot.members) {
    const { name, isWanted } = member;
    const seat = seatOf(snapshot, name);
    const isMissing = isWanted && seatedView(snapshot, member)?.ready && !listing(snapshot, name);
    if (seat && isMissing && timers.hasLasted(`unlisted/${name}`, UNLISTED_FOR_MS))
      return withSeat(snapshot, name, { ...seat, isJoining: true });
  }
  return undefined;
}

export function planJoining(snapshot: Rostered, timers: Timers): Decision | undefined {
  if (isMidRecovery(snapshot)) return undefined;
  const wanted = snapshot.members.filter(({ isWanted }) => isWanted);
  for (const member of wanted) {
    const seat = seatOf(snapshot, member.name);
    if (seat?.isJoining && can(snapshot, 'memberList')) return planJoin(snapshot, member, seat);
    if (seat?.isJoining) return withSeat(snapshot, member.name, { ...seat, isJoining: false });
  }
  for (const member of wanted.filter(({ name }) => !seatOf(snapshot, name))) {
    const { volumeId, data, leaving } = ownView(snapshot, member) ?? {};
    if (volumeId === undefined || leaving || (data !== 'empty' && can(snapshot, 'memberLeave'))) continue;
    const isJoining = can(snapshot, 'memberList');
    return withSeat(snapshot, member.name, { volumeId, isFounder: false, isJoining, isVoter: !isJoining });
  }
  return planReturn(snapshot, timers);
}
