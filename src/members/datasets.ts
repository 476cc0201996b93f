import { listOf } from '../base/wording.ts';
import type { Wait } from '../control/conditions.ts';
import { diagnoseAll } from './diagnosis.ts';
import { mayHoldData } from './facts.ts';
import type { Snapshot } from './snapshot.ts';

/** With nothing in status the volumes decide, so every one of them has to be heard, and they have to agree. */
export function whyVolumesCannotDecide(snapshot: Snapshot): Wait | undefined {
  const { members } = snapshot;
  const unknown = members.filter((member) =>
    member.observation ? member.observation.data === 'foreign' : mayHoldData(member),
  );
  if (unknown.length > 0 || !members.some(({ observation }) => observation)) {
    const awaited = diagnoseAll(snapshot, unknown.length > 0 ? unknown : members.filter(({ isWanted }) => isWanted));
    return { reason: 'ReadingVolumes', message: `Baton reads every volume before it starts a dataset. ${awaited}` };
  }
  const holdings = members.flatMap(({ name, observation }) => {
    const datasetId = (observation?.record ?? observation?.roster)?.datasetId;
    return datasetId === undefined ? [] : [{ name, datasetId }];
  });
  if (new Set(holdings.map(({ datasetId }) => datasetId)).size <= 1) return undefined;
  const holders = listOf(holdings.map(({ name, datasetId }) => `${name} holds ${datasetId}`));
  return {
    reason: 'MixedDatasets',
    message: `The volumes hold different datasets: ${holders}. Delete the wrong claims.`,
  };
}
