/**
 * Replaces a member's claims on request. A healthy member first goes down as in a rollout, within the budget.
 * The claims go only once it is down, and only while another member serves the data. Otherwise it comes back on them.
 */
import type { Effect } from '../control/effects.ts';
import { normal } from '../control/effects.ts';
import { pods } from '../kube/kinds.ts';
import { deleteClaims } from './claims.ts';
import { msUntilStuckStopping } from './facts.ts';
import { isBroken } from './replacement.ts';
import { claimsToReplace, isDueForRebuild } from './requests.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** Undefined leaves the member to the other planners. */
export function planRebuild(snapshot: Snapshot, member: MemberView): Effect[] | undefined {
  const { name, pod, contact } = member;
  const doomed = claimsToReplace(snapshot, member);
  const hasBegun = doomed.some(({ metadata }) => metadata.deletionTimestamp);
  if (!hasBegun && !isDueForRebuild(snapshot, member)) return undefined;
  if (pod && !pod.metadata.deletionTimestamp)
    return hasBegun || isBroken(snapshot, member) ? [{ verb: 'delete', kind: pods, object: pod }] : undefined;
  const isOnLostNode = contact === 'silent' || msUntilStuckStopping(snapshot, member) <= 0;
  if (pod && !isOnLostNode) return [];

  const [first, ...others] = deleteClaims(doomed);
  const events = [normal('Rebuilding', `The claims of ${name} are deleted, as was asked. It starts again empty.`)];
  if (first) return [{ ...first, events }, ...others];
  // Should it still run, it runs on a volume that no record or roster will name again.
  return pod ? [{ verb: 'delete', kind: pods, object: pod, isForced: true }] : [];
}
