import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { searchPath } from '../paths.ts';
import { interruption } from './exclusive.ts';

interface ExecOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs?: number;
}

/** Runs a program to its end and returns its output. A failure carries what it printed. */
export async function exec(argv: readonly string[], options: ExecOptions = {}): Promise<string> {
  const { cwd, env = process.env, input, timeoutMs = 120_000 } = options;
  const signal = interruption();
  signal?.throwIfAborted();
  // The program dies with this process, so that a crash leaves nothing at work behind the back of `down`.
  const child = spawn('setpriv', ['--pdeathsig', 'KILL', '--', ...argv], { cwd, env: { ...env, PATH: searchPath() } });
  const stop = (): void => {
    child.kill('SIGKILL');
    // A grandchild could hold the pipes open.
    for (const stream of child.stdio) stream?.destroy();
  };
  const timer = setTimeout(stop, timeoutMs);
  signal?.addEventListener('abort', stop);
  let stdout = '';
  let stderr = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => (stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
  // A program that exits without reading its input is reported by its exit code.
  child.stdin.on('error', () => {}).end(input);
  try {
    await once(child, 'close');
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
  signal?.throwIfAborted();
  if (child.exitCode === 0) return stdout;
  const outcome = child.killed ? `did not finish in ${timeoutMs / 1000} s` : 'failed';
  throw new Error(`\`${argv.join(' ')}\` ${outcome}:\n${(stderr || stdout).trim()}`);
}

export function findProgram(name: string, path: string = searchPath()): string | undefined {
  return path
    .split(':')
    .map((folder) => join(folder, name))
    .find((file) => {
      try {
        accessSync(file, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
