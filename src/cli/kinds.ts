import { resources } from '../api/resources.ts';
import { GROUP } from '../api/schema.ts';
import type { Kind } from '../kube/kinds.ts';

export const PLURALS = resources.map(({ kind }) => kind.plural);

/** By any name that kubectl knows it by. */
export function kindNamed(word: string): Kind | undefined {
  const name = word.toLowerCase().replace(`.${GROUP}`, '');
  const resource = resources.find(({ kind, shortName }) =>
    [shortName, kind.plural, kind.kind.toLowerCase()].includes(name),
  );
  return resource?.kind as Kind | undefined;
}
