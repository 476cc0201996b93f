/** What the planners ask of a roster, and of what the engine says. */
import type { Seat } from '../../api/roster.ts';
import { underWay } from '../../api/roster.ts';
import type { Observation, Peer } from '../../protocol/messages.ts';
import { can, hasLeaderRole, isBeingReplaced, isInService, isLeaving, namesOf, roleNamed } from '../facts.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';

export const seatOf = ({ roster }: Snapshot, name: string): Seat | undefined => roster?.seats[name];

/** What a member says, unless its volume holds something that is not this set's. */
export function ownView({ roster }: Snapshot, { observation }: MemberView): Observation | undefined {
  const datasetId = observation?.roster?.datasetId ?? roster?.datasetId;
  return observation?.data !== 'foreign' && datasetId === roster?.datasetId ? observation : undefined;
}

/** The same, if it speaks for the volume that has the seat. */
export function seatedView(snapshot: Snapshot, { name, observation }: MemberView): Observation | undefined {
  return observation && seatOf(snapshot, name)?.volumeId === observation.volumeId ? observation : undefined;
}

export function hasLostItsVolume(snapshot: Snapshot, member: MemberView): boolean {
  const isKnown = seatOf(snapshot, member.name)?.volumeId !== undefined;
  return isKnown && ownView(snapshot, member) !== undefined && !seatedView(snapshot, member);
}

/** Once a group is to be founded anew, nobody speaks for the old one. */
export function claimants(snapshot: Snapshot): MemberView[] {
  if (underWay(snapshot.roster)) return [];
  return snapshot.members.filter((member) => roleNamed(snapshot, seatedView(snapshot, member)?.role)?.leader);
}

/** The one member that claims to lead and whose term no other member has gone beyond. */
export function electedLeader(snapshot: Snapshot): MemberView | undefined {
  const termOf = (member: MemberView): bigint => BigInt(seatedView(snapshot, member)?.term ?? -1);
  const claiming = claimants(snapshot);
  // A claim without a term is weighed only against other claims.
  const rivalsOf = (member: MemberView): MemberView[] => (termOf(member) < 0n ? claiming : snapshot.members);
  const standing = claiming.filter((member) => rivalsOf(member).every((other) => termOf(other) <= termOf(member)));
  return standing.length === 1 ? standing[0] : undefined;
}

/** The member that speaks for the engine: its leader, or where there is no such role, a full member that serves. */
export function spokesman(snapshot: Snapshot): MemberView | undefined {
  if (hasLeaderRole(snapshot)) return electedLeader(snapshot);
  return snapshot.members.find(
    (member) => seatedView(snapshot, member)?.ready && !seatOf(snapshot, member.name)?.isJoining && !isLeaving(member),
  );
}

/** The engine's own list of its members. */
export const peersOf = (snapshot: Snapshot): Peer[] | undefined => spokesman(snapshot)?.observation?.peers;

export function listing(snapshot: Snapshot, name: string): Peer | undefined {
  return peersOf(snapshot)?.find((peer) => peer.name === name);
}

export function roleSeen(snapshot: Snapshot, member: MemberView): string | undefined {
  const role = roleNamed(snapshot, seatedView(snapshot, member)?.role);
  return role?.leader && member !== electedLeader(snapshot) ? undefined : role?.name;
}

export function isHealthy(snapshot: Snapshot, member: MemberView): boolean {
  if (!seatedView(snapshot, member)?.ready || isLeaving(member) || !isInService(snapshot, member)) return false;
  if (snapshot.policy.traits.roles.length > 0 && roleSeen(snapshot, member) === undefined) return false;
  if (hasLeaderRole(snapshot) && !electedLeader(snapshot)) return false;
  return peersOf(snapshot)?.some(({ name }) => name === member.name) ?? true;
}

/** Healthy, and not about to be restarted. */
export const isSteady = (snapshot: Snapshot, member: MemberView): boolean =>
  isHealthy(snapshot, member) && !isBeingReplaced(snapshot, member);

/** Where votes are given by promotion the list knows first. Elsewhere the role does. */
export function votes(snapshot: Snapshot, member: MemberView): boolean {
  const listed = listing(snapshot, member.name)?.isVoter;
  const byRole = roleNamed(snapshot, seatedView(snapshot, member)?.role)?.voter;
  const seat = seatOf(snapshot, member.name);
  if (can(snapshot, 'promote')) return listed ?? seat?.isVoter ?? false;
  const isOutside = seat?.isJoining && peersOf(snapshot) !== undefined && listed === undefined;
  return seat !== undefined && !isOutside && (byRole ?? (seat.isVoter || (seat.isJoining && listed === true)));
}

/** With those that only the engine knows, and those that its list has lost. In a set that has none, everybody. */
export function votersOf(snapshot: Snapshot): string[] {
  const seated = snapshot.members.filter(({ name }) => seatOf(snapshot, name));
  const strangers = peersOf(snapshot)?.filter(({ name, isVoter }) => isVoter && !seatOf(snapshot, name)) ?? [];
  const voters = namesOf([...seated.filter((member) => votes(snapshot, member)), ...strangers]);
  return [voters, namesOf(seated)].find((names) => names.length > 0) ?? snapshot.policy.wanted;
}

export const isTaskRunning = ({ roster }: Snapshot): boolean => roster?.task !== undefined && !roster.task.failure;
