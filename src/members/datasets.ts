import { clusters } from '../api/cluster.ts';
import { memberSets } from '../api/member-set.ts';
import { ANNOTATION, datasetAnnotation } from '../api/names.ts';
import { listOf } from '../base/wording.ts';
import type { Wait } from '../control/conditions.ts';
import { faultOf } from '../control/conditions.ts';
import type { Effect } from '../control/effects.ts';
import type { Kind } from '../kube/kinds.ts';
import { claims } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { diagnoseAll } from './diagnosis.ts';
import { isHealthy, mayHoldData } from './facts.ts';
import type { Snapshot } from './snapshot.ts';

const marksOnClaims = ({ members }: Snapshot): string[] =>
  members.flatMap(({ isWanted, claim }) => (isWanted ? (claim?.metadata.annotations?.[ANNOTATION.dataset] ?? []) : []));

const markOnRoot = ({ root, set }: Snapshot): string | undefined =>
  root?.metadata.annotations?.[datasetAnnotation(set.metadata.name)];

/** Status can be lost together with the data, as in a restore of objects alone. Then these marks tell that there was some. */
export function planDatasetMarks(snapshot: Snapshot): Effect[] {
  const { set, root, record, roster, members } = snapshot;
  const id = (record ?? roster)?.datasetId;
  const serving = members.find((member) => member.isWanted && member.claim && isHealthy(snapshot, member));
  if (id === undefined || !serving?.claim || !set.status?.conditions || faultOf(set, 'Available')) return [];
  const mark = (kind: Kind, object: KubeObject, key: string): Effect => ({
    verb: 'patch',
    kind,
    object,
    patch: { metadata: { annotations: { [key]: id } } },
  });
  return [
    ...(root && markOnRoot(snapshot) !== id
      ? [mark(root === set ? memberSets : clusters, root, datasetAnnotation(set.metadata.name))]
      : []),
    ...(marksOnClaims(snapshot).includes(id) ? [] : [mark(claims, serving.claim, ANNOTATION.dataset)]),
  ];
}

function dataLost({ root, set }: Snapshot, datasetId: string): Wait {
  const anew = `To start anew, delete the ${(root ?? set).kind}, then its claims, and create it again.`;
  const message = `No volume holds the dataset ${datasetId} any more, and Baton starts no empty one in its place. Put back claims that hold it. ${anew}`;
  return { reason: 'DataLost', message };
}

/** Whether clients may ever have stored something in it. */
export const hasServed = (snapshot: Snapshot): boolean =>
  snapshot.set.status?.hasBeenReady === true ||
  markOnRoot(snapshot) !== undefined ||
  marksOnClaims(snapshot).length > 0;

/** For a set that does not serve. */
export function whyNothingIsLeft(snapshot: Snapshot): Wait | undefined {
  const id = (snapshot.record ?? snapshot.roster)?.datasetId;
  if (id === undefined || !hasServed(snapshot)) return undefined;
  const holders = snapshot.members.filter(mayHoldData);
  const areEmpty = holders.every(({ observation }) => observation?.data === 'empty' || observation?.data === 'broken');
  return holders.length > 0 && areEmpty ? dataLost(snapshot, id) : undefined;
}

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
  const former = markOnRoot(snapshot) ?? marksOnClaims(snapshot)[0];
  if (holdings.length === 0 && former !== undefined) return dataLost(snapshot, former);
  if (new Set(holdings.map(({ datasetId }) => datasetId)).size <= 1) return undefined;
  const holders = listOf(holdings.map(({ name, datasetId }) => `${name} holds ${datasetId}`));
  return {
    reason: 'MixedDatasets',
    message: `The volumes hold different datasets: ${holders}. Delete the wrong claims.`,
  };
}
