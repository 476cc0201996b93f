/**
 * Members whose node is lost.
 *
 * 1. Kubernetes evicts their pods in time, and then waits for a kubelet that never answers. Such a pod is removed by force
 *    where that frees something, and no second pod could come to write the same files.
 * 2. Under `Rebuild` a member's claims are deleted after a grace period: one member at a time, and only while another
 *    serves the data. From there on it is rebuilt like any member whose claims are deleted.
 */
import { ANNOTATION } from '../../api/names.ts';
import { DEFAULT_REBUILD_AFTER_SECONDS } from '../../api/storage.ts';
import type { Effect } from '../../control/effects.ts';
import { normal, warning } from '../../control/effects.ts';
import type { Timers } from '../../control/timers.ts';
import { claims } from '../../kube/kinds.ts';
import { deleteClaims } from '../claims.ts';
import { isHealthy, isNeeded, msUntilStuckStopping } from '../facts.ts';
import { forceOut } from '../pod-removal.ts';
import { hasSourceFor, losesClaim } from '../requests.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { doubtedNodeOf, isLost, isOnNamesake, isStranded } from './facts.ts';

const rebuilds = ({ set }: Snapshot): boolean => set.spec.storage?.onNodeLoss === 'Rebuild';

const graceSecondsOf = ({ set }: Snapshot): number =>
  set.spec.storage?.rebuildAfterSeconds ?? DEFAULT_REBUILD_AFTER_SECONDS;

/** A disk is mounted by one node at a time. A volume that names no nodes, or allows several, may be a shared folder. */
const isOnDisks = (member: MemberView): boolean =>
  member.homes !== undefined && !member.claims.some(({ status }) => status?.accessModes?.includes('ReadWriteMany'));

function mayForceOut(snapshot: Snapshot, member: MemberView): boolean {
  if (snapshot.policy.traits.isStateless) return true;
  const goesForGood = !isNeeded(snapshot, member) || snapshot.policy.isStopped;
  return isOnDisks(member) && (goesForGood || !isStranded(member));
}

function isOnItsWayBack(snapshot: Snapshot, member: MemberView): boolean {
  if (losesClaim(member) && !isHealthy(snapshot, member)) return true;
  const { action, target, failures = 0 } = snapshot.roster?.task ?? {};
  // An engine may admit nobody for as long as it counts on a member that is lost.
  if (isLost(member) || (action === 'memberJoin' && target === member.name && failures > 0)) return false;
  const isFresh = member.observation ? member.observation.data !== 'intact' : !member.claim?.spec.volumeName;
  return (
    (isFresh && !isHealthy(snapshot, member)) ||
    (member.observation !== undefined && !snapshot.regime.hasJoined(snapshot, member))
  );
}

/** Ends the sentence "It is rebuilt elsewhere". */
function whyNotNow(snapshot: Snapshot, member: MemberView): string | undefined {
  if (snapshot.policy.isPaused) return 'once spec.paused is no longer set';
  if (!hasSourceFor(snapshot, member)) return 'only once the other members serve';
  const other = snapshot.members.find((one) => one !== member && one.isWanted && isOnItsWayBack(snapshot, one));
  return other && `once ${other.name} is back`;
}

/** What becomes of a lost member, as a sentence. */
export function outlookOf(snapshot: Snapshot, member: MemberView): string {
  if (member.claims.length === 0 || !member.isWanted) return '';
  if (rebuilds(snapshot))
    return `It is rebuilt elsewhere ${whyNotNow(snapshot, member) ?? `once that has lasted ${graceSecondsOf(snapshot)} s`}.`;
  if (isOnNamesake(member)) return 'If the volume went with an earlier node, rebuild the member.';
  if (!isStranded(member) && !isOnDisks(member))
    return 'Bring it back, or delete the node once you know that it is off.';
  if (!isStranded(member)) return 'It moves once Kubernetes has evicted it, or at once if you delete the node.';
  return hasSourceFor(snapshot, member) ? 'Bring that back, or rebuild the member.' : 'Bring that back.';
}

function planRebuilding(snapshot: Snapshot, timers: Timers): Effect[] {
  if (!rebuilds(snapshot)) return [];
  const graceSeconds = graceSecondsOf(snapshot);
  const member = snapshot.members
    .filter((one) => one.isWanted && isLost(one) && deleteClaims(one.claims).length > 0)
    .filter(({ claim }) => claim && timers.hasLasted(`lost/${claim.metadata.uid}`, graceSeconds * 1000))
    .find((one) => whyNotNow(snapshot, one) === undefined);
  if (!member) return [];
  const news = `The node of ${member.name} has been lost for ${graceSeconds} s. Its claims are deleted, and it starts again empty.`;
  return deleteClaims(member.claims).map((effect) =>
    effect.object === member.claim ? { ...effect, events: [warning('Rebuilding', news)] } : effect,
  );
}

/** A node that has only registered again still has its disks, and is not suspected a second time. */
function noteFoundVolume(member: MemberView): Effect[] {
  const { claim, observation } = member;
  const uid = doubtedNodeOf(member);
  if (!claim || !observation || uid === undefined) return [];
  return [
    { verb: 'patch', kind: claims, object: claim, patch: { metadata: { annotations: { [ANNOTATION.foundOn]: uid } } } },
  ];
}

export function planNodeLoss(snapshot: Snapshot, timers: Timers): Effect[] {
  const stuck = snapshot.members
    .filter((member) => timers.isOver(msUntilStuckStopping(snapshot, member)))
    .filter((member) => isLost(member) && !losesClaim(member) && mayForceOut(snapshot, member));
  return [
    ...stuck.flatMap((member) =>
      forceOut(member, normal('PodAbandoned', `${member.name} is removed by force, since its node does not answer.`)),
    ),
    ...planRebuilding(snapshot, timers),
    ...snapshot.members.flatMap(noteFoundVolume),
  ];
}
