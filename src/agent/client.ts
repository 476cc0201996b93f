import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

const ASSIGNMENT = /^(\w+)=(.*)$/s;

/**
 * Runs an engine's client on this terminal, and gives its exit code. It stands in for the shell that an image may lack.
 * The arguments are the variable that gets the password, any NAME=VALUE, and the command.
 */
export async function runClient([variable = '', ...words]: string[], password: string | undefined): Promise<number> {
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  const [program, ...args] = start < 0 ? [] : words.slice(start);
  if (program === undefined) throw new Error('usage: agent client VARIABLE [NAME=VALUE...] COMMAND...');
  const settings = words.slice(0, start).map((word) => ASSIGNMENT.exec(word)?.slice(1) ?? []);
  const env = { ...process.env, ...Object.fromEntries(settings), [variable]: password };
  const client = spawn(program, args, { env, stdio: 'inherit' });
  // The terminal sends these to the client too, and there Ctrl-C only cancels a query.
  for (const signal of ['SIGINT', 'SIGQUIT'] as const) process.on(signal, () => {});
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => client.kill(signal));
  const [code, signal] = (await once(client, 'exit')) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}
