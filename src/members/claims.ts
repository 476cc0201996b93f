import { driverOf } from '../api/drivers.ts';
import { NOT_FROM_GIT } from '../api/gitops.ts';
import type { ClaimTemplate, MemberSet } from '../api/member-set.ts';
import { ANNOTATION, claimName, LABEL } from '../api/names.ts';
import { amountOf } from '../api/quantity.ts';
import { digestOf } from '../base/json.ts';
import type { Effect } from '../control/effects.ts';
import { create, normal } from '../control/effects.ts';
import { claims } from '../kube/kinds.ts';
import type { Claim } from '../kube/objects.ts';
import { PATH } from '../protocol/pod-layout.ts';
import { isRetired } from './facts.ts';
import { retainedMetadata } from './labels.ts';
import type { MemberView } from './snapshot.ts';

export const dataDirectoryOf = (set: MemberSet): string => `${PATH.data}/${driverOf(set.spec)}`;

export const volumeOf = ({ metadata }: Claim): string => metadata.labels?.[LABEL.volume] ?? '';

export const wasAdopted = ({ metadata }: Claim): boolean => metadata.annotations?.[ANNOTATION.adopted] !== undefined;

export const requestOf = ({ spec }: Claim): string | number => spec.resources?.requests?.storage ?? 0;

export const capacityOf = (claim: Claim): string | number => claim.status?.capacity?.storage ?? requestOf(claim);

export function growthErrorOf({ status }: Claim): string | undefined {
  const condition = status?.conditions?.find(({ type }) => type.endsWith('ResizeError'));
  return condition && (condition.message ?? condition.type);
}

function withSize(template: ClaimTemplate, storage: string | undefined): ClaimTemplate['spec'] {
  const { resources } = template.spec;
  if (storage === undefined) return template.spec;
  return { ...template.spec, resources: { ...resources, requests: { ...resources?.requests, storage } } };
}

function renderClaim(set: MemberSet, member: string, template: ClaimTemplate, size: string | undefined): Claim {
  const volume = template.metadata.name;
  const user = set.spec.template.spec.securityContext?.runAsUser;
  const annotations = {
    ...NOT_FROM_GIT,
    [ANNOTATION.template]: digestOf(template),
    [ANNOTATION.dataDirectory]: dataDirectoryOf(set),
    ...(user !== undefined && { [ANNOTATION.user]: String(user) }),
  };
  const labels = { [LABEL.member]: member, [LABEL.volume]: volume };
  return {
    apiVersion: claims.apiVersion,
    kind: claims.kind,
    metadata: { ...retainedMetadata(set, claimName(member, volume), labels), annotations },
    spec: { accessModes: ['ReadWriteOnce'], ...withSize(template, size) },
  };
}

/** A claim that was never bound holds no data, and cannot be edited. A corrected template has to replace it. */
function isSuperseded({ metadata, spec, status }: Claim, template: ClaimTemplate): boolean {
  const madeFrom = metadata.annotations?.[ANNOTATION.template];
  if (spec.volumeName !== undefined || status?.phase !== 'Pending' || madeFrom === undefined) return false;
  return madeFrom !== digestOf(template);
}

export function markRetired(claim: Claim, value: 'true' | null): Effect {
  const patch = { metadata: { annotations: { [ANNOTATION.retired]: value } } };
  return { verb: 'patch', kind: claims, object: claim, patch };
}

export function deleteClaims(doomed: Claim[]): Effect[] {
  const standing = doomed.filter(({ metadata }) => !metadata.deletionTimestamp);
  return standing.map((object) => ({ verb: 'delete', kind: claims, object }));
}

function planClaim(claim: Claim, template: ClaimTemplate, grownSize: string | undefined): Effect[] {
  if (claim.metadata.deletionTimestamp) return [];
  if (isSuperseded(claim, template)) return deleteClaims([claim]);
  if (isRetired(claim)) return [markRetired(claim, null)];
  const storage = grownSize ?? template.spec.resources?.requests?.storage;
  if (storage === undefined || claim.status?.phase !== 'Bound') return [];
  const [size, request] = [amountOf(storage), amountOf(requestOf(claim))];
  // Kubernetes lets a request that the storage could not meet be lowered, to anything above what the volume holds.
  const isRetry = size < request && size > amountOf(capacityOf(claim)) && growthErrorOf(claim) !== undefined;
  if (size <= request && !isRetry) return [];
  const news = `autoGrow raises ${claim.metadata.name} from ${requestOf(claim)} to ${storage}.`;
  const events = grownSize === undefined || isRetry ? [] : [normal('GrowingVolume', news)];
  const patch = { spec: { resources: { requests: { storage } } } };
  return [{ verb: 'patch', kind: claims, object: claim, patch, events }];
}

const claimFor = (member: MemberView, { metadata }: ClaimTemplate): Claim | undefined =>
  member.claims.find((claim) => volumeOf(claim) === metadata.name);

/** The claims that a new pod would mount, if every one of them is there to stay. */
export function usableClaims(set: MemberSet, member: MemberView): Claim[] | undefined {
  const templates = set.spec.volumeClaimTemplates ?? [];
  const found = templates.flatMap((template) => claimFor(member, template) ?? []);
  return found.length === templates.length && !found.some(({ metadata }) => metadata.deletionTimestamp)
    ? found
    : undefined;
}

export function planClaims(set: MemberSet, member: MemberView, grownSize: string | undefined): Effect[] {
  return (set.spec.volumeClaimTemplates ?? []).flatMap((template, index) => {
    const size = index === 0 ? grownSize : undefined;
    const claim = claimFor(member, template);
    if (claim) return planClaim(claim, template, size);
    return member.isWanted ? [create(claims, renderClaim(set, member.name, template, size))] : [];
  });
}
