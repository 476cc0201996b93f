import { join } from 'node:path';
import { Child, memoryHint, wasKilled } from '../../agent/child.ts';
import type { DriverContext } from '../../agent/driver.ts';
import { EngineExited } from '../../agent/driver.ts';
import { replacePrivateFile } from '../../agent/files.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { LAME_DUCK_SECONDS } from './config.ts';
import type { Block } from './syntax.ts';
import { configText } from './syntax.ts';

const RELOAD_MS = 10_000;
/** After a handover's 20 s, this still ends within the pod's grace. */
const STOP_MS = (LAME_DUCK_SECONDS + 5) * 1000;

/** Anchored, because a client can get text of its own into the middle of a line. */
const LOG_LINE = /^\[\d+\] \S+ \S+ \[(?:INF|ERR)\] (.*)$/;
const REFUSED = 'Failed to reload server configuration: ';

/** One run of a nats-server process. It says how a reload went only in its log. */
export class Server {
  readonly #path: string;
  readonly #child: Child;
  /** Unset while it is not known which configuration is in force. */
  #inForce: string | undefined;
  #unfinishedLine = '';
  #takesSignals = false;
  #isEnding = false;
  #onReload: ((rejection?: string) => void) | undefined;

  constructor(context: DriverContext, file: string, config: Block, onExit: (exit: EngineExited) => void) {
    this.#path = join(context.runDirectory, file);
    this.#inForce = configText(config);
    replacePrivateFile(this.#path, this.#inForce);
    const child = new Child([...context.command, '--config', this.#path], {
      isLogged: true,
      onOutput: (chunk) => this.#read(chunk),
    });
    this.#child = child;
    void Promise.all([child.exited, child.closed]).then(([how]) => {
      if (!this.#isEnding) onExit(new EngineExited(`nats-server ${how}${causeIn(child.output, how)}`));
    });
  }

  get isRunning(): boolean {
    return this.#child.isRunning;
  }

  runsOn(config: Block): boolean {
    return configText(config) === this.#inForce;
  }

  /** Has the next reload happen even if its configuration is the same, since the files that it names are not. */
  forgetConfig(): void {
    this.#inForce = undefined;
  }

  /** Gives the server's own words if it refuses. It then runs on as before. */
  async reload(config: Block, signal: AbortSignal): Promise<string | undefined> {
    const [text, before] = [configText(config), this.#inForce];
    if (text === before || this.#isEnding) return undefined;
    if (!this.#takesSignals) throw new Error('nats-server is still starting');
    const answered = new AbortController();
    let verdict: string | undefined;
    this.#onReload = (rejection) => {
      verdict = rejection;
      answered.abort();
    };
    this.#inForce = undefined;
    replacePrivateFile(this.#path, text);
    this.#child.signal('SIGHUP');
    await sleep(systemClock, RELOAD_MS, AbortSignal.any([signal, answered.signal]));
    if (!answered.signal.aborted) throw new Error(`nats-server did not reload within ${RELOAD_MS / 1000} s`);
    this.#inForce = verdict === undefined ? text : before;
    return verdict && withoutPlace(verdict);
  }

  /** It takes no more clients, passes on what it leads, sends its clients away one by one, and exits. */
  enterLameDuck(): void {
    this.#isEnding = true;
    if (this.isRunning) this.#child.signal(this.#takesSignals ? 'SIGUSR2' : 'SIGINT');
  }

  async stop(): Promise<void> {
    this.enterLameDuck();
    await this.#child.exitOrKill(STOP_MS);
  }

  #read(chunk: string): void {
    const lines = (this.#unfinishedLine + chunk).split('\n');
    this.#unfinishedLine = lines.pop() ?? '';
    for (const message of lines.map((line) => LOG_LINE.exec(line)?.[1])) {
      if (message === 'Server is ready') this.#takesSignals = true;
      else if (message === 'Reloaded server configuration') this.#onReload?.();
      else if (message?.startsWith(REFUSED)) this.#onReload?.(message.slice(REFUSED.length));
    }
  }
}

/** A line of a file that the user never sees tells them nothing. */
const withoutPlace = (message: string): string => message.replace(/^\S+\.conf:\d+:\d+: /, '');

/** Without times or process ids, so that the same failure reads the same each time. */
export function causeIn(log: string, how: string): string {
  if (wasKilled(how)) return memoryHint(how);
  const cause = /(?:^nats-server: |\[FTL\] |^(?=panic: ))(.*)/m.exec(log)?.[1];
  return cause === undefined ? '' : `: ${withoutPlace(cause)}`;
}
