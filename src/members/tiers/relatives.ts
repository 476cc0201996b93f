import type { MemberSet } from '../../api/member-set.ts';
import type { Sources } from '../../control/caches.ts';
import { dependentsKeysOf } from '../../control/caches.ts';

type Sets = Pick<Sources, 'memberSets'>;

export function parentOf({ metadata, spec }: MemberSet, { memberSets }: Sets): MemberSet | undefined {
  return spec.dependsOn === undefined ? undefined : memberSets.get(`${metadata.namespace}/${spec.dependsOn}`);
}

export function dependentsOf(set: MemberSet, { memberSets }: Sets): MemberSet[] {
  return dependentsKeysOf(set)
    .flatMap((key) => memberSets.indexed(key))
    .filter(({ spec }) => spec.dependsOn === set.metadata.name);
}

/** The set whose keyring and whose name are in the certificates of this one's members. */
export const keyringOwnerOf = ({ metadata, spec }: MemberSet): string => spec.dependsOn ?? metadata.name;
