import type { Cancel, Clock } from './clock.ts';

export interface Turn {
  /** Puts it before those that nobody hurries. */
  hurry(): void;
  /** Gives up its turn, or its place in the line. */
  end(): void;
}

/** Work that is to begin now waits for nobody, and still keeps others waiting. */
export type Place = 'now' | 'usual' | 'last';

export interface TurnLimits {
  atOnce: number;
  /** Work that takes longer goes on, and no longer keeps the next one waiting. */
  turnMs: number;
}

/** Lets a crowd at something a few at a time, in such a way that work which hangs holds nobody up for long. */
export class Turns {
  readonly #clock: Clock;
  readonly #limits: TurnLimits;
  /** In the order in which they are served. */
  readonly #lines = { hurried: new Set<() => void>(), usual: new Set<() => void>(), last: new Set<() => void>() };
  readonly #working = new Map<() => void, Cancel>();

  constructor(clock: Clock, limits: TurnLimits) {
    this.#clock = clock;
    this.#limits = limits;
  }

  /** Each call needs a function of its own. */
  take(begin: () => void, place: Place): Turn {
    const line = place === 'now' ? undefined : this.#lines[place];
    if (line) line.add(begin);
    else this.#begin(begin);
    this.#admit();
    return {
      hurry: () => {
        if (line?.delete(begin)) this.#lines.hurried.add(begin);
      },
      end: () => this.#end(begin),
    };
  }

  async run<T>(work: () => Promise<T>, place: Place): Promise<T> {
    let turn: Turn | undefined;
    await new Promise<void>((resolve) => (turn = this.take(resolve, place)));
    return work().finally(() => turn?.end());
  }

  #end(begin: () => void): void {
    this.#working.get(begin)?.();
    for (const place of [this.#working, ...Object.values(this.#lines)]) place.delete(begin);
    this.#admit();
  }

  #admit(): void {
    for (const line of Object.values(this.#lines)) {
      for (const begin of line) {
        if (this.#working.size >= this.#limits.atOnce) return;
        line.delete(begin);
        this.#begin(begin);
      }
    }
  }

  #begin(begin: () => void): void {
    this.#working.set(
      begin,
      this.#clock.after(this.#limits.turnMs, () => this.#end(begin)),
    );
    begin();
  }
}
