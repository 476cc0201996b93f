import { isUnderWay } from '../api/bootstrap.ts';
import type { Traits } from '../api/drivers.ts';
import { traitsOf } from '../api/drivers.ts';
import type { MemberSet, Pausable } from '../api/member-set.ts';
import { ANNOTATION, memberName } from '../api/names.ts';
import type { Durability, Strategy } from '../api/replication.ts';
import {
  DEFAULT_DETECTION_SECONDS,
  DEFAULT_REPLICAS,
  defaultDurability,
  replicas as declaredSize,
} from '../api/replication.ts';
import { DEFAULT_DRAIN_SECONDS, DEFAULT_SURGE } from '../api/tiers.ts';
import { engineAmong } from './engine-container.ts';

/** The spec, with its defaults applied and what a pause holds back left out. */
export interface Policy {
  traits: Traits;
  accepted: Pausable;
  size: number;
  /** The members that it asks for, in order. Where it is stateless, those that status lists and that are not going. */
  wanted: string[];
  port: number | undefined;
  durability: Durability | undefined;
  failsOver: boolean;
  detectionMs: number;
  strategy: Strategy;
  maxSurge: number;
  maxUnavailable: number;
  minReadyMs: number;
  drainDeadlineMs: number;
  isPaused: boolean;
  isStopped: boolean;
}

export function pausableOf({ metadata, spec }: MemberSet): Pausable {
  const { retire, parameters, durability, stopped } = spec;
  const insisted =
    metadata.ownerReferences && declaredSize.safeParse(Number(metadata.annotations?.[ANNOTATION.replicas])).data;
  return { replicas: insisted ?? spec.replicas, retire, parameters, durability, stopped };
}

export function wantedMembers(set: string, { replicas = DEFAULT_REPLICAS, retire = [] }: Pausable): string[] {
  const names = Array.from({ length: replicas + retire.length }, (_, ordinal) => memberName(set, ordinal));
  return names.filter((name) => !retire.includes(name)).slice(0, replicas);
}

function budgetsOf({ spec }: MemberSet, size: number): Pick<Policy, 'maxSurge' | 'maxUnavailable'> {
  const count = (amount: number | string): number =>
    typeof amount === 'number' ? amount : (parseInt(amount, 10) * size) / 100;
  const maxSurge = Math.ceil(count(spec.update?.maxSurge ?? DEFAULT_SURGE));
  return { maxSurge, maxUnavailable: Math.floor(count(spec.update?.maxUnavailable ?? 0)) || Number(maxSurge === 0) };
}

function pooledMembers({ status }: MemberSet): string[] {
  const going = new Set(status?.departures?.map(({ member }) => member));
  return status?.pool?.members.filter((name) => !going.has(name)) ?? [];
}

function derive(set: MemberSet): Policy {
  const { metadata, spec, status } = set;
  const traits = traitsOf(spec);
  const isPaused = spec.paused === true;
  const accepted = (isPaused ? status?.accepted : undefined) ?? pausableOf(set);
  const size = accepted.replicas ?? DEFAULT_REPLICAS;
  const asked = traits.isStateless ? pooledMembers(set) : wantedMembers(metadata.name, accepted);
  // A smaller size waits for the end of an adoption, whose old pods count on each of these.
  const adopted = isUnderWay(status?.adoption) ? status.adoption.members.map(({ name }) => name) : undefined;
  const wanted = adopted ? [...new Set([...adopted, ...asked])] : asked;
  const engine = engineAmong(spec.template.spec.containers);
  return {
    traits,
    accepted,
    size,
    wanted,
    port: spec.port ?? traits.port ?? engine?.ports?.[0]?.containerPort,
    durability: accepted.durability ?? defaultDurability(wanted.length, traits.durabilities),
    failsOver: spec.failover?.mode !== 'Manual',
    detectionMs: (spec.failover?.detectionSeconds ?? DEFAULT_DETECTION_SECONDS) * 1000,
    strategy: spec.update?.strategy ?? 'Serial',
    ...budgetsOf(set, size),
    minReadyMs: (spec.update?.minReadySeconds ?? 0) * 1000,
    drainDeadlineMs: (spec.update?.drainDeadlineSeconds ?? DEFAULT_DRAIN_SECONDS) * 1000,
    isPaused,
    isStopped: accepted.stopped === true,
  };
}

const policies = new WeakMap<MemberSet, Policy>();

export function policyOf(set: MemberSet): Policy {
  const policy = policies.get(set) ?? derive(set);
  policies.set(set, policy);
  return policy;
}
