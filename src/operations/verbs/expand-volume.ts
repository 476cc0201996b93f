import type { MemberSet } from '../../api/member-set.ts';
import type { VerbFields } from '../../api/operation.ts';
import { amountOf } from '../../api/quantity.ts';
import type { FieldChange } from '../../api/work.ts';
import { listOf } from '../../base/wording.ts';
import type { Claim } from '../../kube/objects.ts';
import { capacityOf, growthErrorOf, requestOf, volumeOf } from '../../members/claims.ts';
import type { MemberView, Snapshot } from '../../members/snapshot.ts';
import { partNamed, setsNamed } from '../choices.ts';
import { Failure } from '../failure.ts';
import { done, pending, running } from '../progress.ts';
import { describe, isCluster } from '../target.ts';
import type { Editable } from './editing.ts';
import { below, editing } from './editing.ts';

type Size = VerbFields['expandVolume']['size'];

const templatesOf = (set: MemberSet): NonNullable<MemberSet['spec']['volumeClaimTemplates']> =>
  set.spec.volumeClaimTemplates ?? [];

const claimOf = ({ claim, claims }: MemberView, volume: string | undefined): Claim | undefined =>
  volume === undefined ? claim : claims.find((one) => volumeOf(one) === volume);

const claimsOf = (sets: Snapshot[], volume: string | undefined): Claim[] =>
  sets.flatMap(({ members }) => members.flatMap((one) => (one.isWanted ? (claimOf(one, volume) ?? []) : [])));

/** A request that the storage refused can still be lowered. */
const floorOf = (claim: Claim): Size => (growthErrorOf(claim) === undefined ? requestOf(claim) : capacityOf(claim));

function checkVolume(target: Editable, volume: string | undefined): void {
  const { object } = target;
  const names = isCluster(object) ? ['data'] : templatesOf(object).map(({ metadata }) => metadata.name);
  if (names.length === 0) throw new Failure('UnknownVolume', `expandVolume: ${describe(target)} has no volumes.`);
  if (volume === undefined || names.includes(volume)) return;
  const fault = `${describe(target)} has no volume "${volume}". Write ${listOf(names, 'or')}.`;
  throw new Failure('UnknownVolume', `expandVolume.volume: ${fault}`);
}

function changeTemplate(set: MemberSet, volume: string | undefined, storage: Size): FieldChange {
  const value = templatesOf(set).map((template, index) => {
    if (volume === undefined ? index > 0 : template.metadata.name !== volume) return template;
    const { resources } = template.spec;
    return { ...template, spec: { ...template.spec, resources: { ...resources, requests: { storage } } } };
  });
  return { path: ['volumeClaimTemplates'], value };
}

export const expandVolume = editing<VerbFields['expandVolume']>({
  runsWhilePaused: true,

  propose({ component, volume, size }, target) {
    const { object } = target;
    const part = partNamed(target, 'expandVolume.component', component);
    checkVolume(target, volume);
    const floors = claimsOf(setsNamed(target, [part.setName]), volume).map(floorOf);
    const largest = floors.toSorted((a, b) => amountOf(a) - amountOf(b)).at(-1) ?? 0;
    if (amountOf(size) < amountOf(largest)) {
      const fault = `${size} is less than the ${largest} that a claim holds or is growing to, and a volume cannot shrink`;
      throw new Failure('VolumeWouldShrink', `expandVolume.size: ${fault}. Write ${largest} or more.`);
    }
    const path = below(part.component, 'storage', 'size');
    return {
      sets: [part.setName],
      changes: [isCluster(object) ? { path, value: size } : changeTemplate(object, volume, size)],
    };
  },

  standingOf({ set }, member, { operation }) {
    const volume = operation.spec.expandVolume?.volume;
    const template = templatesOf(set).find(({ metadata }) => metadata.name === (volume ?? metadata.name));
    const size = amountOf(template?.spec.resources?.requests?.storage ?? 0);
    const claim = claimOf(member, volume);
    const capacity = claim?.status?.capacity?.storage ?? 0;
    if (!member.isWanted) return done(member, 'is leaving');
    if (amountOf(capacity) >= size) return done(member, `holds ${capacity}`);
    if (!claim || amountOf(requestOf(claim)) < size) return pending(member);
    const error = growthErrorOf(claim);
    if (error !== undefined) return { ...running(member, `cannot grow: ${error}`), isTrouble: true };
    return running(member, `waiting for the storage to provide ${requestOf(claim)}`);
  },

  isInDoubt: (members) => members.some(({ phase }) => phase === 'Pending'),

  objectionToUndo({ operation, target, work }) {
    const { volume, size = 0 } = operation.spec.expandVolume ?? {};
    const asked = claimsOf(setsNamed(target, work.sets), volume).map((claim) => amountOf(requestOf(claim)));
    return Math.max(...asked) >= amountOf(size) ? 'a claim has already asked the storage for it' : undefined;
  },
});
