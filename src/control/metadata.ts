/** Labels and annotations that users give, on objects where others may add their own. */
import { ANNOTATION, LABEL } from '../api/names.ts';
import type { ObjectMeta } from '../kube/objects.ts';

type Marks = Pick<ObjectMeta, 'labels' | 'annotations'>;

const FIELDS = ['labels', 'annotations'] as const;

const isBatons = (key: string): boolean => /(^|\.)baton\.dev\//.test(key) || key === LABEL.managedBy;

/** What a user gave for an object, with a note of its keys, so that one that is taken back can be told from another's. */
export function givenMetadata(given: Marks | undefined): Marks {
  const [labels = {}, annotations = {}] = FIELDS.map((field) =>
    Object.fromEntries(Object.entries(given?.[field] ?? {}).filter(([key]) => !isBatons(key))),
  );
  const keys = [...Object.keys(labels), '|', ...Object.keys(annotations)];
  return keys.length > 1 ? { labels, annotations: { ...annotations, [ANNOTATION.given]: keys.join(' ') } } : {};
}

/** Sets what is wanted and removes what Baton once set, if anything is left to do. What others have added stays. */
export function metadataPatch(actual: Marks, wanted: Marks, alsoOwnLabels: string[] = []): object | undefined {
  const [labels = '', annotations = ''] = actual.annotations?.[ANNOTATION.given]?.split('|') ?? [];
  const own = {
    labels: [...labels.split(' '), ...alsoOwnLabels],
    annotations: [...annotations.split(' '), ANNOTATION.given],
  };
  const changes = FIELDS.flatMap((field) => {
    const keys = [...own[field], ...Object.keys(wanted[field] ?? {})];
    const differing = keys.filter((key) => actual[field]?.[key] !== wanted[field]?.[key]);
    const patch = Object.fromEntries(differing.map((key) => [key, wanted[field]?.[key] ?? null]));
    return differing.length > 0 ? [[field, patch] as const] : [];
  });
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}
