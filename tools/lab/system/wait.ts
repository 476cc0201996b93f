import { sleep, systemClock } from '../../../src/base/clock.ts';
import { interruption } from './exclusive.ts';

const pollIntervalMs = 100;

/** Polls until `obstacle`, which says what still stands in the way, returns nothing. An exception ends the wait. */
export async function waitFor(
  what: string,
  timeoutMs: number,
  obstacle: () => string | undefined | Promise<string | undefined>,
): Promise<void> {
  const deadline = systemClock.now() + timeoutMs;
  for (;;) {
    interruption()?.throwIfAborted();
    const reason = await obstacle();
    if (reason === undefined) return;
    if (systemClock.now() > deadline) throw new Error(`Waited ${timeoutMs / 1000} s for ${what}: ${reason}`);
    await sleep(systemClock, pollIntervalMs);
  }
}

/** Like `Promise.all`, but a failure leaves no other task still running. */
export async function together<T extends readonly unknown[] | []>(
  tasks: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}
