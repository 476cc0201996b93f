import { createInterface } from 'node:readline';
import { CliError } from './errors.ts';

/** Fails unless a person at a terminal says yes. What is piped in is no answer. */
export async function confirm(question: string): Promise<void> {
  if (!process.stdin.isTTY)
    throw new CliError('there is no terminal to ask on, so nothing was changed: pass --yes to go ahead');
  process.stderr.write(`${question} Type yes to go ahead: `);
  let answer = '';
  for await (answer of createInterface({ input: process.stdin })) break;
  if (!/^y(es)?$/i.test(answer.trim())) throw new CliError('not confirmed, so nothing was changed');
}
