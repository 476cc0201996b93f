import { systemClock } from '../../base/clock.ts';
import type { Logger } from '../../base/logger.ts';
import { messageOf } from '../../base/logger.ts';

const EVERY_MS = 4000;

/** Work that involves other nodes. Probes set it off and never wait for it, so one node that hangs fails no other. */
export class Chore {
  readonly #what: string;
  readonly #log: Logger;
  #dueAt = -Infinity;
  #failure: string | undefined;

  constructor(what: string, log: Logger) {
    this.#what = what;
    this.#log = log;
  }

  runIfDue(work: () => Promise<void>): void {
    if (systemClock.now() < this.#dueAt) return;
    this.#dueAt = Infinity;
    void work()
      .then(() => undefined, messageOf)
      .then((failure) => {
        if (failure !== undefined && failure !== this.#failure)
          this.#log.warn({ error: failure }, `cannot ${this.#what}`);
        this.#failure = failure;
        this.#dueAt = systemClock.now() + EVERY_MS;
      });
  }
}
