import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot, searchPath, state } from '../paths.ts';
import { joinLines } from './cgroup-layout.ts';
import { cgroupLayout, createGroup, groupFolders, processesIn } from './cgroups.ts';
import { interruption } from './exclusive.ts';

export function isRunning(name: string): boolean {
  return processesIn(groupFolders(name)).length > 0;
}

/** The command line of one of the lab's own daemons. */
export function daemonScript(name: string, ...args: string[]): string[] {
  return [process.execPath, '--import=tsx', join(repositoryRoot, 'tools', 'lab', 'daemons', `${name}.ts`), ...args];
}

/** Starts a program that outlives this process, in the cgroup of that name, unless it already runs. */
export async function ensureDaemon(name: string, argv: readonly string[]): Promise<void> {
  interruption()?.throwIfAborted();
  if (isRunning(name)) return;
  const layout = cgroupLayout();
  createGroup(layout, name);
  const log = openSync(logPath(name), 'a');
  const script = [...joinLines(layout, name), `exec "$@" >&2`].join('\n');
  const child = spawn('sh', ['-ec', script, name, ...argv], {
    cwd: repositoryRoot,
    detached: true,
    env: { PATH: searchPath() },
    stdio: ['ignore', 'pipe', log],
  });
  closeSync(log);
  // The pipe closes once the shell has joined the cgroup and turned its output to the log.
  if (child.stdout) await once(child.stdout.resume(), 'close');
  child.unref();
}

/** Lets a wait fail at once, with the cause, instead of at its deadline. */
export function assertRunning(name: string): void {
  if (isRunning(name)) return;
  const tail = readFileSync(logPath(name), 'utf8').trim().split('\n').slice(-10).join('\n');
  throw new Error(`The lab's ${name} has exited. ${logPath(name)} ends with:\n${tail}`);
}

export function logPath(name: string): string {
  return join(state.logs, `${name}.log`);
}
