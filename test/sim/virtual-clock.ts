import type { Cancel, Clock } from '../../src/base/clock.ts';
import type { Random } from '../../src/base/random.ts';

interface Timer {
  at: number;
  order: number;
  run: (() => void) | undefined;
}

const maxTimersPerInstant = 1_000_000;

/** Time moves only inside `run` and `runUntil`. Timers due together fire in the order they were set. */
export class VirtualClock implements Clock {
  readonly #heap: Timer[] = [];
  readonly #epochMs: number;
  #now = 0;
  #order = 0;

  constructor(start = new Date('2030-01-01T00:00:00Z')) {
    this.#epochMs = start.getTime();
  }

  get pendingTimers(): number {
    return this.#heap.filter((timer) => timer.run).length;
  }

  now(): number {
    return this.#now;
  }

  date(): Date {
    return new Date(this.#epochMs + this.#now);
  }

  after(delayMs: number, run: () => void): Cancel {
    if (Number.isNaN(delayMs)) throw new Error('a timer was set for NaN ms');
    const timer: Timer = { at: this.#now + Math.max(0, delayMs), order: this.#order++, run };
    this.#push(timer);
    return () => {
      timer.run = undefined;
    };
  }

  async run(ms: number): Promise<void> {
    await this.runUntil(() => false, ms);
  }

  /** Asks the predicate after every timer, and stops the clock when it holds. Returns whether it did in time. */
  async runUntil(predicate: () => boolean, maxMs: number): Promise<boolean> {
    const end = this.#now + maxMs;
    let firedThisInstant = 0;
    await Promise.resolve();
    for (;;) {
      // From inside a microtask, the next tick comes once all microtasks are done, without a turn of the event loop.
      await new Promise(nextTick);
      if (predicate()) return true;
      const timer = this.#takeDue(end);
      if (!timer) break;
      firedThisInstant = timer.at === this.#now ? firedThisInstant + 1 : 0;
      if (firedThisInstant > maxTimersPerInstant) throw new Error(`time is stuck at ${this.#now} ms`);
      this.#now = timer.at;
      timer.run?.();
    }
    this.#now = end;
    return predicate();
  }

  /** Runs the clock for as long as the promise needs. */
  async settle<T>(promise: Promise<T>, maxMs = 600_000): Promise<T> {
    let isSettled = false;
    const note = (): void => {
      isSettled = true;
    };
    promise.then(note, note);
    if (!(await this.runUntil(() => isSettled, maxMs))) throw new Error(`still pending after ${maxMs} ms`);
    return promise;
  }

  #takeDue(end: number): Timer | undefined {
    for (let first = this.#heap[0]; first && first.at <= end; first = this.#heap[0]) {
      this.#dropFirst();
      if (first.run) return first;
    }
    return undefined;
  }

  #push(timer: Timer): void {
    const heap = this.#heap;
    let slot = heap.length;
    while (slot > 0) {
      const parentSlot = (slot - 1) >> 1;
      const parent = heap[parentSlot];
      if (!parent || precedes(parent, timer)) break;
      heap[slot] = parent;
      slot = parentSlot;
    }
    heap[slot] = timer;
  }

  #dropFirst(): void {
    const heap = this.#heap;
    const last = heap.pop();
    if (!last || heap.length === 0) return;
    let slot = 0;
    for (;;) {
      const left = heap[2 * slot + 1];
      const right = heap[2 * slot + 2];
      const child = left && right && precedes(right, left) ? right : left;
      if (!child || precedes(last, child)) break;
      heap[slot] = child;
      slot = 2 * slot + (child === left ? 1 : 2);
    }
    heap[slot] = last;
  }
}

function precedes(a: Timer, b: Timer): boolean {
  return a.at < b.at || (a.at === b.at && a.order < b.order);
}

function nextTick(resolve: (value?: unknown) => void): void {
  process.nextTick(resolve);
}

/** A counter passed through an integer hash, so that neighbouring seeds give unrelated sequences. */
export function seededRandom(seed: number): Random {
  let state = scramble(seed);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return scramble(state) / 2 ** 32;
  };
}

function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
