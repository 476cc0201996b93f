import { z } from 'zod';
import { Child } from '../../agent/child.ts';
import { systemClock } from '../../base/clock.ts';
import type { Outcome } from './outcome.ts';
import { FLOODED, lateBy, MAX_OUTPUT_LENGTH } from './outcome.ts';

/** Only a process that left the action's group can hold its output open for this long. */
const LAST_OUTPUT_MS = 250;

export const execution = z.object({
  command: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  timeoutMs: z.number(),
});
export type Execution = z.infer<typeof execution>;

/** Runs a program in this container. However it ends, its whole process group ends with it. */
export function execute({ command, env, timeoutMs }: Execution, signal: AbortSignal): Promise<Outcome> {
  return new Promise((resolve) => {
    const output = { stdout: '', stderr: '' };
    // A killed process is not waited for: one that is stuck on a disk would never end.
    const end = (fault: string | undefined): void => {
      cancelDeadline();
      signal.removeEventListener('abort', cancel);
      child.killGroup();
      resolve({ fault, ...output });
    };
    const cancel = (): void => end('was cancelled');
    const onOutput = (chunk: string, stream: keyof typeof output): void => {
      const room = MAX_OUTPUT_LENGTH - output.stdout.length - output.stderr.length;
      output[stream] += chunk.slice(0, room);
      if (chunk.length > room) end(FLOODED);
    };
    const child = new Child(command, { isLogged: false, env, onOutput });
    const cancelDeadline = systemClock.after(timeoutMs, () => end(lateBy(timeoutMs)));
    signal.addEventListener('abort', cancel);
    void child.ended(LAST_OUTPUT_MS).then((how) => end(child.succeeded ? undefined : how));
  });
}
