/**
 * A nats-server 2.9.10 that had to reset a replica while copying it can go on saying that the replica is not current,
 * although it is. Only a new start ends that. This is for one run of a server.
 */
import type { StreamGroup } from './groups.ts';

const LASTS_MS = 30_000;

export class FalseLag {
  #since: number | undefined;
  #hasBeenHealthy = false;

  /** From here on the core counts towards the budget, and only the operator may restart it. */
  noteHealth(): void {
    this.#hasBeenHealthy = true;
  }

  /** To be asked whenever the server's own check fails, with its streams as their leaders see them. */
  needsRestart(streams: StreamGroup[], now: number): boolean {
    const groups = streams.flatMap((stream) => [stream, ...stream.consumers]);
    const isWhole = groups.every(({ size, current }) => current.length > 0 && current.length >= size);
    this.#since = !this.#hasBeenHealthy && groups.length > 0 && isWhole ? (this.#since ?? now) : undefined;
    return now - (this.#since ?? now) >= LASTS_MS;
  }
}
