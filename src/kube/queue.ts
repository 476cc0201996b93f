import type { Cancel, Clock } from '../base/clock.ts';
import { messageOf } from '../base/logger.ts';
import type { Logger } from '../base/logger.ts';
import { isAlreadyExists, isConflict, retryAfterMsOf } from './transport.ts';

export interface QueueMeter {
  /** A queue's name may come more than once. */
  watch(queue: string, depth: () => number): void;
  ran(queue: string, result: 'success' | 'conflict' | 'error', ms: number): void;
}

export interface WorkQueueOptions {
  name: string;
  clock: Clock;
  log: Logger;
  meter?: QueueMeter;
  concurrency: number;
  maxBackoffMs: number;
  reconcile: (key: string) => Promise<{ againInMs?: number } | undefined>;
}

const firstBackoffMs = 10;
/** Runs that do no I/O follow each other without a turn of the event loop. After this long it gets one. */
const sliceMs = 4;

const isLostRace = (error: unknown): boolean => isConflict(error) || isAlreadyExists(error);

/**
 * Runs keys in the order they were added.
 *
 * - Every `add` is followed by a run that starts after it, and adds that wait together share that run.
 * - A key never runs twice at once, and holds no slot while it waits for its next turn.
 * - Only the latest run of a key decides when it runs again.
 */
export class WorkQueue {
  readonly #options: WorkQueueOptions;
  readonly #ready = new Set<string>();
  readonly #running = new Set<string>();
  readonly #addedWhileRunning = new Set<string>();
  readonly #timers = new Map<string, Cancel>();
  readonly #failures = new Map<string, number>();
  #paused = true;
  #dispatchIsDue = false;
  /** When the first run since the event loop's last turn began. */
  #sliceBeganAt: number | undefined;

  constructor(options: WorkQueueOptions) {
    this.#options = options;
    options.meter?.watch(options.name, () => (this.#paused ? 0 : this.#ready.size));
  }

  add(key: string): void {
    if (this.#running.has(key)) {
      this.#addedWhileRunning.add(key);
      return;
    }
    this.#timers.get(key)?.();
    this.#timers.delete(key);
    this.#ready.add(key);
    this.#dispatchSoon();
  }

  /** Runs in progress finish. Delayed keys become due, so a paused queue has no timer to keep the process alive. */
  pause(): void {
    this.#paused = true;
    for (const key of this.#timers.keys()) this.add(key);
  }

  resume(): void {
    this.#paused = false;
    this.#dispatchSoon();
  }

  /** Deferred, so that a burst of adds is one run, and no reconcile starts inside its caller's half-done work. */
  #dispatchSoon(): void {
    if (this.#dispatchIsDue) return;
    this.#dispatchIsDue = true;
    void Promise.resolve().then(() => this.#dispatch());
  }

  #dispatch(): void {
    this.#dispatchIsDue = false;
    for (const key of this.#ready) {
      if (this.#paused || this.#running.size >= this.#options.concurrency || !this.#hasTimeLeft()) return;
      this.#ready.delete(key);
      void this.#run(key);
    }
  }

  #hasTimeLeft(): boolean {
    const { clock } = this.#options;
    if (this.#sliceBeganAt !== undefined) return clock.now() - this.#sliceBeganAt < sliceMs;
    this.#sliceBeganAt = clock.now();
    clock.after(0, () => {
      this.#sliceBeganAt = undefined;
      if (this.#ready.size > 0) this.#dispatchSoon();
    });
    return true;
  }

  async #run(key: string): Promise<void> {
    const { name, clock, meter, reconcile } = this.#options;
    const since = clock.now();
    this.#running.add(key);
    let delayMs: number | undefined;
    try {
      delayMs = (await reconcile(key))?.againInMs;
      this.#failures.delete(key);
      meter?.ran(name, 'success', clock.now() - since);
    } catch (error) {
      meter?.ran(name, isLostRace(error) ? 'conflict' : 'error', clock.now() - since);
      delayMs = this.#backOff(key, error);
    }
    this.#running.delete(key);

    if (this.#addedWhileRunning.delete(key) || (this.#paused && delayMs !== undefined)) this.add(key);
    else if (delayMs !== undefined)
      this.#timers.set(
        key,
        clock.after(delayMs, () => this.add(key)),
      );
    this.#dispatchSoon();
  }

  #backOff(key: string, error: unknown): number {
    const { name, log, maxBackoffMs } = this.#options;
    const failures = (this.#failures.get(key) ?? 0) + 1;
    this.#failures.set(key, failures);
    const retryInMs = Math.min(
      Math.max(firstBackoffMs * 2 ** (failures - 1), retryAfterMsOf(error) ?? 0),
      maxBackoffMs,
    );
    // Losing a race to another writer is routine until it keeps happening.
    const isRoutine = isLostRace(error) && failures <= 5;
    log[isRoutine ? 'debug' : 'warn'](
      { queue: name, key, failures, retryInMs, error: messageOf(error) },
      'reconcile failed',
    );
    return retryInMs;
  }
}
