/** A leader whose pod is sure to go soon hands over before it has to. */
import { isBeingDrained } from './nodes/facts.ts';
import { losesClaim } from './requests.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

export const goesSoon = (member: MemberView): boolean => isBeingDrained(member) || losesClaim(member);

/** With nobody better to take over it stays, or the lead would go round for ever. */
export function reasonToAbdicate(
  snapshot: Snapshot,
  leader: MemberView,
): { cause: string; detail: string } | undefined {
  if (!goesSoon(leader) || snapshot.policy.isPaused) return undefined;
  if (!snapshot.regime.successors(snapshot).some((member) => member.isWanted && !goesSoon(member))) return undefined;
  return losesClaim(leader)
    ? { cause: 'ClaimDeleted', detail: `a claim of ${leader.name} is being deleted` }
    : { cause: 'NodeDrain', detail: `node ${leader.host?.name} is being drained` };
}
