import { setImmediate } from 'node:timers/promises';
import { Counter, Histogram, Registry } from 'prom-client';
import type { Change } from '../../api/record.ts';
import type { Clock } from '../../base/clock.ts';
import { Exposition, metric } from '../../base/exposition.ts';
import type { Logger } from '../../base/logger.ts';
import { messageOf } from '../../base/logger.ts';
import type { Caches } from '../../control/caches.ts';
import { KIND_OF_CHANGE } from '../../control/leader-change.ts';
import { subjectsOf } from '../../control/subjects.ts';
import { keyOf } from '../../kube/objects.ts';
import type { QueueMeter } from '../../kube/queue.ts';
import type { Transport } from '../../kube/transport.ts';
import type { Timing } from '../../members/leadership/stopwatch.ts';
import { meterApiCalls } from './api-calls.ts';
import { Outcomes } from './outcomes.ts';
import { stateSamples } from './state.ts';

const active = metric('baton_operator_active', '1 while this replica holds the Lease and works, and otherwise 0.');
const queueDepth = metric('baton_operator_queue_depth', 'Objects that wait for a reconcile.');

/** After this long, heartbeats and failovers get a turn. */
const SLICE_MS = 4;

/** All of the operator's metrics. Only what is read from the caches names an object, so its series go when it does. */
export class Meter implements QueueMeter {
  readonly registry = new Registry();
  readonly counting: (transport: Transport) => Transport;
  readonly #clock: Clock;
  readonly #log: Logger;
  readonly #exposition = new Exposition();
  readonly #outcomes = new Outcomes(this.registry);
  readonly #scopes: { caches: Caches; isWorking: () => boolean }[] = [];
  readonly #depths = new Map<string, (() => number)[]>();
  readonly #reconciles = new Counter({
    name: 'baton_operator_reconciles_total',
    help: 'Reconciles. A conflict is a race that another writer won.',
    labelNames: ['queue', 'result'],
    registers: [this.registry],
  });
  readonly #reconcileDurations = new Histogram({
    name: 'baton_operator_reconcile_duration_seconds',
    help: 'How long reconciles took, with their writes.',
    labelNames: ['queue'],
    buckets: [0.001, 0.01, 0.05, 0.25, 1, 5, 15],
    registers: [this.registry],
  });
  readonly #leaderChangeDurations = new Histogram({
    name: 'baton_leader_change_duration_seconds',
    help: 'Where Baton elects: from its decision until the new leader had its followers and its Service.',
    labelNames: ['change'],
    buckets: [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120],
    registers: [this.registry],
  });

  constructor(clock: Clock, log: Logger) {
    this.#clock = clock;
    this.#log = log;
    this.counting = meterApiCalls(this.registry, clock);
    for (const change of Object.values(KIND_OF_CHANGE)) this.#leaderChangeDurations.zero({ change });
  }

  watch(queue: string, depth: () => number): void {
    this.#depths.set(queue, [...(this.#depths.get(queue) ?? []), depth]);
    for (const result of ['success', 'conflict', 'error']) this.#reconciles.inc({ queue, result }, 0);
  }

  ran(queue: string, result: string, ms: number): void {
    this.#reconciles.inc({ queue, result });
    this.#reconcileDurations.observe({ queue }, ms / 1000);
  }

  leaderChanged({ kind }: Change, { routed = 0, attached = 0 }: Timing): void {
    this.#leaderChangeDurations.observe({ change: KIND_OF_CHANGE[kind] }, Math.max(routed, attached) / 1000);
  }

  follow(caches: Caches, isWorking: () => boolean): void {
    this.#scopes.push({ caches, isWorking });
    this.#outcomes.follow(caches, isWorking);
  }

  /** One call at a time. */
  async page(): Promise<Buffer> {
    const exposition = this.#exposition.add([active(this.#scopes.some(({ isWorking }) => isWorking()))]);
    for (const [queue, depths] of this.#depths) {
      const waiting = depths.reduce((sum, depth) => sum + depth(), 0);
      exposition.add([queueDepth(waiting, { queue })]);
    }
    let sliceBeganAt = this.#clock.now();
    for (const { caches, isWorking } of this.#scopes) {
      // A standby that is cut off would go on reporting a fault that is over.
      const tellsState = isWorking();
      for (const subject of subjectsOf(caches.clusters.all(), caches.mirrors.all(), caches.memberSets.all())) {
        try {
          exposition.add(this.#outcomes.samplesOf(subject)).add(tellsState ? stateSamples(subject, caches) : []);
        } catch (error) {
          this.#log.warn(
            { object: keyOf(subject.object), error: messageOf(error) },
            'some of its metrics are left out',
          );
        }
        if (this.#clock.now() - sliceBeganAt < SLICE_MS) continue;
        await setImmediate();
        sliceBeganAt = this.#clock.now();
      }
    }
    return Buffer.concat([Buffer.from(await this.registry.metrics()), exposition.takePage()]);
  }
}
