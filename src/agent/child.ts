import type { ChildProcess } from 'node:child_process';
import { basename } from 'node:path';
import { sleep, systemClock } from '../base/clock.ts';
import { endOf, howItEnded, isRunning, killGroup, lastLines, spawnGroup } from '../base/process-group.ts';

export interface ChildOptions {
  /** Whether its output goes to the pod's log too. */
  isLogged: boolean;
  input?: string;
  /** Added to the agent's own environment. */
  env?: Record<string, string>;
  onOutput?: (chunk: string, stream: 'stdout' | 'stderr') => void;
}

/** A child process, with the end of its output kept to explain a failure. */
export class Child {
  /** Resolves when the process itself has ended, with how: "exited with 1". */
  readonly exited: Promise<string>;
  /** Resolves once its output has been read too. A process that it left behind can delay that. */
  readonly closed: Promise<void>;
  readonly #process: ChildProcess;
  #output = '';

  constructor(command: readonly string[], { isLogged, input, env, onOutput }: ChildOptions) {
    const child = spawnGroup(command, env);
    this.#process = child;
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (chunk: string) => {
        this.#output = endOf(this.#output + chunk);
        onOutput?.(chunk, stream);
        if (isLogged) process.stderr.write(chunk);
      });
    }
    // A child that reads none of its input says so by how it exits.
    child.stdin.on('error', () => {}).end(input);
    this.exited = new Promise((resolve) => {
      child.once('error', (error) => resolve(`could not start (${error.message})`));
      child.once('exit', (code, signal) => resolve(howItEnded(code, signal)));
    });
    this.closed = new Promise((resolve) => child.once('close', () => resolve()));
  }

  get output(): string {
    return this.#output;
  }

  get succeeded(): boolean {
    return this.#process.exitCode === 0;
  }

  get isRunning(): boolean {
    return isRunning(this.#process);
  }

  signal(signal: NodeJS.Signals): void {
    this.#process.kill(signal);
  }

  killGroup(): void {
    killGroup(this.#process);
  }

  /** For one that has been asked to stop: waits until it has, and kills its group if that takes too long. */
  async exitOrKill(deadlineMs: number): Promise<void> {
    const cancel = systemClock.after(deadlineMs, () => this.killGroup());
    await this.exited;
    cancel();
  }

  /** Like `exited`, but kills what is left of its group, and gives up on output that any other process holds open. */
  async ended(patienceMs: number): Promise<string> {
    const how = await this.exited;
    const { pid, stdout, stderr } = this.#process;
    try {
      if (pid !== undefined) process.kill(-pid, 'SIGKILL');
    } catch {
      // It left nothing behind.
    }
    const read = new AbortController();
    void this.closed.then(() => read.abort());
    await sleep(systemClock, patienceMs, read.signal);
    stdout?.destroy();
    stderr?.destroy();
    return how;
  }
}

export const wasKilled = (how: string): boolean => how.startsWith('was killed');

/** Follows `how` in a message. The kernel gives no other sign that it was the one to kill. */
export const memoryHint = (how: string): string =>
  how.endsWith('SIGKILL') ? ', perhaps for exceeding its memory limit' : '';

/** Runs a program to its end and gives its output. The signal kills it, with whatever it started. */
export async function run(command: readonly string[], options: ChildOptions, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted();
  const child = new Child(command, options);
  const kill = (): void => child.killGroup();
  signal.addEventListener('abort', kill);
  const [how] = await Promise.all([child.exited, child.closed]);
  signal.removeEventListener('abort', kill);
  signal.throwIfAborted();
  if (child.succeeded) return child.output;
  throw new Error(`${basename(command[0] ?? '')} ${how}: ${lastLines(child.output)}`);
}
