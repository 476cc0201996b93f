import { Child } from '../../agent/child.ts';
import { systemClock } from '../../base/clock.ts';
import type { Variables } from './variables.ts';

/** With the wait for a handover, this fits into the pod's grace period. */
const STOPS_WITHIN_MS = 30_000;
const LAST_OUTPUT_MS = 2000;

/** One run of the engine's command. When that process ends, so does the rest of its group. */
export class EngineProcess {
  readonly #child: Child;
  readonly #ended: Promise<void>;
  #isStopping = false;

  constructor(command: string[], env: Variables, onExit: (how: string, output: string) => void) {
    const child = new Child(command, { isLogged: true, env });
    this.#child = child;
    this.#ended = child.ended(LAST_OUTPUT_MS).then((how) => {
      if (!this.#isStopping) onExit(how, child.output);
    });
  }

  get isRunning(): boolean {
    return this.#child.isRunning;
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    if (this.isRunning) this.#child.signal('SIGTERM');
    const cancel = systemClock.after(STOPS_WITHIN_MS, () => this.#child.killGroup());
    await this.#ended;
    cancel();
  }
}
