import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Child, memoryHint, wasKilled } from '../../agent/child.ts';
import type { DriverContext } from '../../agent/driver.ts';
import { EngineExited } from '../../agent/driver.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { configPath } from './config.ts';
import { readControlState } from './control-data.ts';
import { killAll, processesIn } from './processes.ts';

const POLL_MS = 5;
const SEGMENT_REMOVED = /from WAL stream: ERROR: +requested WAL segment \w{24} has already been removed/;
/** It would tell whoever reads the log that nothing is archived, while the courier does that. */
const NO_ARCHIVE_COMMAND =
  /^.*archive_mode enabled, yet archiving is not configured\n(.*DETAIL: .*archive_command.*\n)?/gm;
/** After its shutdown checkpoint a leader only waits for its followers, and a frozen one never answers. */
const DRAIN_MS = { forTheFirst: 3000, forTheRest: 250 };

const pauseMs = (polls: number): number => Math.min(200, POLL_MS * Math.ceil(polls / 40));

/** The postmaster and its processes. */
export class Server {
  /** What only the log tells: how often recovery has run out of WAL, and that the upstream no longer has what it needs. */
  starvations = 0;
  lacksSegment = false;
  readonly #context: DriverContext;
  readonly #onExit: (exit: EngineExited) => void;
  #child: Child | undefined;
  #isStopping = false;

  constructor(context: DriverContext, onExit: (exit: EngineExited) => void) {
    this.#context = context;
    this.#onExit = onExit;
  }

  get isRunning(): boolean {
    return this.#child?.isRunning ?? false;
  }

  get acceptsConnections(): boolean {
    return this.#status() === 'ready';
  }

  /** The end of it. */
  get log(): string {
    return this.#child?.output ?? '';
  }

  async start(): Promise<void> {
    const { command, dataDirectory } = this.#context;
    await this.kill();
    rmSync(this.#lockFile(), { force: true });
    rmSync(join(this.#context.runDirectory, `.s.PGSQL.${this.#context.port}.lock`), { force: true });
    // The kubelet may have opened the directory to the pod's group.
    chmodSync(dataDirectory, 0o700);
    const args = ['-D', dataDirectory, '-c', `config_file=${configPath(this.#context)}`];
    const child = new Child([...command, ...args], { isLogged: false, onOutput: (chunk) => this.#read(chunk) });
    this.starvations = 0;
    this.lacksSegment = false;
    this.#child = child;
    this.#isStopping = false;
    void child.exited.then((how) => {
      if (this.#child !== child || this.#isStopping) return;
      killAll(dataDirectory);
      this.#onExit(new EngineExited(`PostgreSQL ${how}${causeIn(child.output, how)}`));
    });
  }

  /** A postmaster that has not yet written its lock file would die of the signal. */
  reload(): void {
    if (this.#status() !== undefined) this.#child?.signal('SIGHUP');
    else if (this.isRunning) systemClock.after(POLL_MS, () => this.reload());
  }

  /** Polls until the check gives a value. Fails if the server ends first. */
  async until<T>(check: () => Promise<T | undefined> | T | undefined, signal: AbortSignal): Promise<T> {
    for (let polls = 1; ; polls++) {
      signal.throwIfAborted();
      if (!this.isRunning) throw new Error('PostgreSQL is not running');
      const value = await check();
      if (value !== undefined) return value;
      await sleep(systemClock, pauseMs(polls), signal);
    }
  }

  async untilItAcceptsConnections(signal: AbortSignal): Promise<void> {
    await this.until(() => this.acceptsConnections || undefined, signal);
  }

  /** A fast shutdown, cut short by a kill once nothing is left to gain or the time is up. */
  async stop(deadlineMs: number): Promise<void> {
    const child = this.#child;
    this.#isStopping = true;
    child?.signal('SIGINT');
    const senders = this.#senders();
    let deadline = performance.now() + deadlineMs;
    const shorten = (ms: number): number => (deadline = Math.min(deadline, performance.now() + ms));
    let hasCheckpointed = false;
    for (let polls = 1; child?.isRunning && performance.now() < deadline; polls++) {
      await Promise.race([child.exited, sleep(systemClock, Math.min(pauseMs(polls), deadline - performance.now()))]);
      if (!child.isRunning) break;
      hasCheckpointed ||= (await readControlState(this.#context.dataDirectory)).isShutDown;
      if (!hasCheckpointed) continue;
      const left = senders.filter((pid) => existsSync(`/proc/${pid}`)).length;
      if (left === 0 && senders.length > 0) break;
      shorten(left < senders.length ? DRAIN_MS.forTheRest : DRAIN_MS.forTheFirst);
    }
    await this.kill();
  }

  async kill(): Promise<void> {
    this.#isStopping = true;
    this.#child?.signal('SIGKILL');
    await this.#child?.exited;
    while (killAll(this.#context.dataDirectory) > 0) await sleep(systemClock, POLL_MS);
  }

  #read(log: string): void {
    process.stderr.write(log.replaceAll(NO_ARCHIVE_COMMAND, ''));
    if (log.includes('waiting for WAL to become available')) this.starvations++;
    this.lacksSegment ||= SEGMENT_REMOVED.test(log);
  }

  #senders(): number[] {
    return processesIn(this.#context.dataDirectory)
      .filter(({ title }) => title.includes(': walsender '))
      .map(({ pid }) => pid);
  }

  #lockFile(): string {
    return join(this.#context.dataDirectory, 'postmaster.pid');
  }

  #status(): string | undefined {
    if (!this.isRunning) return undefined;
    try {
      return readFileSync(this.#lockFile(), 'utf8').split('\n')[7]?.trim() ?? 'starting';
    } catch {
      return undefined;
    }
  }
}

/** Without times and pids, so that the same failure reads the same each time. */
function causeIn(log: string, how: string): string {
  if (wasKilled(how)) return memoryHint(how);
  const lines = [
    ...log.matchAll(/(?:FATAL|PANIC): +(.*)|LOG: +(.*(?:invalid value|outside the valid|terminated by).*)/g),
  ];
  const causes = lines.slice(-2).map(([, fatal, note]) => (fatal ?? note ?? '').replace(/ \(PID \d+\)/, ''));
  return causes.length > 0 ? `: ${[...new Set(causes)].join('; ')}` : '';
}
