import { AsyncLocalStorage } from 'node:async_hooks';
import { once, setMaxListeners } from 'node:events';
import { createServer } from 'node:net';

const signals = new AsyncLocalStorage<AbortSignal>();
let current: { controller: AbortController; finished: Promise<unknown> } | undefined;

/** Aborts when the `exclusively` call that this code runs under is interrupted. */
export function interruption(): AbortSignal | undefined {
  return signals.getStore();
}

/** Runs work while no other process does. The lock is an abstract socket, so a crash releases it. */
export async function exclusively<T>(work: () => Promise<T>): Promise<T> {
  const lock = createServer().listen('\0baton-lab');
  await once(lock, 'listening').catch((cause: unknown) => {
    throw new Error('Another command is starting, changing or stopping the lab. Let it finish first.', { cause });
  });
  const controller = new AbortController();
  // Each program that runs listens, and a cold start runs more than ten at once.
  setMaxListeners(0, controller.signal);
  const result = signals.run(controller.signal, work).finally(async () => {
    current = undefined;
    await once(lock.close(), 'close');
  });
  current = { controller, finished: Promise.allSettled([result]) };
  return result;
}

/** Stops this process's exclusive work, if any, and waits until it can start nothing more. */
export async function interruptExclusiveWork(): Promise<void> {
  current?.controller.abort(new Error('Interrupted, because the lab is being taken down.'));
  await current?.finished;
}
