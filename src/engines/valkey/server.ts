import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { Child, memoryHint, wasKilled } from '../../agent/child.ts';
import type { DriverContext } from '../../agent/driver.ts';
import { EngineExited } from '../../agent/driver.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { lineOf, ownDirectives, renderDirectives, renderParameters } from './config.ts';
import { Connection, Silence } from './connection.ts';
import type { Info } from './info.ts';
import { INFO, parseInfo } from './info.ts';
import { ADMINISTRATOR, RUN_FILE } from './names.ts';
import { administratorRules, applicationRules, installCli } from './users.ts';

const POLL_MS = 5;
const LISTENS_MS = 10_000;
/** While it loads, Valkey answers only between chunks of its file. */
const BUSY_ANSWER_MS = 30_000;

/** The valkey-server process, and the agent's way into it. */
export class Server {
  readonly connection: Connection;
  /** For commands that block. */
  readonly sideConnection: Connection;
  readonly #context: DriverContext;
  readonly #onExit: (exit: EngineExited) => void;
  readonly #password = randomBytes(24).toString('hex');
  #child: Child | undefined;
  #isStopping = false;

  constructor(context: DriverContext, onExit: (exit: EngineExited) => void) {
    const open = (): Connection =>
      new Connection(() => connect(this.#runFile('socket')), ADMINISTRATOR, this.#password);
    this.#context = context;
    this.#onExit = onExit;
    this.connection = open();
    this.sideConnection = open();
  }

  get isRunning(): boolean {
    return this.#child?.isRunning ?? false;
  }

  /** Resolves when it has loaded its data. Slow commands in its file can keep it silent for any length of time. */
  async start(from: 'snapshot' | 'log', signal: AbortSignal): Promise<Info> {
    await this.kill();
    rmSync(this.#runFile('socket'), { force: true });
    writeFileSync(this.#runFile('config'), this.#config(from), { mode: 0o600 });
    installCli(this.#context, this.#password);
    const child = new Child(this.#context.command.toSpliced(1, 0, this.#runFile('config')), { isLogged: true });
    this.#child = child;
    this.#isStopping = false;
    void child.exited.then((how) => {
      if (this.#child !== child || this.#isStopping) return;
      this.#onExit(new EngineExited(`Valkey ${how}${causeIn(child.output, how)}`));
    });
    const deadline = performance.now() + LISTENS_MS;
    const retry = (error: unknown): undefined => {
      if (!(error instanceof Silence) && performance.now() > deadline) throw error;
    };
    return this.#poll(async () => {
      const info = await this.info(signal, BUSY_ANSWER_MS).catch(retry);
      return info?.isLoading ? undefined : info;
    }, signal);
  }

  async info(signal: AbortSignal, deadlineMs?: number): Promise<Info> {
    return parseInfo(await this.connection.send([INFO], { signal, deadlineMs }));
  }

  /** Fails if the server ends first. */
  until(holds: (info: Info) => boolean | Promise<boolean>, signal: AbortSignal): Promise<Info> {
    return this.#poll(async () => {
      const info = await this.info(signal, BUSY_ANSWER_MS);
      return (await holds(info)) ? info : undefined;
    }, signal);
  }

  /** Has it write a snapshot and exit. False if it had to be killed. */
  async shutDown(deadlineMs: number): Promise<boolean> {
    const child = this.#child;
    this.#isStopping = true;
    child?.signal('SIGTERM');
    await child?.exitOrKill(deadlineMs);
    await this.kill();
    return child?.succeeded ?? false;
  }

  async kill(): Promise<void> {
    this.#isStopping = true;
    this.#child?.killGroup();
    await this.#child?.exited;
    this.connection.close();
    this.sideConnection.close();
  }

  async #poll(check: () => Promise<Info | undefined>, signal: AbortSignal): Promise<Info> {
    for (let polls = 1; ; polls++) {
      signal.throwIfAborted();
      if (!this.isRunning) throw new Error('Valkey is not running');
      const info = await check();
      if (info) return info;
      await sleep(systemClock, Math.min(200, POLL_MS * Math.ceil(polls / 40)), signal);
    }
  }

  /** Later lines win, so Baton's come last. */
  #config(from: 'snapshot' | 'log'): string {
    return [
      renderParameters(this.#context.startupParameters),
      renderDirectives({ ...ownDirectives(this.#context), ...(from === 'snapshot' && { appendonly: 'no' }) }),
      lineOf(['user', ...administratorRules(this.#password)]),
      lineOf(['user', ...applicationRules(undefined), 'off']),
    ].join('');
  }

  #runFile(name: keyof typeof RUN_FILE): string {
    return join(this.#context.runDirectory, RUN_FILE[name]);
  }
}

/** Without times and pids, so that the same failure reads the same each time. */
function causeIn(log: string, how: string): string {
  if (wasKilled(how)) return memoryHint(how);
  const [, ...cause] = [...log.matchAll(/\.\d{3} # (.*)|>>> (.*)\n(.*)/g)].at(-1) ?? [];
  return cause.length > 0 ? `: ${cause.filter(Boolean).join(' ')}` : '';
}
