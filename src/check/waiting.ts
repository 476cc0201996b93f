import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 100;

export interface WaitOptions {
  timeoutMs?: number;
  everyMs?: number;
  /** How things stand, for the error. */
  explain?: () => Promise<string> | string;
}

/** Polls until the check gives something truthy, and gives that. */
export async function waitFor<T>(
  what: string,
  check: () => Promise<T> | T,
  { timeoutMs = 120_000, everyMs = POLL_MS, explain }: WaitOptions = {},
): Promise<NonNullable<Exclude<T, false>>> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const value = await check();
    if (value) return value as NonNullable<Exclude<T, false>>;
    if (performance.now() > deadline) {
      throw new Error(`Gave up after ${timeoutMs / 1000} s of waiting for ${what}. ${(await explain?.()) ?? ''}`);
    }
    await sleep(everyMs);
  }
}
