import { timeoutMsOf } from '../../api/actions.ts';
import type { Clock } from '../../base/clock.ts';
import type { Logger } from '../../base/logger.ts';
import { messageOf } from '../../base/logger.ts';
import type { Assignment } from '../../protocol/messages.ts';
import type { ObservationFeed } from '../observation-feed.ts';
import type { PeerDriver } from './driver.ts';
import { claimsToLead } from './tenure.ts';

/** A driver that keeps the deadline itself says more about what it had got. */
const DRIVER_REPORTS_MS = 1000;

export interface TaskRunnerOptions {
  name: string;
  driver: PeerDriver;
  feed: ObservationFeed;
  clock: Clock;
  log: Logger;
}

/** Runs the roster's task once, if it is this member's, and only for as long as the roster asks for it. */
export class TaskRunner {
  readonly #options: TaskRunnerOptions;
  readonly #onEnd: () => void;
  #current: { id: number; abort: AbortController } | undefined;

  constructor(options: TaskRunnerOptions, onEnd: () => void) {
    this.#options = options;
    this.#onEnd = onEnd;
  }

  consider(assignment: Assignment): void {
    const {
      roster: { task },
      actions,
    } = assignment;
    const { name, driver, feed, clock, log } = this.#options;
    if (task?.runner !== name || task.failure) return this.cancel();
    const { ready, role } = feed.current;
    // The next pod of a leader that has handed over can still find that task in the roster.
    const isFit = ready && (task.action !== 'switchover' || claimsToLead(assignment, role));
    if (task.id === this.#current?.id || !isFit) return;
    this.cancel();
    const { id, action, target } = task;
    const abort = new AbortController();
    this.#current = { id, abort };
    const timeoutMs = timeoutMsOf(action, actions);
    const end = (state: 'succeeded' | 'failed', output: string): void => {
      cancelDeadline();
      if (abort.signal.aborted) return;
      abort.abort();
      log.info({ action, target, output }, `the action ${state}`);
      feed.update({ task: { id, state, output } });
      this.#onEnd();
    };
    const cancelDeadline = clock.after(timeoutMs + DRIVER_REPORTS_MS, () =>
      end('failed', `${action} did not end within ${timeoutMs / 1000} s`),
    );
    feed.update({ task: { id, state: 'running', output: '' } });
    driver.perform(action, target, abort.signal).then(
      (output) => end('succeeded', output),
      (error: unknown) => end('failed', messageOf(error)),
    );
  }

  cancel(): void {
    this.#current?.abort.abort();
  }
}
