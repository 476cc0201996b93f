/** Baton's objects lose their owner when it is deleted and made again, and when they are restored from a backup. */
import { LABEL, MANAGER } from '../api/names.ts';
import type { Kind } from '../kube/kinds.ts';
import type { KubeObject, OwnerReference } from '../kube/objects.ts';
import { controllerOf, isControlledBy } from '../kube/objects.ts';
import type { Effect } from './effects.ts';

/** It was made for an owner of this name, which `label` holds, and no other has a claim on it. */
export function isOrphanOf(owner: KubeObject, label: string, object: KubeObject): boolean {
  const { labels, ownerReferences = [], deletionTimestamp } = object.metadata;
  const isMadeForIt = labels?.[LABEL.managedBy] === MANAGER && labels[label] === owner.metadata.name;
  if (!isMadeForIt || deletionTimestamp || isControlledBy(object, owner)) return false;
  // What a deleted namesake alone owned is about to be collected.
  return !controllerOf(object) || ownerReferences.some(({ uid }) => uid === controllerOf(owner)?.uid);
}

export function adopt(
  owner: KubeObject,
  kind: Kind,
  object: KubeObject,
  metadata: { ownerReferences: OwnerReference[] | undefined; annotations?: Record<string, string | null> },
): Effect {
  return { verb: 'patch', kind, object, patch: { metadata }, newOwner: owner };
}
