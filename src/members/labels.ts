import { clusters } from '../api/cluster.ts';
import type { MemberSet } from '../api/member-set.ts';
import { LABEL, MANAGER } from '../api/names.ts';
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
