import { sleep, systemClock } from '../../base/clock.ts';

/** Does one thing again and again. Each round gives the time to rest, and reports its own failure. */
export class Routine {
  /** Resolves once the signal has aborted and the last round is over. */
  readonly ended: Promise<void>;
  #pause = new AbortController();

  constructor(round: () => Promise<number>, signal: AbortSignal) {
    const wake = (): void => this.wake();
    signal.addEventListener('abort', wake);
    this.ended = this.#run(round, signal).finally(() => signal.removeEventListener('abort', wake));
  }

  /** Another round begins now, or right after the one that is under way. */
  wake(): void {
    this.#pause.abort();
  }

  async #run(round: () => Promise<number>, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const pause = new AbortController();
      this.#pause = pause;
      await sleep(systemClock, await round(), pause.signal);
    }
  }
}

/** Each of Ceph's commands is a process of some 40 MiB. */
const AT_ONCE = 4;

export async function forEachInTurn<T>(items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
  const queue = items.values();
  const worker = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
}
