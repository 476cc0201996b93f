import { sleep } from '../base/clock.ts';
import type { Clock } from '../base/clock.ts';
import { messageOf } from '../base/logger.ts';
import type { Logger } from '../base/logger.ts';
import type { Random } from '../base/random.ts';
import type { Client } from './client.ts';
import type { Kind } from './kinds.ts';
import { labelMatcher } from './label-selector.ts';
import type { LabelMatcher } from './label-selector.ts';
import type { KubeObject } from './objects.ts';
import { Store } from './store.ts';
import type { ChangeListener, StoreOptions } from './store.ts';
import { ApiError, isExpired, retryAfterMsOf } from './transport.ts';
import type { WatchEvent } from './transport.ts';

export interface CacheOptions<T extends KubeObject> extends StoreOptions<NoInfer<T>> {
  client: Client;
  kind: Kind<T>;
  clock: Clock;
  random: Random;
  log: Logger;
  labelSelector?: string;
  /** `remember` does not heed it. */
  fieldSelector?: string;
  /** Told of each list or watch that fails, before it is tried again. */
  onSetback?: (error: unknown) => void;
  /** Unset for all of them. */
  namespace?: string;
}

/** Bookmarks are not promised, so only the end of a watch shows that it was alive. Short ones expose a stall early. */
const maxWatchSeconds = 60;
/** A watch that ends sooner is retried with back-off, or a server that drops them all would be flooded. */
const healthyWatchMs = 5000;
const maxRelistIntervalMs = 20 * 60_000;
const firstBackoffMs = 100;
const maxBackoffMs = 5000;

/** A live copy of one kind. The objects it gives are shared and must not be mutated. */
export class Cache<T extends KubeObject> {
  /** Resolves once the first list is in. */
  readonly synced: Promise<void>;
  readonly #options: CacheOptions<T>;
  readonly #store: Store<T>;
  readonly #selects: LabelMatcher;
  readonly #listeners: ChangeListener<T>[] = [];
  #markSynced = (): void => {};

  constructor(options: CacheOptions<T>) {
    this.#options = options;
    this.#store = new Store<T>(options, (before, after) => this.#announce(before, after));
    this.#selects = labelMatcher(options.labelSelector);
    this.synced = new Promise((resolve) => {
      this.#markSynced = resolve;
    });
  }

  get(key: string): T | undefined {
    return this.#store.get(key);
  }

  all(): T[] {
    return this.#store.all();
  }

  indexed(indexKey: string): T[] {
    return this.#store.indexed(indexKey);
  }

  /** Hears each change once, remembered ones included. A namesake with a new UID is a removal and then an addition. */
  onChange(listener: ChangeListener<T>): void {
    this.#listeners.push(listener);
  }

  /** Takes in the reply to a write, so that the next reconcile sees it even while the watch lags. */
  remember(object: T): void {
    this.#store.applyReply(object, this.#selects(object.metadata.labels));
  }

  /** Lists and watches until the signal aborts. No error ends it. */
  async run(signal: AbortSignal): Promise<void> {
    const { clock, kind, log, onSetback } = this.#options;
    let relistAt = -Infinity;
    let setbacks = 0;
    while (!signal.aborted) {
      let watchedFrom = Infinity;
      let retryAfterMs = 0;
      try {
        if (clock.now() >= relistAt) {
          await this.#list();
          relistAt = clock.now() + this.#jittered(maxRelistIntervalMs);
        }
        watchedFrom = clock.now();
        await this.#watch(signal);
      } catch (error) {
        if (cannotResume(error)) relistAt = -Infinity;
        retryAfterMs = retryAfterMsOf(error) ?? 0;
        if (!isExpired(error)) onSetback?.(error);
        log[isExpired(error) ? 'debug' : 'warn']({ kind: kind.kind, error: messageOf(error) }, 'watch interrupted');
      }
      setbacks = clock.now() - watchedFrom >= healthyWatchMs ? 0 : setbacks + 1;
      const backoffMs = setbacks && this.#jittered(Math.min(firstBackoffMs * 2 ** (setbacks - 1), maxBackoffMs));
      if (backoffMs || retryAfterMs) await sleep(clock, backoffMs + retryAfterMs, signal);
    }
  }

  async #list(): Promise<void> {
    const { client, kind, namespace, labelSelector, fieldSelector, log } = this.#options;
    const knownBefore = this.#store.newest;
    const { items, resourceVersion } = await client.snapshot(kind, { namespace, labelSelector, fieldSelector });
    const version = BigInt(resourceVersion);
    if (version >= knownBefore) {
      this.#store.applyList(items, version);
    } else {
      // A list is a consistent read, so it is older than what preceded it only if etcd was restored from a backup.
      log.warn({ kind: kind.kind, resourceVersion }, 'the API server went back in time');
      this.#store.reset(items, version);
    }
    this.#markSynced();
  }

  #watch(signal: AbortSignal): Promise<void> {
    const { client, kind, namespace, labelSelector, fieldSelector } = this.#options;
    const resourceVersion = String(this.#store.position);
    const timeoutSeconds = Math.round(this.#jittered(maxWatchSeconds));
    const apply = (event: WatchEvent<T>): void => {
      if (event.type === 'BOOKMARK') this.#store.advance(BigInt(event.resourceVersion));
      else this.#store.applyEvent(event.object, event.type !== 'DELETED');
    };
    return client.watch(
      { kind, namespace, labelSelector, fieldSelector, resourceVersion, timeoutSeconds },
      apply,
      signal,
    );
  }

  #announce(before: T | undefined, after: T | undefined): void {
    for (const listener of this.#listeners) {
      try {
        listener(before, after);
      } catch (error) {
        this.#options.log.error({ kind: this.#options.kind.kind, error: messageOf(error) }, 'change listener failed');
      }
    }
  }

  #jittered(limit: number): number {
    return (limit * (1 + this.#options.random())) / 2;
  }
}

/** The server is past the version to resume from (410), or has not reached it (504). */
function cannotResume(error: unknown): boolean {
  return isExpired(error) || (error instanceof ApiError && error.code === 504);
}
