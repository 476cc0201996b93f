import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';

export type Program = ChildProcessByStdio<Writable, Readable, null>;

/** The job is the first line of its input, where no list of processes shows a password. */
export function startJob(
  { file, args, env }: { file: string; args: string[]; env?: NodeJS.ProcessEnv },
  job: object,
): Program {
  const child = spawn(file, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  child.stdin.on('error', () => {}).write(`${JSON.stringify(job)}\n`);
  return child;
}

/** The JSON that it prints. `what` ends the sentence "Could not". */
export async function resultOf(program: Program, what: string): Promise<unknown> {
  const [output] = await Promise.all([text(program.stdout), once(program, 'close')]);
  if (program.exitCode !== 0) throw new Error(`Could not ${what}. The error is printed above.`);
  return JSON.parse(output);
}

export const idsFrom = async (reader: Program): Promise<Set<string>> =>
  new Set((await resultOf(reader, 'read the ids back')) as string[]);
