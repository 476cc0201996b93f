import { FINALIZER } from '../api/names.ts';
import type { Kind } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Effect } from './effects.ts';

type Retaining = KubeObject & { spec: { retention?: { whenDeleted?: string } } };

/** Objects of one kind. They are deleted only once those of every earlier stage are. */
export type Stage = [kind: Kind, objects: KubeObject[]];

export const setFinalizers = (kind: Kind, object: KubeObject, finalizers: string[]): Effect => ({
  verb: 'patch',
  kind,
  object,
  patch: { metadata: { finalizers } },
});

/**
 * Carries out `retention.whenDeleted`. An owner reference would be simpler, but the garbage collector would act on it
 * even if the spec went back to Retain just before the deletion. A finalizer reads the spec's last word.
 */
export function planRetention(kind: Kind, object: Retaining, belongings: () => Stage[]): Effect[] {
  const { finalizers = [], deletionTimestamp } = object.metadata;
  const deletes = object.spec.retention?.whenDeleted === 'Delete';
  const holding = (next: string[]): Effect[] => [setFinalizers(kind, object, next)];
  if (!finalizers.includes(FINALIZER)) return deletes && !deletionTimestamp ? holding([...finalizers, FINALIZER]) : [];
  if (deletes && !deletionTimestamp) return [];
  for (const [stageKind, objects] of deletes ? belongings() : []) {
    const standing = objects.filter(({ metadata }) => !metadata.deletionTimestamp);
    if (standing.length > 0) return standing.map((doomed) => ({ verb: 'delete', kind: stageKind, object: doomed }));
  }
  return holding(finalizers.filter((name) => name !== FINALIZER));
}
