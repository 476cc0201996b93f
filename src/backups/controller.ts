import { rootOf, subjectKey, targetKey } from '../control/operations.ts';
import type { TimerStarts } from '../control/timers.ts';
import { Timers } from '../control/timers.ts';
import { WorkQueue } from '../kube/queue.ts';
import { backedUpSet } from '../members/backups/target.ts';
import type { OverseerOptions } from '../members/overseer.ts';
import { planBackups } from './plan.ts';

/** Makes Backups on schedule, gives each to a member, and writes what that reports. It never reaches a bucket. */
export class BackupController {
  readonly #options: OverseerOptions;
  readonly #queue: WorkQueue;
  readonly #timers = new Map<string, TimerStarts>();

  constructor(options: OverseerOptions) {
    const { caches, memberSets, clock, log, meter } = options;
    this.#options = options;
    const reconcile = (key: string): Promise<{ againInMs?: number }> => this.#reconcile(key);
    this.#queue = new WorkQueue({
      name: 'backups',
      clock,
      log,
      meter,
      concurrency: 8,
      maxBackoffMs: 10_000,
      reconcile,
    });

    caches.backups.onChange((before, after) => {
      const backup = after ?? before;
      if (backup) this.#queue.add(targetKey(backup));
    });
    caches.memberSets.onChange((before) => {
      if (before?.spec.backup) this.#queue.add(subjectKey(rootOf(before)));
    });
    caches.clusters.onChange((before) => {
      if (before?.spec.backup) this.#queue.add(subjectKey(before));
    });
    memberSets.onChange((key) => {
      const set = caches.memberSets.get(key);
      if (set?.spec.backup) this.#queue.add(subjectKey(rootOf(set)));
    });
  }

  resume(): void {
    this.#timers.clear();
    this.#queue.resume();
  }

  pause(): void {
    this.#queue.pause();
  }

  async #reconcile(key: string): Promise<{ againInMs?: number }> {
    const { caches, applier, memberSets, clock } = this.#options;
    const [namespace, kind, name] = key.split('/');
    const root = (kind === 'Cluster' ? caches.clusters : caches.memberSets).get(`${namespace}/${name}`);
    const [set, all] = [backedUpSet(key, caches), caches.backups.indexed(key)];
    const timers = new Timers(this.#timers.get(key), clock.now());
    const target = !root ? 'missing' : root.spec.backup && rootOf(root) === root ? 'configured' : 'unconfigured';
    const effects = planBackups(all, { snapshot: set && memberSets.observe(set), target, date: clock.date() }, timers);
    if (timers.starts.size > 0) this.#timers.set(key, timers.starts);
    else this.#timers.delete(key);
    const outcomes = await Promise.all(effects.map((effect) => applier.apply(root ?? effect.object, [effect])));
    const error = outcomes.find((outcome) => outcome.error)?.error;
    if (error) throw error;
    return { againInMs: timers.nextInMs };
  }
}
