import { isSameJson } from '../../base/json.ts';
import type { MemberView } from '../snapshot.ts';
import type { Decision, Recorded } from './decision.ts';
import { amended } from './decision.ts';
import { isCounted } from './facts.ts';

function volumeToRecord({ record }: Recorded, { name, isWanted, observation }: MemberView): string | undefined {
  const known = record.volumes[name];
  const counts = isCounted(record, name);
  if (!isWanted && !counts && name !== (record.leader ?? record.change.from)) return undefined;
  if (!observation || observation.data === 'foreign') return known;
  if (observation.record && observation.record.datasetId !== record.datasetId) return known;
  // A volume that comes back after it was replaced lacks what its successor acknowledged, so it must never count.
  const speaksForWrites = known !== undefined && (counts || name === (record.leader ?? record.change.from));
  return observation.data === 'empty' || !speaksForWrites ? observation.volumeId : known;
}

/** An agent obeys only records that name its volume, so a wiped member cannot be led back into an old epoch. */
export function planVolumes(snapshot: Recorded): Decision | undefined {
  const volumes: Record<string, string> = {};
  for (const member of snapshot.members) {
    const volume = volumeToRecord(snapshot, member);
    if (volume !== undefined) volumes[member.name] = volume;
  }
  return isSameJson(volumes, snapshot.record.volumes) ? undefined : amended(snapshot.record, { volumes });
}
