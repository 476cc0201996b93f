import { posix } from 'node:path';
import type { Adoptee } from '../api/bootstrap.ts';
import { NOT_FROM_GIT } from '../api/gitops.ts';
import type { MemberSet } from '../api/member-set.ts';
import { ANNOTATION, LABEL } from '../api/names.ts';
import type { Effect } from '../control/effects.ts';
import { claims } from '../kube/kinds.ts';
import type { Claim } from '../kube/objects.ts';
import { dataDirectoryOf } from '../members/claims.ts';
import { retainedMetadata } from '../members/labels.ts';
import { PATH } from '../protocol/pod-layout.ts';
import { named } from './premises.ts';

/** Those of its claims that are there, and are not yet its member's. */
const untakenClaims = (adoptee: Adoptee, found: Claim[]): Claim[] =>
  adoptee.claims
    .flatMap(({ name }) => named(found, name) ?? [])
    .filter(({ metadata }) => !metadata.labels?.[LABEL.memberSet]);

/** Labels make them the member's, and the MemberSet controller does the rest. */
export function takeClaims(set: MemberSet, adoptee: Adoptee, found: Claim[]): Effect[] {
  const { name: member, directory, user } = adoptee;
  const annotations = {
    ...NOT_FROM_GIT,
    [ANNOTATION.adopted]: directory ?? '',
    [ANNOTATION.dataDirectory]:
      directory === undefined || directory === '.' ? dataDirectoryOf(set) : posix.join(PATH.data, directory),
    [ANNOTATION.user]: user === undefined ? undefined : String(user),
  };
  return untakenClaims(adoptee, found).map((object) => {
    const volume = adoptee.claims.find(({ name }) => name === object.metadata.name)?.volume ?? '';
    const { labels } = retainedMetadata(set, object.metadata.name, { [LABEL.member]: member, [LABEL.volume]: volume });
    return { verb: 'patch', kind: claims, object, patch: { metadata: { labels, annotations, ownerReferences: null } } };
  });
}
