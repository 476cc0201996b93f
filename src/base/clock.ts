export type Cancel = () => void;

/** The only source of time and timers, so that the same code runs on a virtual clock. */
export interface Clock {
  /** Monotonic milliseconds. Use it for every duration. */
  now(): number;
  /** Wall time, for what is written into the API. */
  date(): Date;
  after(delayMs: number, run: () => void): Cancel;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  date: () => new Date(),
  after(delayMs, run) {
    const timer = setTimeout(run, delayMs);
    return () => clearTimeout(timer);
  },
};

/** Resolves after the delay, or at once when the signal aborts. It never rejects. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const finish = (): void => {
      cancel();
      signal?.removeEventListener('abort', finish);
      resolve();
    };
    const cancel = clock.after(delayMs, finish);
    signal?.addEventListener('abort', finish);
  });
}
