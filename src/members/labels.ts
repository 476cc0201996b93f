import { clusters } from '../api/cluster.ts';
import type { MemberSet } from '../api/member-set.ts';
import { ANNOTATION, LABEL, MANAGER } from '../api/names.ts';
import type { ObjectMeta, OwnerReference } from '../kube/objects.ts';
import { controllerOf, controllerReference } from '../kube/objects.ts';

const INHERITED = [LABEL.cluster, LABEL.mirror, LABEL.component, LABEL.name, LABEL.instance, LABEL.appComponent];

export const selectorOf = (set: MemberSet): Record<string, string> => ({ [LABEL.memberSet]: set.metadata.name });

function labelsOf(set: MemberSet, extra: Record<string, string> | undefined): Record<string, string> {
  const labels = selectorOf(set);
  labels[LABEL.managedBy] = MANAGER;
  for (const key of INHERITED) {
    const value = set.metadata.labels?.[key];
    if (value !== undefined) labels[key] = value;
  }
  return Object.assign(labels, extra);
}

/** For claims and Secrets. With no owner reference, no garbage collection can take them. */
export function retainedMetadata(set: MemberSet, name: string, labels?: Record<string, string>): ObjectMeta {
  return { name, namespace: set.metadata.namespace, labels: labelsOf(set, labels) };
}

/** Its Cluster makes a deleted set again. As a second owner it keeps the pods and Services running meanwhile. */
export function ownersFor(set: MemberSet): OwnerReference[] {
  const { controller: _, ...cluster } = controllerOf(set) ?? controllerReference(set);
  return [controllerReference(set), ...(cluster.kind === clusters.kind ? [cluster] : [])];
}

export function ownedMetadata(set: MemberSet, name: string, labels?: Record<string, string>): ObjectMeta {
  // A dependent set is deleted for good once it has no pod, and nothing else of it may stay.
  const isPod = labels?.[LABEL.member] !== undefined;
  const ownerReferences = isPod || set.spec.dependsOn === undefined ? ownersFor(set) : [controllerReference(set)];
  return { name, namespace: set.metadata.namespace, labels: labelsOf(set, labels), ownerReferences };
}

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
