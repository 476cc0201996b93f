import { chmodSync, readdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Child } from '../../agent/child.ts';
import type { DriverContext } from '../../agent/driver.ts';
import { EngineExited } from '../../agent/driver.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { configPath } from './config.ts';
import { readControlData } from './control-data.ts';

const POLL_MS = 5;
/** After its shutdown checkpoint a leader only waits for its followers, and a frozen one never answers. */
const FOLLOWERS_DRAIN_MS = 250;

/** The postmaster and its processes. */
export class Server {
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

  get recentLog(): string {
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
    const child = new Child([...command, ...args], { isLogged: true });
    this.#child = child;
    this.#isStopping = false;
    void child.exited.then((how) => {
      if (this.#child !== child || this.#isStopping) return;
      this.#killProcesses();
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
      await sleep(systemClock, Math.min(200, POLL_MS * Math.ceil(polls / 40)), signal);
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
    const deadline = AbortSignal.timeout(deadlineMs);
    let hasCheckpointed = false;
    while (child?.isRunning && !deadline.aborted) {
      await Promise.race([child.exited, sleep(systemClock, FOLLOWERS_DRAIN_MS, deadline)]);
      if (hasCheckpointed || !child.isRunning) break;
      const control = await readControlData(this.#context.dataDirectory, deadline).catch(() => undefined);
      hasCheckpointed = control?.isShutDown ?? false;
    }
    await this.kill();
  }

  async kill(): Promise<void> {
    this.#isStopping = true;
    this.#child?.signal('SIGKILL');
    await this.#child?.exited;
    while (this.#killProcesses() > 0) await sleep(systemClock, POLL_MS);
  }

  /** Backends outlive a killed postmaster, each in a session of its own. Their working directory gives them away. */
  #killProcesses(): number {
    return readdirSync('/proc').filter((pid) => {
      try {
        if (!/^\d+$/.test(pid) || readlinkSync(`/proc/${pid}/cwd`) !== this.#context.dataDirectory) return false;
        return readFileSync(`/proc/${pid}/comm`, 'utf8') === 'postgres\n' && process.kill(Number(pid), 'SIGKILL');
      } catch {
        // It ended meanwhile, or is another user's.
        return false;
      }
    }).length;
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
  if (how.startsWith('was killed')) return '';
  const lines = [
    ...log.matchAll(/(?:FATAL|PANIC): +(.*)|LOG: +(.*(?:invalid value|outside the valid|terminated by).*)/g),
  ];
  const causes = lines.slice(-2).map(([, fatal, note]) => (fatal ?? note ?? '').replace(/ \(PID \d+\)/, ''));
  return causes.length > 0 ? `: ${[...new Set(causes)].join('; ')}` : '';
}
