import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/**
 * Aborts at Ctrl-C or SIGTERM, so that a display can tidy up. The exit code is then the one that the signal would have given.
 * After `until`, they end the program at once again.
 */
export function interruption(until?: AbortSignal): AbortSignal {
  const controller = new AbortController();
  for (const signal of SIGNALS) {
    const interrupt = (): void => {
      process.exitCode = 128 + constants.signals[signal];
      controller.abort();
    };
    process.once(signal, interrupt);
    until?.addEventListener('abort', () => process.off(signal, interrupt));
  }
  return controller.signal;
}
