import { createHash } from 'node:crypto';

/** The same seed gives the same draws. */
export class Dice {
  readonly #seed: number;
  #draws = 0;

  constructor(seed: number) {
    this.#seed = seed;
  }

  between(low: number, high: number): number {
    const bits = createHash('sha256')
      .update(`${this.#seed}/${this.#draws++}`)
      .digest()
      .readUInt32BE();
    return low + (bits % (high - low + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)] as T;
  }
}
