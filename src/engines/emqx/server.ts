import { Child, memoryHint, run, wasKilled } from '../../agent/child.ts';
import { EngineExited } from '../../agent/driver.ts';
import type { Api } from './api.ts';
import { complaintInLog } from './complaint.ts';
import { Rejection } from './settings.ts';
import type { Value } from './tree.ts';

/** What a drain leaves of a pod's grace period, less a margin. */
const STOP_MS = 12_000;
const CHECK_MS = 60_000;
const OUTPUT_ENDS_MS = 1000;

export interface Launch {
  command: string[];
  env: Record<string, string>;
  /** The values that no message may quote. */
  secrets: () => Value;
}

/** Has EMQX judge what it would be started with. That works beside a running node. */
export async function checkLaunch({ command, env, secrets }: Launch, outer: AbortSignal): Promise<void> {
  let log = '';
  const signal = AbortSignal.any([outer, AbortSignal.timeout(CHECK_MS)]);
  const options = { isLogged: false, env, onOutput: (chunk: string) => (log += chunk) };
  try {
    await run([...command, 'check_config'], options, signal);
  } catch {
    const complaint = signal.aborted ? undefined : complaintInLog(log, secrets());
    throw complaint === undefined ? new Error('emqx check_config ended without a verdict') : new Rejection(complaint);
  }
}

/** One run of the EMQX process. */
export class Server {
  readonly api: Api;
  readonly #child: Child;
  readonly #ended = new AbortController();

  constructor({ command, env, secrets }: Launch, api: Api, onExit: (exit: EngineExited) => void) {
    this.api = api;
    const child = new Child([...command, 'foreground'], { isLogged: true, env });
    this.#child = child;
    void child.ended(OUTPUT_ENDS_MS).then((how) => {
      if (this.life.aborted) return;
      this.#end();
      const cause = wasKilled(how) ? undefined : complaintInLog(child.output, secrets());
      onExit(new EngineExited(`EMQX ${how}${memoryHint(how)}${cause === undefined ? '' : `: ${cause}`}`));
    });
  }

  /** Aborted once the process has exited, or has been told to. */
  get life(): AbortSignal {
    return this.#ended.signal;
  }

  async stop(): Promise<void> {
    this.#end();
    if (this.#child.isRunning) this.#child.signal('SIGTERM');
    await this.#child.exitOrKill(STOP_MS);
  }

  #end(): void {
    this.#ended.abort(new Error('EMQX is not running'));
    this.api.close();
  }
}
