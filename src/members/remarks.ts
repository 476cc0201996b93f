/** The conditions that are there only while they are true. */
import type { Condition } from '../api/schema.ts';
import { listOf } from '../base/wording.ts';
import type { Wait } from '../control/conditions.ts';
import {
  BACKUPS_AT_RISK,
  conditionOf,
  DATA_AT_RISK,
  DISK_PRESSURE,
  DRAIN_BLOCKED,
  NODE_SHARED,
  REPLICATING,
  VERSION_CHANGE_IS_OUTAGE,
  VOLUMES_ABOVE_SPEC,
} from '../control/conditions.ts';
import { riskToBackups } from './backups/status.ts';
import { drainBlockage } from './budget.ts';
import { isLeaving, namesOf } from './facts.ts';
import { replicationRemark } from './leadership/source-regime.ts';
import { crowding } from './nodes/crowding.ts';
import { isLost } from './nodes/facts.ts';
import { whyItIsLeftAlone } from './replacement.ts';
import { hasSourceFor, losesClaim } from './requests.ts';
import type { Snapshot } from './snapshot.ts';
import { diskPressure } from './space.ts';
import { loneParentWarning } from './tiers/keepers.ts';
import { oversizeOf } from './volume-growth.ts';

function deletedClaims(snapshot: Snapshot): Wait | undefined {
  const doomed = snapshot.members.filter(
    (member) =>
      member.isWanted && member.pod?.spec.nodeName && losesClaim(member) && !isLeaving(member) && !isLost(member),
  );
  if (doomed.length === 0) return undefined;
  const what = `A claim of ${listOf(namesOf(doomed))} was deleted, and its data goes when the pod does.`;
  const canCopy = snapshot.members.some((member) => member.isWanted && hasSourceFor(snapshot, member));
  const obstacle = doomed
    .filter((member) => hasSourceFor(snapshot, member))
    .map((member) => whyItIsLeftAlone(snapshot, member))
    .find(Boolean);
  const outlook = canCopy
    ? (obstacle ?? 'Each gets a new claim and a fresh copy in turn, a leader once the lead has moved.')
    : 'No other member can take a copy: add one, or copy the data out now.';
  return { reason: 'ClaimDeleted', message: `${what} ${outlook}` };
}

export function remarksOn(snapshot: Snapshot): Condition[] {
  return Object.entries({
    [DATA_AT_RISK]: deletedClaims(snapshot),
    [DISK_PRESSURE]: diskPressure(snapshot),
    [DRAIN_BLOCKED]: drainBlockage(snapshot),
    [NODE_SHARED]: crowding(snapshot),
    [BACKUPS_AT_RISK]: riskToBackups(snapshot),
    [REPLICATING]: replicationRemark(snapshot),
    [VOLUMES_ABOVE_SPEC]: oversizeOf(snapshot),
    [VERSION_CHANGE_IS_OUTAGE]: loneParentWarning(snapshot),
  }).flatMap(([type, remark]) =>
    remark ? [conditionOf(snapshot.set, { type, status: 'True', ...remark }, snapshot.date)] : [],
  );
}
