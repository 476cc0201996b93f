import { LABEL } from '../api/names.ts';
import type { Clock } from '../base/clock.ts';
import { isSameJson } from '../base/json.ts';
import type { Logger } from '../base/logger.ts';
import type { Applier } from '../control/applier.ts';
import type { Caches } from '../control/caches.ts';
import { labelledKey } from '../control/caches.ts';
import { fieldOf } from '../control/secrets.ts';
import { Spares } from '../control/spares.ts';
import type { KubeObject } from '../kube/objects.ts';
import { keyOf } from '../kube/objects.ts';
import type { QueueMeter } from '../kube/queue.ts';
import { WorkQueue } from '../kube/queue.ts';
import { observeCluster } from './observe.ts';
import { planCluster } from './plan.ts';

export interface ClusterControllerOptions {
  caches: Caches;
  applier: Applier;
  newPassword: () => string;
  /** The operator's own. */
  namespace: string;
  clock: Clock;
  log: Logger;
  meter?: QueueMeter;
}

/** Turns each Cluster into MemberSets and a Secret, and their status into its own. It touches no pod. */
export class ClusterController {
  readonly #options: ClusterControllerOptions;
  readonly #queue: WorkQueue;
  readonly #spares: Spares;
  readonly #refusals = new Map<string, string[]>();

  constructor(options: ClusterControllerOptions) {
    const { caches, clock, log, meter } = options;
    this.#options = options;
    this.#spares = new Spares(caches.secrets, clock, (secret) => fieldOf(secret, 'password') !== undefined);
    const reconcile = (key: string): Promise<undefined> => this.#reconcile(key);
    this.#queue = new WorkQueue({
      name: 'clusters',
      clock,
      log,
      meter,
      concurrency: 8,
      maxBackoffMs: 10_000,
      reconcile,
    });

    caches.clusters.onChange((before, after) => {
      const cluster = after ?? before;
      if (cluster) this.#queue.add(keyOf(cluster));
    });
    caches.operations.onChange((before, after) => {
      const { metadata, spec } = after ?? before ?? {};
      if (before?.status?.phase !== after?.status?.phase)
        this.#queue.add(`${metadata?.namespace}/${spec?.target.name}`);
    });
    caches.engines.onChange(() => {
      for (const cluster of caches.clusters.all()) this.#queue.add(keyOf(cluster));
    });
    caches.watchedSecrets.onChange((before, after) => {
      const { name, namespace } = (after ?? before)?.metadata ?? {};
      for (const cluster of caches.clusters.all())
        if (cluster.metadata.namespace === namespace && cluster.spec.credentials?.secretName === name)
          this.#queue.add(keyOf(cluster));
    });
    const { memberSets, secrets, claims, services, networkPolicies, serviceAccounts } = caches;
    for (const cache of [memberSets, secrets, claims, services, networkPolicies, serviceAccounts]) {
      cache.onChange((before: KubeObject | undefined, after: KubeObject | undefined) => {
        for (const object of [before, after]) {
          const key = object && labelledKey(object, LABEL.cluster);
          if (key !== undefined) this.#queue.add(key);
        }
      });
    }
  }

  resume(): void {
    this.#queue.resume();
  }

  pause(): void {
    this.#queue.pause();
  }

  async #reconcile(key: string): Promise<undefined> {
    const { caches, applier, newPassword, namespace, clock } = this.#options;
    const cluster = caches.clusters.get(key);
    const earlierRefusals = this.#refusals.get(key) ?? [];
    this.#refusals.delete(key);
    if (!cluster) return;
    const effects = planCluster({
      ...observeCluster(cluster, caches),
      spareSecret: (name) => this.#spares.get(cluster.metadata.namespace, name),
      refusals: earlierRefusals,
      newPassword,
      operatorNamespace: namespace,
      date: clock.date(),
    });
    const { refusals, error } = await applier.apply(cluster, effects);
    if (refusals.length > 0) this.#refusals.set(key, refusals);
    if (!isSameJson(earlierRefusals, refusals)) this.#queue.add(key);
    if (error) throw error;
  }
}
