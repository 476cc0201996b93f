import type { MemberSet } from '../api/member-set.ts';
import { LABEL, MANAGER } from '../api/names.ts';
import type { ObjectMeta } from '../kube/objects.ts';
import { controllerReference } from '../kube/objects.ts';

export const ROLE = { leader: 'leader', follower: 'follower' } as const;

const INHERITED = [LABEL.cluster, LABEL.component, LABEL.name, LABEL.instance, LABEL.appComponent];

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

export function ownedMetadata(set: MemberSet, name: string, labels?: Record<string, string>): ObjectMeta {
  const ownerReferences = [controllerReference(set)];
  return { name, namespace: set.metadata.namespace, labels: labelsOf(set, labels), ownerReferences };
}
