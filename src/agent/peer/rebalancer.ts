import { messageOf } from '../../base/logger.ts';
import type { Rebalance } from '../../protocol/messages.ts';
import type { ObservationFeed } from '../observation-feed.ts';
import type { PeerDriver } from './driver.ts';

/** Runs each rebalance once, and only for as long as it is asked for. */
export class Rebalancer {
  readonly #driver: PeerDriver;
  readonly #feed: ObservationFeed;
  #current: { id: string; abort: AbortController } | undefined;

  constructor(driver: PeerDriver, feed: ObservationFeed) {
    this.#driver = driver;
    this.#feed = feed;
  }

  follow(job: Rebalance | undefined): void {
    if (job?.id === this.#current?.id) return;
    this.#current?.abort.abort();
    this.#current = undefined;
    if (!job) return this.#feed.update({ rebalance: undefined });
    const { id } = job;
    const abort = new AbortController();
    this.#current = { id, abort };
    const report = (state: 'running' | 'succeeded' | 'failed', output: string): void => {
      if (!abort.signal.aborted) this.#feed.update({ rebalance: { id, state, output } });
    };
    report('running', '');
    (this.#driver.rebalance?.(job, abort.signal) ?? Promise.reject(new Error('this agent cannot rebalance'))).then(
      (output) => report('succeeded', output),
      (error: unknown) => report('failed', messageOf(error)),
    );
  }
}
