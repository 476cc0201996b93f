import type { Clock } from '../base/clock.ts';
import { messageOf } from '../base/logger.ts';
import type { OrderedContents } from '../protocol/messages.ts';
import type { Driver } from './driver.ts';
import type { ObservationFeed } from './observation-feed.ts';

const AGAIN_MS = 5000;

export interface ProviderOptions {
  driver: Pick<Driver, 'provide'>;
  feed: ObservationFeed;
  clock: Clock;
}

/** Has a leader's engine hold the databases and roles of its order. No probe waits for that. */
export class Provider {
  readonly #options: ProviderOptions;
  #tried: { version: string; againAt: number } | undefined;
  #isBusy = false;

  constructor(options: ProviderOptions) {
    this.#options = options;
  }

  keepUp(contents: OrderedContents | undefined, signal: AbortSignal): void {
    const { driver, feed, clock } = this.#options;
    if (!contents || !driver.provide || this.#isBusy) return;
    const { version } = contents;
    if (this.#tried?.version === version && clock.now() < this.#tried.againAt) return;
    this.#isBusy = true;
    void driver
      .provide(contents, signal)
      .catch((error: unknown) => `roles and databases: ${messageOf(error)}`)
      .then((contentsProblem) => {
        this.#isBusy = false;
        this.#tried = { version, againAt: contentsProblem === undefined ? Infinity : clock.now() + AGAIN_MS };
        if (!signal.aborted) feed.update({ contentsVersion: version, contentsProblem });
      });
  }
}
