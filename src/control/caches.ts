import type { Backup } from '../api/backup.ts';
import { backups } from '../api/backup.ts';
import type { Cluster } from '../api/cluster.ts';
import { clusters } from '../api/cluster.ts';
import type { Engine } from '../api/engine.ts';
import { engines } from '../api/engine.ts';
import type { MemberSet } from '../api/member-set.ts';
import { memberSets } from '../api/member-set.ts';
import { LABEL, MANAGER } from '../api/names.ts';
import type { Operation } from '../api/operation.ts';
import { operations } from '../api/operation.ts';
import type { RbdMirror } from '../api/rbd-mirror.ts';
import { rbdMirrors } from '../api/rbd-mirror.ts';
import type { Clock } from '../base/clock.ts';
import type { Logger } from '../base/logger.ts';
import type { Random } from '../base/random.ts';
import { Cache } from '../kube/cache.ts';
import type { Client } from '../kube/client.ts';
import type { Kind } from '../kube/kinds.ts';
import { claims, disruptionBudgets, networkPolicies, pods, secrets, serviceAccounts, services } from '../kube/kinds.ts';
import type { Claim, DisruptionBudget, KubeObject, NetworkPolicy, Pod, Secret, Service } from '../kube/objects.ts';
import { keyOf } from '../kube/objects.ts';
import { indexOfOpen, targetKey } from './operations.ts';

/** The key of the object that a label names. */
export function labelledKey({ metadata }: KubeObject, label: string): string | undefined {
  const name = metadata.labels?.[label];
  return name === undefined ? undefined : `${metadata.namespace}/${name}`;
}

/** Under its Cluster. A set that has none is found under the set that it depends on. */
export function indexOfSet(set: MemberSet): string | undefined {
  const { metadata, spec } = set;
  return labelledKey(set, LABEL.cluster) ?? (spec.dependsOn && `${metadata.namespace}/${spec.dependsOn}/dependents`);
}

export const dependentsKeysOf = (set: MemberSet): string[] =>
  [labelledKey(set, LABEL.cluster), `${keyOf(set)}/dependents`].filter((key) => key !== undefined);

/** Baton never writes a whole pod back, and pods are most of what it would hold. */
function trimPod(pod: Pod): Pod {
  const containers = pod.spec.containers.map(({ name, resources }) => ({ name, resources }));
  return { ...pod, spec: { containers, nodeName: pod.spec.nodeName } };
}

/** Baton's own resources, and those of Kubernetes that carry its label, in one namespace or in all. */
export class Caches {
  readonly clusters: Cache<Cluster>;
  readonly engines: Cache<Engine>;
  readonly memberSets: Cache<MemberSet>;
  readonly operations: Cache<Operation>;
  readonly backups: Cache<Backup>;
  readonly mirrors: Cache<RbdMirror>;
  readonly pods: Cache<Pod>;
  readonly claims: Cache<Claim>;
  readonly services: Cache<Service>;
  readonly secrets: Cache<Secret>;
  /** Users' own, which they have labelled for Baton to read. */
  readonly watchedSecrets: Cache<Secret>;
  readonly budgets: Cache<DisruptionBudget>;
  readonly networkPolicies: Cache<NetworkPolicy>;
  readonly serviceAccounts: Cache<KubeObject>;
  readonly #byKind = new Map<Kind, Cache<KubeObject>>();

  constructor(options: { client: Client; namespace: string | undefined; clock: Clock; random: Random; log: Logger }) {
    const cache = <T extends KubeObject>(
      kind: Kind<T>,
      more: Partial<ConstructorParameters<typeof Cache<T>>[0]>,
    ): Cache<T> => {
      const made = new Cache<T>({ ...options, kind, ...more });
      this.#byKind.set(kind, made as unknown as Cache<KubeObject>);
      return made;
    };
    const managed = { labelSelector: `${LABEL.managedBy}=${MANAGER}` };
    const bySet = { ...managed, indexBy: (object: KubeObject) => labelledKey(object, LABEL.memberSet) };
    this.clusters = cache(clusters, {});
    this.engines = cache(engines, { namespace: undefined });
    this.memberSets = cache(memberSets, { indexBy: indexOfSet });
    this.operations = cache(operations, { indexBy: indexOfOpen });
    this.backups = cache(backups, { indexBy: targetKey });
    this.mirrors = cache(rbdMirrors, {});
    this.pods = cache(pods, { ...bySet, project: trimPod });
    this.claims = cache(claims, bySet);
    this.services = cache(services, bySet);
    this.secrets = cache(secrets, bySet);
    this.watchedSecrets = new Cache({ ...options, kind: secrets, labelSelector: LABEL.watch });
    this.budgets = cache(disruptionBudgets, managed);
    this.networkPolicies = cache(networkPolicies, managed);
    this.serviceAccounts = cache(serviceAccounts, managed);
  }

  get synced(): Promise<unknown> {
    return Promise.all([...this.#byKind.values(), this.watchedSecrets].map((cache) => cache.synced));
  }

  run(signal: AbortSignal): Promise<unknown> {
    // Each gets a signal of its own, since Node takes more than ten listeners on one for a leak, and warns.
    const all = [...this.#byKind.values(), this.watchedSecrets];
    return Promise.all(all.map((cache) => cache.run(AbortSignal.any([signal]))));
  }

  remember(kind: Kind, object: KubeObject): void {
    this.#byKind.get(kind)?.remember(object);
  }
}

/** All that observing needs of the caches. The CLI fills these from lists instead. */
export type Sources = {
  [Name in keyof Caches as Caches[Name] extends { indexed: unknown } ? Name : never]: Caches[Name] extends Cache<
    infer T
  >
    ? Pick<Cache<T>, 'get' | 'all' | 'indexed'>
    : never;
};
