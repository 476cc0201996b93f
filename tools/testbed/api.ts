import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { systemClock } from '../../src/base/clock.ts';
import { Client } from '../../src/kube/client.ts';
import { HttpsTransport } from '../../src/kube/https-transport.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { PATH, STATUS_PORT } from '../../src/protocol/pod-layout.ts';
import type { Command } from '../lab/lab.ts';
import { apiAccess, inLab, podProcesses } from '../lab/lab.ts';
import { ifStillThere } from '../lab/system/cgroups.ts';

const COMMAND_MS = 90_000;

let current: { token: unknown; client: Client } | undefined;

/** An admin's client for the lab that is up now. */
export function api(): Client {
  const access = apiAccess();
  if (current?.token !== access.token || !current) {
    const client = new Client({ transport: new HttpsTransport(access), clock: systemClock, timeoutMs: 30_000 });
    current = { token: access.token, client };
  }
  return current.client;
}

/** Gives the program's output, or fails with what it said. */
export async function outputOf(command: Command, title: string, input = '', timeout = COMMAND_MS): Promise<string> {
  const child = spawn(command.file, command.args, { env: command.env, timeout });
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (child.exitCode !== 0) throw new Error(`${title} failed: ${stderr.trim()}`);
  return stdout.trim();
}

export const run = (argv: string[], input = '', timeoutMs?: number): Promise<string> =>
  outputOf(inLab(argv), argv.join(' '), input, timeoutMs);

export const kubectl = (args: string[], input = '', timeoutMs?: number): Promise<string> =>
  run(['kubectl', ...args], input, timeoutMs);

export const baton = (args: string[], input = ''): Promise<string> => run(['baton', ...args], input);

export const nodeOf = (pod: Pod): number => Number(pod.spec.nodeName?.slice(1));

/** A page of a member's agent, on its read-only port. */
export async function agentPage(member: string, path: string, namespace = 'default'): Promise<unknown> {
  const proxy = `/api/v1/namespaces/${namespace}/pods/${member}:${STATUS_PORT}/proxy`;
  return JSON.parse(await kubectl(['get', '--raw', `${proxy}/${path}`]));
}

/** All that the pod runs beside Baton's own programs, which is the engine and any action under way. */
export function enginePids(pod: Pod): number[] {
  const found = podProcesses(pod.metadata.uid ?? '').filter(({ command }) => !command.startsWith(`${PATH.programs}/`));
  return found.map(({ pid }) => pid);
}

export function killEngine(pod: Pod): number[] {
  const pids = enginePids(pod);
  if (pids.length === 0) throw new Error(`${pod.metadata.name} runs no engine`);
  for (const pid of pids) ifStillThere(() => process.kill(pid, 'SIGKILL'));
  return pids;
}

/** Signals the pod's processes whose command line matches. It is an error if there is none. */
export function signalProcesses(pod: Pod, command: RegExp, signal: NodeJS.Signals): number[] {
  const pids = podProcesses(pod.metadata.uid ?? '').flatMap((found) =>
    command.test(found.command) ? [found.pid] : [],
  );
  if (pids.length === 0) throw new Error(`No process of ${pod.metadata.name} matches ${String(command)}`);
  for (const pid of pids) process.kill(pid, signal);
  return pids;
}

/** Not its init, whose command holds the agent's. */
export const AGENT_PROCESS = /^\/baton\/lib\/ld\.so \S+ \S+ \/baton\/node /;
