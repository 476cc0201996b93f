import type { Seat } from '../../api/roster.ts';
import { isSameJson } from '../../base/json.ts';
import { normal, warning } from '../../control/effects.ts';
import type { Occurrence } from '../../kube/events.ts';
import { isMidRecovery, recoveredFromOf } from '../backups/recovery.ts';
import { hasServed } from '../datasets.ts';
import { can, isBeingReplaced, isLeaving, isStarting, memberNamed } from '../facts.ts';
import type { MemberView } from '../snapshot.ts';
import type { Decision, Rostered } from './decision.ts';
import { amended } from './decision.ts';
import { electedLeader, hasLostItsVolume, ownView, seatedView, votes } from './facts.ts';

/** Members that have all lost their claims' data would serve an empty database, and look well. */
function hasSurvivor(snapshot: Rostered): boolean {
  const { set, members } = snapshot;
  const views = members.flatMap((member) => seatedView(snapshot, member) ?? []);
  const hasNothingToLose = !set.spec.volumeClaimTemplates?.length || !hasServed(snapshot);
  return hasNothingToLose || views.some(({ data, ready }) => data === 'intact' || ready);
}

function seatAsSeen(snapshot: Rostered, member: MemberView, seat: Seat): Seat {
  const volumeId = ownView(snapshot, member)?.volumeId;
  // No founder has voted before the first has recovered.
  const mayRecoverAgain = isMidRecovery(snapshot) && (!can(snapshot, 'memberLeave') || !recoveredFromOf(snapshot));
  if (mayRecoverAgain && hasLostItsVolume(snapshot, member)) return { ...seat, volumeId };
  // An engine that cannot remove a member has to cope with one that comes back empty.
  if (hasLostItsVolume(snapshot, member) && !can(snapshot, 'memberLeave') && hasSurvivor(snapshot))
    return { ...seat, volumeId, isFounder: false };
  return { ...seat, volumeId: seat.volumeId ?? volumeId, isVoter: votes(snapshot, member) };
}

function leaderNews(snapshot: Rostered, { name, observation }: MemberView): Occurrence {
  const { leader: last, task } = snapshot.roster;
  const leads = `${name} leads${observation?.term === undefined ? '' : ` term ${observation.term}`}`;
  if (last === undefined) return normal('LeaderElected', `${leads}.`);
  if (task?.action === 'switchover' && !task.failure)
    return normal('Switchover', `${leads} in place of ${last}: ${task.detail}.`);
  const before = memberNamed(snapshot, last);
  const wasPlanned =
    isStarting(snapshot) || !before?.isWanted || !before.pod || isLeaving(before) || isBeingReplaced(snapshot, before);
  const message = `${leads} in place of ${last}: the engine elected it.`;
  return wasPlanned ? normal('LeaderElected', message) : warning('Failover', message);
}

/** Keeps what has to outlast a member's silence: its volume, its vote, and who led. */
export function planSightings(snapshot: Rostered): Decision | undefined {
  const { roster } = snapshot;
  const seats = { ...roster.seats };
  for (const member of snapshot.members) {
    const seat = seats[member.name];
    if (seat) seats[member.name] = seatAsSeen(snapshot, member, seat);
  }
  const leader = electedLeader(snapshot);
  if (leader && leader.name !== roster.leader)
    return amended(roster, { seats, leader: leader.name }, leaderNews(snapshot, leader));
  return isSameJson(seats, roster.seats) ? undefined : amended(roster, { seats });
}
