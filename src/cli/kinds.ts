import { clusterResource } from '../api/cluster.ts';
import { engineResource } from '../api/engine.ts';
import { memberSetResource } from '../api/member-set.ts';
import { operationResource } from '../api/operation.ts';
import { GROUP } from '../api/schema.ts';
import type { Kind } from '../kube/kinds.ts';

const RESOURCES = [clusterResource, operationResource, memberSetResource, engineResource];

export const PLURALS = RESOURCES.map(({ kind }) => kind.plural);

/** By any name that kubectl knows it by. */
export function kindNamed(word: string): Kind | undefined {
  const name = word.toLowerCase().replace(`.${GROUP}`, '');
  const resource = RESOURCES.find(({ kind, shortName }) =>
    [shortName, kind.plural, kind.kind.toLowerCase()].includes(name),
  );
  return resource?.kind as Kind | undefined;
}
