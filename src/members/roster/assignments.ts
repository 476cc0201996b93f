import type { Assignment } from '../../protocol/messages.ts';
import { assignmentFor } from '../assignment.ts';
import { can, isHalting } from '../facts.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { ownView, peersOf, seatOf, votersOf } from './facts.ts';

/** The assignment that a member lacks, if any. It only ever carries a roster that the API has stored. */
export function missingAssignment(snapshot: Snapshot, member: MemberView): Assignment | undefined {
  const { roster } = snapshot;
  const observation = ownView(snapshot, member);
  if (!roster || !observation || roster.serial < (observation.roster?.serial ?? 0)) return undefined;

  // Only a member that is about to start needs the list, and each change would cost the others a write to disk.
  const peers = seatOf(snapshot, member.name)?.isJoining ? peersOf(snapshot) : undefined;
  const handsOver = can(snapshot, 'switchover') && votersOf(snapshot).length > 1 && !isHalting(snapshot);
  return assignmentFor(snapshot, member, { roster, peers, handsOver });
}
