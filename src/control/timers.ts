export type TimerStarts = ReadonlyMap<string, number>;

/**
 * Lets a planner ask how long something has been true. A timer runs for as long as every pass asks about it.
 * Timers only ever delay a step, so losing them with the process is safe.
 */
export class Timers {
  readonly starts = new Map<string, number>();
  readonly #previous: TimerStarts | undefined;
  readonly #now: number;
  #nextInMs: number | undefined;

  constructor(previous: TimerStarts | undefined, now: number) {
    this.#previous = previous;
    this.#now = now;
  }

  /** When the next pass is due, if the plan depends on time. */
  get nextInMs(): number | undefined {
    return this.#nextInMs;
  }

  hasLasted(key: string, durationMs: number): boolean {
    const start = this.#previous?.get(key) ?? this.#now;
    this.starts.set(key, start);
    return this.isOver(start + durationMs - this.#now);
  }

  isOver(remainingMs: number): boolean {
    if (remainingMs <= 0 || remainingMs === Infinity) return remainingMs <= 0;
    this.#nextInMs = Math.min(this.#nextInMs ?? Infinity, Math.ceil(remainingMs));
    return false;
  }
}
