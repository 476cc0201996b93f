import type { Adoption } from '../api/bootstrap.ts';
import { ADOPTION_FORMAT } from '../api/bootstrap.ts';
import { LABEL } from '../api/names.ts';
import { hasPodEnded } from '../members/facts.ts';
import type { Snapshot } from '../members/snapshot.ts';
import { mountsOf } from './inventory.ts';
import type { Premises } from './premises.ts';
import { checkAskedOf } from './scout-pod.ts';

const START_OVER =
  'To adopt them anew, delete this first, and take the labels and annotations of baton.dev off its claims.';

/** For a new set that finds claims which a namesake adopted. Two servers on one volume would destroy it. */
export function checkReturn(snapshot: Snapshot, { pods, statefulSet }: Premises): Adoption {
  const { set, members } = snapshot;
  const own = members.flatMap(({ claims }) => claims.map(({ metadata }) => metadata.name));
  const strangers = pods.filter(
    (pod) => !hasPodEnded(pod) && pod.metadata.labels?.[LABEL.memberSet] !== set.metadata.name,
  );
  const sharing = strangers.flatMap((pod) =>
    mountsOf(pod).flatMap(({ name }) => (own.includes(name) ? `Pod ${pod.metadata.name} uses claim ${name}.` : [])),
  );
  const back = [...(statefulSet ? [`StatefulSet ${statefulSet.metadata.name} is there again.`] : []), ...sharing];
  const found = { format: ADOPTION_FORMAT, checkedFor: checkAskedOf(snapshot), members: [], services: [] };
  if (back.length === 0) return { ...found, phase: 'Done', message: 'Its claims were adopted earlier.' };
  const obstacle = `Its claims were adopted earlier, and have gone back. ${back.join(' ')} ${START_OVER}`;
  return { ...found, phase: 'Refused', message: `Nothing was changed. ${obstacle}`, obstacles: [obstacle] };
}
