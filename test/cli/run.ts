import { spawn } from 'node:child_process';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../../bin', import.meta.url));

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

interface Options {
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  /** What it has printed so far. */
  output: { stdout: string; stderr: string };
  ended: Promise<Outcome>;
}

/** Starts a program with no kubeconfig but the one that the test names. */
export function start(file: string, args: string[], { input, env, cwd }: Options = {}): Running {
  const child = spawn(file, args, { cwd, env: { PATH: `${BIN}:${process.env.PATH}`, HOME: '/nonexistent', ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  // It may end without reading all of it.
  child.stdin.on('error', () => {}).end(input);
  return { child, output, ended: once(child, 'close').then(() => ({ code: child.exitCode, ...output })) };
}

export const baton = (args: string[], options?: Options): Promise<Outcome> => start('baton', args, options).ended;
