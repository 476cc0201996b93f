/** Which claim becomes which member, from what the API says. */
import type { Adopt, Adoptee } from '../api/bootstrap.ts';
import { LABEL } from '../api/names.ts';
import { amountOf } from '../api/quantity.ts';
import { listOf } from '../base/wording.ts';
import { selects } from '../kube/label-selector.ts';
import type { Claim, Pod, StatefulSet } from '../kube/objects.ts';
import { isControlledBy } from '../kube/objects.ts';
import { requestOf } from '../members/claims.ts';
import { hasPodEnded } from '../members/facts.ts';
import type { Snapshot } from '../members/snapshot.ts';
import type { Premises } from './premises.ts';
import { named } from './premises.ts';

export interface Inventory {
  members: Adoptee[];
  pods: Pod[];
  claims: Claim[];
  obstacles: string[];
  notes: string[];
}

const refused = (...obstacles: string[]): Inventory => ({ members: [], pods: [], claims: [], obstacles, notes: [] });

export const mountsOf = ({ spec }: Pod): { name: string; volume: string }[] =>
  (spec.volumes ?? []).flatMap(({ name, persistentVolumeClaim: claim }) =>
    claim ? { name: claim.claimName, volume: name } : [],
  );

export const identityOf = ({ metadata, status }: Pod): Adoptee['pod'] => ({
  name: metadata.name,
  uid: metadata.uid ?? '',
  address: status?.podIP ?? '',
});

function userOf({ spec }: Pod): number | undefined {
  return (spec.containers[0]?.securityContext?.runAsUser ?? spec.securityContext?.runAsUser) || undefined;
}

const volumesOf = ({ set }: Snapshot): string[] =>
  set.spec.volumeClaimTemplates?.map(({ metadata }) => metadata.name) ?? [];

/** A single claim fits whatever its name. */
function pairedClaims(pod: Pod, volumes: string[]): Adoptee['claims'] | undefined {
  const mounts = mountsOf(pod);
  if (mounts.length !== volumes.length) return undefined;
  const paired = volumes.flatMap((volume) => {
    const mount = mounts.find((one) => one.volume === volume || volumes.length === 1);
    return mount ? { name: mount.name, volume } : [];
  });
  return paired.length === volumes.length ? paired : undefined;
}

function ofStatefulSet(snapshot: Snapshot, statefulSet: StatefulSet, { pods, claims }: Premises): Inventory {
  const { metadata, spec } = statefulSet;
  const volumes = volumesOf(snapshot);
  if (spec.replicas === 0 || metadata.deletionTimestamp)
    return refused(`StatefulSet ${metadata.name} does not run. Start it, or name its claims in claimSelector.`);
  const inventory = refused();
  for (let index = 0; index < Math.min(spec.replicas, snapshot.policy.size + 1); index++) {
    const name = `${metadata.name}-${(spec.ordinals?.start ?? 0) + index}`;
    const pod = named(pods, name);
    if (
      !pod?.status?.podIP ||
      pod.status.phase !== 'Running' ||
      pod.metadata.deletionTimestamp ||
      !isControlledBy(pod, statefulSet)
    )
      return refused(`Pod ${name} does not run. Wait for it, or scale it away.`);
    const paired = pairedClaims(pod, volumes);
    if (!paired) {
      const has = listOf(mountsOf(pod).map(({ volume }) => volume)) || 'none';
      return refused(
        `The layout of pod ${name} is unknown: the claims that it mounts are ${has}, and those of a member ${listOf(volumes)}.`,
      );
    }
    inventory.members.push({
      name: snapshot.policy.wanted[index] ?? '',
      claims: paired,
      pod: identityOf(pod),
      user: userOf(pod),
    });
    inventory.pods.push(pod);
    inventory.claims.push(...paired.flatMap((claim) => named(claims, claim.name) ?? []));
  }
  if (spec.replicas > snapshot.policy.size)
    return refused(
      `StatefulSet ${metadata.name} has ${spec.replicas} pods, and the spec asks for ${snapshot.policy.size}. Raise replicas.`,
    );
  const exclusive = inventory.claims.find((claim) => claim.spec.accessModes?.includes('ReadWriteOncePod'));
  if (exclusive && snapshot.policy.traits.adoption === 'scouted')
    return refused(
      `Claim ${exclusive.metadata.name} is ReadWriteOncePod, so it cannot be read while it is in use. Stop the pods, and use claimSelector.`,
    );
  return inventory;
}

