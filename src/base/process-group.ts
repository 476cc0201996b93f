/** A program in a process group of its own, so that a signal for its parent passes it by, and one kill ends all of it. */
import type { ChildProcess, ChildProcessWithoutNullStreams } from 'node:child_process';
import { spawn } from 'node:child_process';

const KEPT_OUTPUT_LENGTH = 8192;

export const spawnGroup = (
  [program = '', ...args]: readonly string[],
  env?: Record<string, string>,
): ChildProcessWithoutNullStreams =>
  spawn(program, args, { detached: true, env: { ...process.env, LC_MESSAGES: 'C', ...env } });

export const isRunning = ({ pid, exitCode, signalCode }: ChildProcess): boolean =>
  pid !== undefined && exitCode === null && signalCode === null;

export function killGroup(child: ChildProcess): void {
  if (isRunning(child)) process.kill(-Number(child.pid), 'SIGKILL');
}

export const howItEnded = (code: number | null, signal: NodeJS.Signals | null): string =>
  signal ? `was killed by ${signal}` : `exited with ${code}`;

/** Enough of the output to explain a failure. */
export const endOf = (output: string): string => output.slice(-KEPT_OUTPUT_LENGTH);

export const lastLines = (output: string): string => output.trim().split('\n').slice(-3).join(' ');
