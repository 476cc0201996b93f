/** The spread counts only nodes that take pods. So a member that is made while too few do joins another, and stays. */
import { listOf } from '../../base/wording.ts';
import type { Wait } from '../../control/conditions.ts';
import { NODE_SHARED, remarksIn } from '../../control/conditions.ts';
import { namesOf } from '../facts.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';

const nodeOf = ({ pod }: MemberView): string | undefined => pod?.spec.nodeName;

export function crowding(snapshot: Snapshot): Wait | undefined {
  const { set, policy, regime, members } = snapshot;
  if (policy.traits.isStateless || policy.isStopped) return undefined;
  // While members come and go, what was said last stands. Otherwise each restart would be news.
  if (
    members.some((member) => (member.isWanted ? !nodeOf(member) || !regime.hasJoined(snapshot, member) : member.pod))
  ) {
    const shown = remarksIn(set.status).find(({ type }) => type === NODE_SHARED);
    return shown && { reason: shown.reason, message: shown.message };
  }
  const { names, minAvailable } = regime.budget(snapshot);
  const voters = members.filter(({ name }) => names.includes(name));
  const crowd = voters
    .map((member) => voters.filter((other) => nodeOf(other) === nodeOf(member)))
    .find(({ length }) => length > 1 && names.length - length < minAvailable);
  if (!crowd?.[0]) return undefined;
  const what = `${listOf(namesOf(crowd))} share node ${nodeOf(crowd[0])}, and the set cannot serve without it.`;
  return { reason: 'QuorumOnOneNode', message: `${what} Once another node is free, rebuild one of them.` };
}
