/**
 * In the move of a stream's only replica, nats-server 2.9.10 can hand the lead to the new one before that has asked for
 * the messages. The stream then has no leader for most of the time, and the copy never begins. Only a new move ends that.
 */
import type { Report } from './reports.ts';

const LASTS_MS = 30_000;

export class StalledMoves {
  #since = new Map<string, number>();

  /** To be asked with each survey. Gives the streams of this server whose move is to be called off. */
  among(reports: Report[], server: string, now: number): string[] {
    const copies = reports.flatMap(({ streams }) => streams);
    const empty = new Set(copies.filter(({ state }) => state.last_seq === 0).map(({ name }) => name));
    const waiting = (reports.find((one) => one.server === server)?.streams ?? []).filter(
      ({ name, config, state }) => config.num_replicas === 1 && state.last_seq > 0 && empty.has(name),
    );
    this.#since = new Map(waiting.map(({ name }) => [name, this.#since.get(name) ?? now]));
    const stalled = [...this.#since].filter(([, since]) => now - since >= LASTS_MS).map(([name]) => name);
    for (const name of stalled) this.#since.delete(name);
    return stalled;
  }
}
