import type { MemberSet } from '../api/member-set.ts';
import { ANNOTATION, claimName, LABEL } from '../api/names.ts';
import { amountOf } from '../api/quantity.ts';
import { digestOf } from '../base/json.ts';
import type { Effect } from '../control/effects.ts';
import { create, normal } from '../control/effects.ts';
import { claims, pods } from '../kube/kinds.ts';
import type { Claim } from '../kube/objects.ts';
import { isCounted, mayHoldData } from './facts.ts';
import { retainedMetadata } from './labels.ts';
import { dataDirectoryOf, renderPod } from './pod.ts';
import { inputsFor } from './replacement.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** A member that the spec no longer asks for runs until the record has let it go. */
export function isNeeded({ record }: Snapshot, member: MemberView): boolean {
  if (member.isWanted) return true;
  return record ? member.name in record.volumes || isCounted(record, member.name) : mayHoldData(member);
}

function renderClaim(set: MemberSet, member: string): Claim {
  const user = set.spec.template.spec.securityContext?.runAsUser;
  const annotations = {
    [ANNOTATION.template]: digestOf(set.spec.volumeClaimTemplates),
    [ANNOTATION.dataDirectory]: dataDirectoryOf(set),
    ...(user !== undefined && { [ANNOTATION.user]: String(user) }),
  };
  return {
    apiVersion: claims.apiVersion,
    kind: claims.kind,
    metadata: { ...retainedMetadata(set, claimName(member), { [LABEL.member]: member }), annotations },
    spec: { accessModes: ['ReadWriteOnce'], ...set.spec.volumeClaimTemplates[0]?.spec },
  };
}

/** A claim that was never bound holds no data, and cannot be edited. A corrected template has to replace it. */
function isSuperseded(set: MemberSet, { metadata, spec, status }: Claim): boolean {
  const template = metadata.annotations?.[ANNOTATION.template];
  if (spec.volumeName !== undefined || status?.phase !== 'Pending' || template === undefined) return false;
  return template !== digestOf(set.spec.volumeClaimTemplates);
}

function planClaim(set: MemberSet, claim: Claim): Effect[] {
  if (isSuperseded(set, claim)) return [{ verb: 'delete', kind: claims, object: claim }];
  if (claim.metadata.annotations?.[ANNOTATION.retired] !== undefined) return [markRetired(claim, null)];
  const storage = set.spec.volumeClaimTemplates[0]?.spec.resources?.requests?.storage;
  const isTooSmall =
    storage !== undefined && amountOf(claim.spec.resources?.requests?.storage ?? 0) < amountOf(storage);
  if (!isTooSmall || claim.status?.phase !== 'Bound') return [];
  return [{ verb: 'patch', kind: claims, object: claim, patch: { spec: { resources: { requests: { storage } } } } }];
}

function markRetired(claim: Claim, value: 'true' | null): Effect {
  return {
    verb: 'patch',
    kind: claims,
    object: claim,
    patch: { metadata: { annotations: { [ANNOTATION.retired]: value } } },
  };
}

function planPresence(snapshot: Snapshot, member: MemberView, agentImage: string): Effect[] {
  const { set, keyring } = snapshot;
  const { name, pod, claim } = member;
  if (!claim) return member.isWanted ? [create(claims, renderClaim(set, name))] : [];
  // The kubelet never restarts a pod that it has given up on, after a node shutdown or under pressure.
  const hasEnded = pod?.status?.phase === 'Failed' || pod?.status?.phase === 'Succeeded';
  if (pod && hasEnded && !pod.metadata.deletionTimestamp) return [{ verb: 'delete', kind: pods, object: pod }];
  if (claim.metadata.deletionTimestamp) return [];
  if (pod || member.strayPod || !keyring) return planClaim(set, claim);
  return [create(pods, renderPod({ set, member: name, claim, inputs: inputsFor(snapshot, member), agentImage }))];
}

function planAbsence({ record }: Snapshot, { name, pod, claim }: MemberView): Effect[] {
  if (record && claim && claim.metadata.annotations?.[ANNOTATION.retired] === undefined) {
    const events = [normal('MemberRemoved', `${name} has left the set. Its claim is kept, and marked as retired.`)];
    return [{ ...markRetired(claim, 'true'), events }];
  }
  return record && pod && !pod.metadata.deletionTimestamp ? [{ verb: 'evict', kind: pods, object: pod }] : [];
}

/** A claim and a pod for every member that is needed. No claim that was ever bound is deleted. */
export function planMembership(snapshot: Snapshot, agentImage: string): Effect[] {
  return snapshot.members.flatMap((member) =>
    isNeeded(snapshot, member) ? planPresence(snapshot, member, agentImage) : planAbsence(snapshot, member),
  );
}
