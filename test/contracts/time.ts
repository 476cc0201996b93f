import type { Clock } from '../../src/base/clock.ts';
import { sleep } from '../../src/base/clock.ts';

const POLL_MS = 25;
const PATIENCE_MS = 20_000;

/** Polls until the check gives something truthy, and gives that. The clock may be virtual. */
export async function until<T>(clock: Clock, what: string, check: () => Promise<T> | T): Promise<NonNullable<T>> {
  const deadline = clock.now() + PATIENCE_MS;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (clock.now() > deadline) throw new Error(`Gave up after ${PATIENCE_MS / 1000} s of waiting for ${what}`);
    await sleep(clock, POLL_MS);
  }
}

/** The promise's value, or 'waiting' if it has none by then. */
export function within<T>(clock: Clock, patienceMs: number, promise: Promise<T>): Promise<T | 'waiting'> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(patienceMs, () => resolve('waiting'));
    void promise.then(resolve, reject).finally(cancel);
  });
}
