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
  #tried: { version: string; againAt: number; hasFailed: boolean } | undefined;
  #isBusy = false;

  constructor(options: ProviderOptions) {
    this.#options = options;
  }

  keepUp(contents: OrderedContents | undefined, signal: AbortSignal): void {
    const { driver, clock } = this.#options;
    if (!contents || !driver.provide || this.#isBusy) return;
    if (this.#tried?.version === contents.version && clock.now() < this.#tried.againAt) return;
    this.#isBusy = true;
    void driver.provide(contents, signal).then(
      (objection) => this.#ended(contents.version, objection, false, signal),
      (error: unknown) => this.#ended(contents.version, `roles and databases: ${messageOf(error)}`, true, signal),
    );
  }

  /** A problem calls for a person. One slow answer from a busy engine does not, so only a second failure is one. */
  #ended(version: string, contentsProblem: string | undefined, hasFailed: boolean, signal: AbortSignal): void {
    const { feed, clock } = this.#options;
    const isFirstFailure = hasFailed && !(this.#tried?.version === version && this.#tried.hasFailed);
    this.#isBusy = false;
    this.#tried = { version, hasFailed, againAt: contentsProblem === undefined ? Infinity : clock.now() + AGAIN_MS };
    if (!signal.aborted && !isFirstFailure) feed.update({ contentsVersion: version, contentsProblem });
  }
}
