import { clusters } from '../api/cluster.ts';
import { memberSets } from '../api/member-set.ts';
import type { Operation } from '../api/operation.ts';
import { hasEnded, operations } from '../api/operation.ts';
import { rbdMirrors } from '../api/rbd-mirror.ts';
import type { Effect } from '../control/effects.ts';
import { rootOf } from '../control/operations.ts';
import type { TimerStarts } from '../control/timers.ts';
import { Timers } from '../control/timers.ts';
import type { Kind } from '../kube/kinds.ts';
import type { KubeObject, Ref } from '../kube/objects.ts';
import { keyOf } from '../kube/objects.ts';
import { WorkQueue } from '../kube/queue.ts';
import type { OverseerOptions } from '../members/overseer.ts';
import { Failure } from './failure.ts';
import { planOperation } from './plan.ts';
import { openOn, queueOf } from './queue.ts';
import { observeTarget } from './target.ts';

/** What one pass leaves for the next. None of it is progress. */
interface Memory {
  timers?: TimerStarts;
  refusals: string[];
}

interface Pass {
  effects: Effect[];
  timers: Timers;
  /** Users look for Events on the object that they made. */
  subject: KubeObject;
}

const beginsOrEnds = (before: Operation, after: Operation): boolean =>
  hasEnded(after) !== hasEnded(before) || (after.status?.work !== undefined && before.status?.work === undefined);

/** Writes the status of Operations, and the edits that they ask for. It touches no pod. */
export class OperationController {
  readonly #options: OverseerOptions;
  readonly #queue: WorkQueue;
  readonly #memories = new Map<string, Memory>();

  constructor(options: OverseerOptions) {
    const { caches, clock, log, meter } = options;
    this.#options = options;
    const reconcile = (key: string): Promise<{ againInMs?: number }> => this.#reconcile(key);
    this.#queue = new WorkQueue({
      name: 'operations',
      clock,
      log,
      meter,
      concurrency: 8,
      maxBackoffMs: 5000,
      reconcile,
    });

    const enqueue = (open: Operation[]): void => open.forEach((operation) => this.#queue.add(keyOf(operation)));
    caches.operations.onChange((before, after) => {
      const operation = after ?? before;
      if (operation && !after) this.#memories.delete(keyOf(operation));
      if (operation) enqueue([operation, ...queueOf(operation, caches)]);
    });
    for (const cache of [caches.clusters, caches.mirrors]) {
      cache.onChange((before: KubeObject | undefined, after: KubeObject | undefined) => {
        const owner = after ?? before;
        if (owner) enqueue(openOn(owner.kind, owner.metadata, caches));
      });
    }
    options.memberSets.onChange((key) => {
      const [namespace, name = ''] = key.split('/');
      enqueue(openOn(memberSets.kind, { namespace, name }, caches));
    });
  }

  resume(): void {
    this.#memories.clear();
    this.#queue.resume();
  }

  pause(): void {
    this.#queue.pause();
  }

  async #reconcile(key: string): Promise<{ againInMs?: number }> {
    const { caches, applier } = this.#options;
    const operation = caches.operations.get(key);
    if (!operation) return {};
    const memory = this.#memories.get(key) ?? { refusals: [] };
    let pass = this.#plan(operation, memory);
    // Watches of two kinds keep no order, and a verdict has to see the last write to the target.
    const writes = pass.effects.filter(({ kind }) => kind === operations);
    if (writes.some(({ object }) => beginsOrEnds(operation, object as Operation))) {
      await this.#readTargetAfresh(operation);
      pass = this.#plan(operation, memory);
    }
    const { refusals, error } = await applier.apply(pass.subject, pass.effects);
    if (hasEnded(operation)) this.#memories.delete(key);
    else this.#memories.set(key, { timers: pass.timers.starts, refusals });
    if (error) throw error;
    return { againInMs: pass.timers.nextInMs };
  }

  #plan(operation: Operation, { timers: starts, refusals }: Memory): Pass {
    const { caches, newPassword, clock } = this.#options;
    const timers = new Timers(starts, clock.now());
    const target = observeTarget(operation, caches, (set) => this.#options.memberSets.observe(set));
    const queue = queueOf(operation, caches);
    const effects = planOperation({ operation, target, queue, refusals, newPassword, date: clock.date() }, timers);
    return { effects, timers, subject: target instanceof Failure ? operation : rootOf(target.object) };
  }

  async #readTargetAfresh({ metadata, spec: { target } }: Operation): Promise<void> {
    const { caches, client } = this.#options;
    const kind: Kind = { Cluster: clusters, MemberSet: memberSets, RbdMirror: rbdMirrors }[target.kind ?? 'Cluster'];
    const ref: Ref = { namespace: metadata.namespace, name: target.name };
    const current = await client.get(kind, ref);
    if (current) caches.remember(kind, current);
  }
}
