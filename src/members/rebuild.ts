/**
 * Replaces a member's claims on request. A healthy member first goes down as in a rollout, within the budget.
 * The claims go only once it is down, and only while another member serves the data. Otherwise it comes back on them.
 */
import type { Effect } from '../control/effects.ts';
import { normal } from '../control/effects.ts';
import { deleteClaims } from './claims.ts';
import { msUntilStuckStopping } from './facts.ts';
import { isLost } from './nodes/facts.ts';
import { forceOut, removePods } from './pod-removal.ts';
import { isBroken } from './replacement.ts';
import { claimsAskedFor, isDueForRebuild, losesClaim } from './requests.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** Undefined leaves the member to the other planners. */
export function planRebuild(snapshot: Snapshot, member: MemberView): Effect[] | undefined {
  const { name, pod, contact } = member;
  const isDue = isDueForRebuild(snapshot, member);
  if (!isDue && !losesClaim(member)) return undefined;
  if (pod && !pod.metadata.deletionTimestamp) {
    const canNeverStart = losesClaim(member) && pod.spec.nodeName === undefined;
    const isDown = isBroken(snapshot, member) || isLost(member);
    return canNeverStart || (isDue && isDown) ? removePods('delete', [member]) : undefined;
  }

  const isOnLostNode = contact === 'silent' || isLost(member) || msUntilStuckStopping(snapshot, member) <= 0;
  if (pod && !isOnLostNode) return [];
  const asked = claimsAskedFor(snapshot, member);
  const hasBegun = asked.some(({ metadata }) => metadata.deletionTimestamp);
  const [first, ...others] = isDue || hasBegun ? deleteClaims(asked) : [];
  const events = [normal('Rebuilding', `The claims of ${name} are deleted, as was asked. It starts again empty.`)];
  if (first) return [{ ...first, events }, ...others];
  // Should it still run, it runs on a volume that no record or roster will name again.
  return member.claim?.metadata.deletionTimestamp ? forceOut(member) : [];
}
