import type { MemberSet } from '../api/member-set.ts';
import { LABEL, MANAGER } from '../api/names.ts';
import type { ObjectMeta } from '../kube/objects.ts';
import { controllerReference } from '../kube/objects.ts';

export const ROLE = { leader: 'leader', follower: 'follower' } as const;

const INHERITED = [LABEL.cluster, LABEL.component, LABEL.name, LABEL.instance, LABEL.appComponent];

export const selectorOf = (set: MemberSet): Record<string, string> => ({ [LABEL.memberSet]: set.metadata.name });

/** For claims and Secrets. With no owner reference, no garbage collection can take them. */
export function retainedMetadata(set: MemberSet, name: string, labels: Record<string, string> = {}): ObjectMeta {
  const inherited = Object.entries(set.metadata.labels ?? {}).filter(([key]) =>
    INHERITED.some((label) => label === key),
  );
  return {
    name,
    namespace: set.metadata.namespace,
    labels: { ...Object.fromEntries(inherited), [LABEL.managedBy]: MANAGER, ...selectorOf(set), ...labels },
  };
}

export function ownedMetadata(set: MemberSet, name: string, labels: Record<string, string> = {}): ObjectMeta {
  return { ...retainedMetadata(set, name, labels), ownerReferences: [controllerReference(set)] };
}
