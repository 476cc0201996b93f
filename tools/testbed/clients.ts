import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Program } from '../../src/check/program.ts';
import { startJob } from '../../src/check/program.ts';
import { onNode } from '../lab/lab.ts';
import type { ClientJob } from '../../src/check/job.ts';

const inLedger = (path: string): string => fileURLToPath(new URL(`../ledger/${path}`, import.meta.url));

export function bundledClient(engine: string): string {
  const own = inLedger(`clients/${engine}.ts`);
  return existsSync(own) ? own : inLedger(`../../src/check/clients/${engine}.ts`);
}

export const startClient = (node: number, job: ClientJob): Program => startProgram(node, 'client-process.ts', job);

/** Runs a program of tools/ledger in a node's network. Its job is the first line of its input. */
export function startProgram(node: number, name: string, job: object): Program {
  const program = [process.execPath, `--import=${import.meta.resolve('tsx')}`, inLedger(name)];
  return startJob(onNode(node, program), job);
}
