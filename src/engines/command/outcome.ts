import { z } from 'zod';

/** Of both streams together. An action that prints more is ended. */
export const MAX_OUTPUT_LENGTH = 256 * 1024;
export const FLOODED = `printed more than ${MAX_OUTPUT_LENGTH / 1024} KiB`;

export const lateBy = (timeoutMs: number): string => `did not end within ${timeoutMs / 1000} s`;

/** What came of one run of an action. Its output may hold secrets. */
export const outcome = z.object({
  /** Follows the action's name: "exited with 1". Unset if it succeeded. */
  fault: z.string().optional(),
  stdout: z.string(),
  stderr: z.string(),
});
export type Outcome = z.infer<typeof outcome>;

export const silentFailure = (fault: string): Outcome => ({ fault, stdout: '', stderr: '' });

/** Whether they differ at most in numbers, such as times and ids. */
export function isSameFailure(a: Outcome, b: Outcome): boolean {
  const words = ({ stdout, stderr }: Outcome): string => `${stdout}\n${stderr}`.replaceAll(/[0-9a-f]+/g, '');
  return a.fault === b.fault && words(a) === words(b);
}
