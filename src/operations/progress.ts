/** How far one member has got, from what its agent and Kubernetes say. No clock is asked. */
import { faultOf, foremost, REJECTIONS } from '../control/conditions.ts';
import { awaitClearance, isCleared } from '../members/departures/clearance.ts';
import { diagnose } from '../members/diagnosis.ts';
import { can, departureOf, isBeingReplaced, isHealthy, isLeaving } from '../members/facts.ts';
import type { MemberView, Snapshot } from '../members/snapshot.ts';
import type { MemberStanding } from './verb.ts';

type Named = { name: string };

export const pending = ({ name }: Named, message?: string): MemberStanding => ({ name, phase: 'Pending', message });
export const running = ({ name }: Named, message: string): MemberStanding => ({ name, phase: 'Running', message });
export const done = ({ name }: Named, message: string): MemberStanding => ({ name, phase: 'Succeeded', message });

export const areDone = (members: MemberStanding[]): boolean => members.every(({ phase }) => phase === 'Succeeded');

export function diagnosed(snapshot: Snapshot, member: MemberView): MemberStanding {
  const { text, isTrouble } = diagnose(snapshot, member);
  return { ...running(member, text.slice(member.name.length).replace(/^ (is )?|\.$/g, '')), isTrouble };
}

/** Done once the engine says that it is back, and the set's status says so too. */
export function comingBack(snapshot: Snapshot, member: MemberView, outcome: string): MemberStanding {
  if (!isHealthy(snapshot, member)) return diagnosed(snapshot, member);
  const isShown = snapshot.set.status?.members?.some(({ name, ready }) => name === member.name && ready);
  return isShown && !isBeingReplaced(snapshot, member) ? done(member, outcome) : running(member, 'back, and settling');
}

/** For a member whose pod has yet to go. */
export function goingDown(snapshot: Snapshot, member: MemberView): MemberStanding {
  if (isLeaving(member)) return diagnosed(snapshot, member);
  if (departureOf(snapshot, member) && !isCleared(snapshot, member)) {
    const isVetoed = awaitClearance(snapshot, member).reason === 'Vetoed';
    return isVetoed
      ? pending(member, 'held back by its engine')
      : running(member, can(snapshot, 'drain') ? 'draining' : 'being cleared');
  }
  const isHandingOver = faultOf(snapshot.set, 'UpToDate')?.reason === 'HandingOver';
  const isLeader = member.name === snapshot.set.status?.leader;
  if (isHandingOver && isLeader) return running(member, 'handing over');
  if (isBeingReplaced(snapshot, member)) return pending(member, 'next');
  return pending(member, isLeader ? 'waiting, as the leader' : undefined);
}

export const isChanging = ({ set }: Snapshot): boolean =>
  ![...REJECTIONS, undefined].includes(faultOf(set, 'UpToDate')?.reason);

/** A stateless member is done when it is gone. Its set is done only when others have taken its place. */
export const isStillReplacing = (snapshot: Snapshot): boolean =>
  snapshot.policy.traits.isStateless === true && isChanging(snapshot);

export function activityOf(sets: Snapshot[], members: MemberStanding[]): string {
  const wait = foremost(sets.flatMap(({ set }) => faultOf(set, 'UpToDate') ?? faultOf(set, 'Available') ?? []));
  const awaited = members.find(({ phase }) => phase === 'Running') ?? members.find(({ phase }) => phase === 'Pending');
  return wait?.message ?? `Waiting for ${awaited?.name ?? 'the members'}.`;
}

/** The leader, once it serves and the set's status has caught up with that. */
export function settledLeader(snapshot: Snapshot): string | undefined {
  const { set, regime } = snapshot;
  const leader = regime.lastLeader(snapshot);
  const isShown = set.status?.leader === leader && !faultOf(set, 'Available') && !regime.isChangingLeader(snapshot);
  return isShown && !regime.unavailability(snapshot, undefined) ? leader : undefined;
}
