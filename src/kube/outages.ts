import type { Clock } from '../base/clock.ts';
import { DeadlineError } from './client.ts';
import { ApiError } from './transport.ts';

/** No server restarts in less. */
const SHORTEST_MS = 2000;
/**
 * Kubernetes' own clients double their pause after each refusal, up to a minute, and pause once more when a restarted
 * server has lost their place. Those two pauses come to at most six times the outage.
 */
const LAG = { perOutageMs: 6, mostMs: 120_000 };

/** Reckons for how long kube-proxy and the like may go on knowing only what they knew before the API server went down. */
export class Outages {
  readonly #clock: Clock;
  #downSince: number | undefined;
  #caughtUpAt = -Infinity;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get lagMs(): number {
    return Math.max(0, this.#caughtUpAt - this.#clock.now());
  }

  /** A slow server breaks no watch. */
  noteFailure(error: unknown): void {
    const isDown = error instanceof ApiError ? error.code >= 500 : !(error instanceof DeadlineError);
    if (isDown) this.#downSince ??= this.#clock.now();
  }

  noteAnswer(): void {
    const now = this.#clock.now();
    const outageMs = now - (this.#downSince ?? now);
    this.#downSince = undefined;
    if (outageMs < SHORTEST_MS) return;
    this.#caughtUpAt = Math.max(this.#caughtUpAt, now + Math.min(LAG.mostMs, LAG.perOutageMs * outageMs));
  }
}
