/** How each of the tools' programs ends. */
import { messageOf } from '../src/base/logger.ts';

/** Fails at Ctrl-C or SIGTERM. Work that races it still tidies up. */
export const interruption = (): Promise<never> =>
  new Promise((_, reject) => {
    const stop = (): void => reject(new Error('Interrupted.'));
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });

/** Exits once all output is written, whatever else still runs. `main` gives an exit code, or whether it succeeded. */
export async function runMain(main: () => Promise<number | boolean | void>): Promise<void> {
  const outcome = await main().catch((error: unknown) => {
    console.error(messageOf(error));
    return false;
  });
  process.stdout.write('', () => process.exit(typeof outcome === 'number' ? outcome : Number(outcome === false)));
}
