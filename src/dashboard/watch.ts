import { systemClock } from '../base/clock.ts';
import { messageOf } from '../base/logger.ts';
import type { CacheOptions } from '../kube/cache.ts';
import { Cache } from '../kube/cache.ts';
import type { KubeObject } from '../kube/objects.ts';
import { isForbidden } from '../kube/transport.ts';

/** A watch that keeps failing is tried again sooner than this. */
const FAILS_FOR_MS = 6000;

const quiet = (): void => {};
const log = { debug: quiet, info: quiet, warn: quiet, error: quiet };

/** A cache with the user's rights, which may not suffice. */
export class Watch<T extends KubeObject> {
  readonly cache: Cache<T>;
  readonly #plural: string;
  #isSynced = false;
  #isForbidden = false;
  #setback: { message: string; at: number } | undefined;

  constructor(options: Omit<CacheOptions<T>, 'clock' | 'random' | 'log'>, signal: AbortSignal) {
    const refused = new AbortController();
    const onSetback = (error: unknown): void => {
      // Rights that it once had may return.
      this.#isForbidden = isForbidden(error) && !this.#isSynced;
      if (this.#isForbidden) refused.abort();
      else this.#setback = { message: messageOf(error), at: systemClock.now() };
    };
    this.#plural = options.kind.plural;
    this.cache = new Cache<T>({ ...options, clock: systemClock, random: Math.random, log, onSetback });
    void this.cache.synced.then(() => (this.#isSynced = true));
    void this.cache.run(AbortSignal.any([signal, refused.signal]));
  }

  /** Undefined until they are listed, and if the user may not follow them. */
  get all(): T[] | undefined {
    return this.#isSynced ? this.cache.all() : undefined;
  }

  get isSettled(): boolean {
    return this.#isSynced || this.#isForbidden;
  }

  get refusal(): string | undefined {
    return this.#isForbidden ? `You may not list and watch ${this.#plural}, so they are left out.` : undefined;
  }

  get failure(): string | undefined {
    const { message, at = -Infinity } = this.#setback ?? {};
    return systemClock.now() - at < FAILS_FOR_MS ? `Cannot follow ${this.#plural}: ${message}` : undefined;
  }
}