function ofSelector(snapshot: Snapshot, selector: NonNullable<Adopt['claimSelector']>, premises: Premises): Inventory {
  const { wanted } = snapshot.policy;
  const [volume = '', ...more] = volumesOf(snapshot);
  const claims = premises.claims
    .filter(({ metadata }) => selects(selector, metadata.labels))
    .toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name, 'en', { numeric: true }));
  const names = claims.map(({ metadata }) => metadata.name);
  if (more.length > 0)
    return refused('claimSelector gives each member one claim, and this set has several templates. Use statefulSet.');
  if (claims.length === 0) return refused('claimSelector selects no claim in this namespace. Correct it.');
  if (claims.length > wanted.length)
    return refused(
      `claimSelector selects ${claims.length} claims, and the spec asks for ${wanted.length} members. Narrow it, or raise replicas.`,
    );
  const unbound = claims.find(({ status }) => status?.phase !== 'Bound');
  if (unbound) return refused(`Claim ${unbound.metadata.name} has no volume. Leave it out of claimSelector.`);
  const members = names.map((name, index) => ({ name: wanted[index] ?? '', claims: [{ name, volume }] }));
  return { members, pods: [], claims, obstacles: [], notes: [] };
}

function claimObstacles({ claims, pods: own }: Inventory, { pods }: Premises): string[] {
  return claims.flatMap(({ metadata: { name, labels, deletionTimestamp } }) => {
    const users = pods.filter(
      (pod) =>
        !hasPodEnded(pod) && !pod.metadata.labels?.[LABEL.scout] && mountsOf(pod).some((mount) => mount.name === name),
    );
    const [stranger] = users.filter((pod) => !own.includes(pod)).concat(users.slice(1));
    if (deletionTimestamp) return `Claim ${name} is being deleted. Copy its data out.`;
    if (labels?.[LABEL.memberSet])
      return `Claim ${name} belongs to the MemberSet ${labels[LABEL.memberSet]}. Leave it out.`;
    return stranger
      ? `Pod ${stranger.metadata.name} still uses claim ${name}. Stop it, and whatever would start it again.`
      : [];
  });
}

function growthNotes({ set }: Snapshot, { claims }: Inventory): string[] {
  const [template, ...more] = set.spec.volumeClaimTemplates ?? [];
  const size = template?.spec.resources?.requests?.storage ?? 0;
  const smaller = claims
    .filter((claim) => amountOf(requestOf(claim)) < amountOf(size))
    .map(({ metadata }) => metadata.name);
  return smaller.length > 0 && more.length === 0
    ? [`The spec asks for ${size}, so Baton grows ${listOf(smaller)}.`]
    : [];
}

/** Some charts remove a member from its group whenever its pod stops. */
function hookObstacles({ policy }: Snapshot, { pods }: Inventory): string[] {
  const hooked = pods.find(({ spec }) =>
    spec.containers.some(({ lifecycle }) => lifecycle?.preStop && !lifecycle.preStop.sleep),
  );
  const mayLeave = hooked && !policy.traits.isElectedByBaton && policy.traits.actions.includes('memberList');
  return mayLeave
    ? [
        `Pod ${hooked.metadata.name} has a preStop hook, which may take it out of the group. Remove that from the StatefulSet.`,
      ]
    : [];
}

export function takeInventory(
  snapshot: Snapshot,
  { statefulSet: name, claimSelector }: Adopt,
  premises: Premises,
): Inventory {
  const { statefulSet } = premises;
  if (!claimSelector && !statefulSet)
    return refused(`There is no StatefulSet ${name} in this namespace. Correct bootstrap.adopt.statefulSet.`);
  const found = statefulSet
    ? ofStatefulSet(snapshot, statefulSet, premises)
    : ofSelector(snapshot, claimSelector ?? {}, premises);
  const obstacles = claimObstacles(found, premises);
  return obstacles.length > 0
    ? refused(...obstacles)
    : {
        ...found,
        obstacles: [...found.obstacles, ...hookObstacles(snapshot, found)],
        notes: growthNotes(snapshot, found),
      };
}
