import type { Clock } from '../../../src/base/clock.ts';

export const API = 'api';

/** Links between hosts, each direction by itself. */
export class Network {
  latencyMs = 1;
  readonly #clock: Clock;
  readonly #cuts = new Set<(from: string, to: string) => boolean>();
  #onHeal: (() => void)[] = [];

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get isWhole(): boolean {
    return this.#cuts.size === 0;
  }

  carries(from: string, to: string): boolean {
    if (from === to) return true;
    for (const drops of this.#cuts) if (drops(from, to)) return false;
    return true;
  }

  connects(a: string, b: string): boolean {
    return this.carries(a, b) && this.carries(b, a);
  }

  /** Gives the function that heals it. */
  cut(drops: (from: string, to: string) => boolean): () => void {
    this.#cuts.add(drops);
    return () => {
      this.#cuts.delete(drops);
      const waiting = this.#onHeal;
      this.#onHeal = [];
      for (const retry of waiting) retry();
    };
  }

  atNextHeal(retry: () => void): void {
    this.#onHeal.push(retry);
  }

  /** One direction of a TCP connection: in order, and held back but not lost while the link is cut. */
  pipe(from: string, to: string): (deliver: () => void) => void {
    let held: (() => void)[] = [];
    let lastAt = 0;
    const send = (deliver: () => void) => {
      if (held.length > 0 || !this.carries(from, to)) {
        if (held.push(deliver) === 1) this.atNextHeal(flush);
        return;
      }
      const now = this.#clock.now();
      lastAt = Math.max(lastAt, now + this.latencyMs);
      this.#clock.after(lastAt - now, deliver);
    };
    const flush = () => {
      const backlog = held;
      held = [];
      for (const deliver of backlog) send(deliver);
    };
    return send;
  }
}
