/** Runs an engine's own tool with the data on a pipe. The signal kills it, with whatever it started. */
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { endOf, howItEnded, killGroup, lastLines, spawnGroup } from '../base/process-group.ts';

export interface Tool {
  command: string[];
  env?: Record<string, string>;
  /** Makes what it said fit for status. The default is its last lines. */
  excerpt?: (said: string) => string;
}

interface Run {
  child: ChildProcessWithoutNullStreams;
  /** Gives what it said, or fails with that. */
  ended: Promise<string>;
  kill: () => void;
}

function start({ command, env, excerpt = lastLines }: Tool, signal: AbortSignal): Run {
  signal.throwIfAborted();
  const child = spawnGroup(command, env);
  const kill = (): void => killGroup(child);
  let said = '';
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => (said = endOf(said + chunk)));
  signal.addEventListener('abort', kill);
  const ended = new Promise<string>((resolve, reject) => {
    const fail = (how: string): void =>
      reject(new Error(`${basename(command[0] ?? '')} ${how}${said.trim() && `: ${excerpt(said)}`}`));
    child.once('error', (error) => fail(`could not start (${error.message})`));
    child.once('close', (code, killer) => (code === 0 ? resolve(said) : fail(howItEnded(code, killer))));
  }).finally(() => signal.removeEventListener('abort', kill));
  ended.catch(() => {});
  return { child, ended, kill };
}

/** Yields its standard output, and returns its standard error. */
export async function* outputOf(tool: Tool, signal: AbortSignal): AsyncGenerator<Buffer, string> {
  const { child, ended, kill } = start(tool, signal);
  child.stdin.on('error', () => {}).end();
  try {
    yield* child.stdout as AsyncIterable<Buffer>;
    return await ended;
  } finally {
    kill();
  }
}

/** All of the input is read, even if the tool wants less, since only its end shows that it was sound. */
export async function feed(tool: Tool, input: AsyncIterable<Buffer>, signal: AbortSignal): Promise<void> {
  const { child, ended, kill } = start(tool, signal);
  child.stdout.resume();
  const rest = input[Symbol.asyncIterator]();
  let fault: unknown;
  const chunks = async function* (): AsyncGenerator<Buffer> {
    try {
      for (let next = await rest.next(); !next.done; next = await rest.next()) yield next.value;
    } catch (error) {
      fault = error;
      kill();
    }
  };
  await pipeline(chunks, child.stdin).catch(() => {});
  while (fault === undefined && !(await rest.next()).done) signal.throwIfAborted();
  await ended.catch((error: unknown) => (fault ??= error));
  if (fault !== undefined) throw fault;
}
