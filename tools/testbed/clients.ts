import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onNode } from '../lab/lab.ts';
import type { ClientJob } from '../ledger/client-process.ts';

const inLedger = (path: string): string => fileURLToPath(new URL(`../ledger/${path}`, import.meta.url));

export const bundledClient = (engine: string): string => inLedger(`clients/${engine}.ts`);

export type Program = ChildProcessByStdio<Writable, Readable, null>;

export const startClient = (node: number, job: ClientJob): Program => startProgram(node, 'client-process.ts', job);

/** Runs a program of tools/ledger in a node's network. Its job is the first line of its input. */
export function startProgram(node: number, name: string, job: object): Program {
  const program = [process.execPath, `--import=${import.meta.resolve('tsx')}`, inLedger(name)];
  const { file, args, env } = onNode(node, program);
  const child = spawn(file, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  child.stdin.on('error', () => {}).write(`${JSON.stringify(job)}\n`);
  return child;
}

export async function readStoredIds(
  node: number,
  job: Pick<ClientJob, 'client' | 'credentials'>,
): Promise<Set<string>> {
  const child = startClient(node, { ...job, task: 'read', patienceMs: 5000 });
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (child.exitCode !== 0) throw new Error(`${job.client} could not read the ids back. Its error is printed above.`);
  return new Set(JSON.parse(output) as string[]);
}
