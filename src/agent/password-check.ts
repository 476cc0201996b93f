import type { Clock } from '../base/clock.ts';
import type { Order } from '../protocol/messages.ts';
import type { Driver } from './driver.ts';
import type { ObservationFeed } from './observation-feed.ts';

/** An engine may spend a tenth of a second on hashing a password, and log each refusal. */
const RETRY_MS = { first: 250, last: 5000 };

export interface PasswordCheckOptions {
  driver: Pick<Driver, 'asksFor'>;
  feed: ObservationFeed;
  clock: Clock;
}

/** Reports the version of an order's password once this member's own engine is seen to ask for it. */
export class PasswordCheck {
  readonly #options: PasswordCheckOptions;
  #version: string | undefined;
  #refusals = 0;
  #dueAt = -Infinity;

  constructor(options: PasswordCheckOptions) {
    this.#options = options;
  }

  /** For an engine that has just answered a probe. It never fails: the probes report what is wrong. */
  async run(
    { password, passwordVersion }: Pick<Order, 'password' | 'passwordVersion'>,
    signal: AbortSignal,
  ): Promise<void> {
    const { driver, feed, clock } = this.#options;
    if (!driver.asksFor || password === undefined || passwordVersion === feed.current.passwordVersion) return;
    if (passwordVersion !== this.#version) this.#refusals = 0;
    else if (clock.now() < this.#dueAt) return;
    this.#version = passwordVersion;
    this.#dueAt = Infinity;
    const isInForce = await driver.asksFor(password, signal).catch(() => false);
    if (passwordVersion !== this.#version) return;
    this.#dueAt = clock.now() + (isInForce ? 0 : Math.min(RETRY_MS.last, RETRY_MS.first * 2 ** this.#refusals++));
    if (!signal.aborted) feed.update({ passwordVersion: isInForce ? passwordVersion : undefined });
  }
}
