import type { MemberSet } from '../api/member-set.ts';
import { keyringName, LABEL, memberName, membersServiceName, readServiceName } from '../api/names.ts';
import type { LeaderRecord } from '../api/record.ts';
import type { Durability } from '../api/replication.ts';
import { DEFAULT_DETECTION_SECONDS, DEFAULT_REPLICAS, defaultDurability } from '../api/replication.ts';
import type { Caches } from '../control/caches.ts';
import type { Claim, DisruptionBudget, Pod, Secret, Service } from '../kube/objects.ts';
import { isControlledBy, keyOf } from '../kube/objects.ts';
import type { Observation } from '../protocol/messages.ts';
import { revisionOf } from './revision.ts';

/** `silent` may be the network's fault, while `absent` is certain: there is no agent at the pod's address. */
export type Contact = 'heard' | 'dialling' | 'silent' | 'absent';

export interface Hearing {
  contact: Contact;
  /** Set only while the agent is heard. */
  observation?: Observation;
}

export const UNHEARD: Hearing = { contact: 'absent' };

export interface MemberView extends Hearing {
  name: string;
  /** Whether the spec asks for it. */
  isWanted: boolean;
  pod?: Pod;
  /** A pod of that name which this set does not own, such as one of a deleted namesake. */
  strayPod?: Pod;
  claim?: Claim;
}

/** The spec, with its defaults applied. */
export interface Policy {
  replicas: number;
  durability: Durability;
  failsOver: boolean;
  detectionMs: number;
}

/** All that one pass knows about one MemberSet. */
export interface Snapshot {
  set: MemberSet;
  record: LeaderRecord | undefined;
  policy: Policy;
  updateRevision: string;
  /** Those that are wanted, in order, and then any that only the record, a pod or a claim knows of. */
  members: MemberView[];
  services: { leader?: Service; read?: Service; members?: Service };
  budget: DisruptionBudget | undefined;
  keyring: Secret | undefined;
  credentials: Secret | undefined;
  date: Date;
}

export function policyOf({ spec }: MemberSet): Policy {
  const replicas = spec.replicas ?? DEFAULT_REPLICAS;
  return {
    replicas,
    durability: spec.durability ?? defaultDurability(replicas),
    failsOver: spec.failover?.mode !== 'Manual',
    detectionMs: (spec.failover?.detectionSeconds ?? DEFAULT_DETECTION_SECONDS) * 1000,
  };
}

const wantedBySpec = new WeakMap<object, string[]>();

function wantedMembers(spec: object, set: string, replicas: number): string[] {
  const names = wantedBySpec.get(spec) ?? Array.from({ length: replicas }, (_, ordinal) => memberName(set, ordinal));
  wantedBySpec.set(spec, names);
  return names;
}

export function observe(set: MemberSet, caches: Caches, hear: (pod: Pod) => Hearing, date: Date): Snapshot {
  const { name, namespace } = set.metadata;
  const key = (objectName: string): string => `${namespace}/${objectName}`;
  const policy = policyOf(set);
  const record = set.status?.record;
  const ownPods = caches.pods.indexed(keyOf(set)).filter((pod) => isControlledBy(pod, set));
  const claims = caches.claims.indexed(keyOf(set));

  const wanted = wantedMembers(set.spec, name, policy.replicas);
  const others = (record?.members ?? [])
    .concat(Object.keys(record?.volumes ?? {}))
    .concat(ownPods.map((pod) => pod.metadata.name))
    .concat(claims.map((claim) => claim.metadata.labels?.[LABEL.member] ?? ''))
    .filter((member) => member !== '' && !wanted.includes(member));
  const members = wanted.concat([...new Set(others)].sort()).map((member): MemberView => {
    const claim = claims.find(({ metadata }) => metadata.labels?.[LABEL.member] === member);
    const pod = ownPods.find(({ metadata }) => metadata.name === member);
    const strayPod = pod ? undefined : caches.pods.get(key(member));
    const { contact, observation } = pod ? hear(pod) : UNHEARD;
    return { name: member, isWanted: wanted.includes(member), claim, pod, strayPod, contact, observation };
  });

  return {
    set,
    record,
    policy,
    updateRevision: revisionOf(set.spec),
    members,
    services: {
      leader: caches.services.get(key(name)),
      read: caches.services.get(key(readServiceName(name))),
      members: caches.services.get(key(membersServiceName(name))),
    },
    budget: caches.budgets.get(key(name)),
    keyring: caches.secrets.get(key(keyringName(name))),
    credentials: set.spec.credentials && caches.secrets.get(key(set.spec.credentials.secretName)),
    date,
  };
}
