import type { Cancel, Clock } from '../../../src/base/clock.ts';

/** The clock of one simulated process. Everything reaches the process through it, so it can be paused or killed. */
export class Process implements Clock {
  readonly node: string;
  isAlive = true;
  readonly #clock: Clock;
  readonly #onDeath = new Set<(isOrderly: boolean) => void>();
  #backlog: (() => void)[] | undefined;
  #stepsToCrash = Infinity;
  #crash = () => {};

  constructor(clock: Clock, node: string) {
    this.#clock = clock;
    this.node = node;
  }

  get isPaused(): boolean {
    return this.#backlog !== undefined;
  }

  now(): number {
    return this.#clock.now();
  }

  date(): Date {
    return this.#clock.date();
  }

  after(delayMs: number, run: () => void): Cancel {
    let isCancelled = false;
    const fire = () => {
      if (!isCancelled) run();
    };
    const cancel = this.#clock.after(delayMs, () => this.deliver(fire));
    return () => {
      isCancelled = true;
      cancel();
    };
  }

  deliver(run: () => void): void {
    if (this.#backlog) this.#backlog.push(run);
    else if (this.isAlive) run();
  }

  pause(): void {
    if (this.isAlive) this.#backlog ??= [];
  }

  resume(): void {
    const backlog = this.#backlog ?? [];
    this.#backlog = undefined;
    for (const run of backlog) this.after(0, run);
  }

  /** An orderly death closes its connections. A power cut tells nobody. */
  kill(isOrderly = true): void {
    if (!this.isAlive) return;
    this.isAlive = false;
    this.#backlog = undefined;
    for (const listener of this.#onDeath) listener(isOrderly);
  }

  onDeath(listener: (isOrderly: boolean) => void): Cancel {
    this.#onDeath.add(listener);
    return () => this.#onDeath.delete(listener);
  }

  crashAfter(steps: number, crash: () => void): void {
    this.#stepsToCrash = steps;
    this.#crash = crash;
  }

  /** Called before and after every write and action. Gives whether the process is still there. */
  survivesStep(): boolean {
    if (this.isAlive && this.#stepsToCrash-- === 0) this.#crash();
    return this.isAlive;
  }
}

export const never = <T>(): Promise<T> => new Promise(() => {});
