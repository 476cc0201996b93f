import type { ChildProcess } from 'node:child_process';
import { spawn } from 'node:child_process';
import { basename } from 'node:path';

const KEPT_OUTPUT_LENGTH = 8192;

export interface ChildOptions {
  /** Whether its output goes to the pod's log too. */
  isLogged: boolean;
  input?: string;
  onOutput?: (chunk: string) => void;
}

/** A child process, with the end of its output kept to explain a failure. */
export class Child {
  /** Resolves when the process itself has ended, with how: "exited with 1". */
  readonly exited: Promise<string>;
  /** Resolves once its output has been read too. A process that it left behind can delay that. */
  readonly closed: Promise<void>;
  readonly #process: ChildProcess;
  #output = '';

  constructor([program = '', ...args]: readonly string[], { isLogged, input, onOutput }: ChildOptions) {
    // Its own process group, so that a signal meant for the agent does not reach it.
    const child = spawn(program, args, { detached: true, env: { ...process.env, LC_MESSAGES: 'C' } });
    this.#process = child;
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (chunk: string) => {
        this.#output = (this.#output + chunk).slice(-KEPT_OUTPUT_LENGTH);
        onOutput?.(chunk);
        if (isLogged) process.stderr.write(chunk);
      });
    }
    // A child that reads none of its input says so by how it exits.
    child.stdin.on('error', () => {}).end(input);
    this.exited = new Promise((resolve) => {
      child.once('error', (error) => resolve(`could not start (${error.message})`));
      child.once('exit', (code, signal) => resolve(signal ? `was killed by ${signal}` : `exited with ${code}`));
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
    return this.#process.pid !== undefined && this.#process.exitCode === null && this.#process.signalCode === null;
  }

  signal(signal: NodeJS.Signals): void {
    this.#process.kill(signal);
  }

  killGroup(): void {
    if (this.isRunning) process.kill(-Number(this.#process.pid), 'SIGKILL');
  }
}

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
  const lastLines = child.output.trim().split('\n').slice(-3).join(' ');
  throw new Error(`${basename(command[0] ?? '')} ${how}: ${lastLines}`);
}
