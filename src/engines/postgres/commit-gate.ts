import type { Acknowledgers, DriverContext } from '../../agent/driver.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import type { ConfigFiles } from './config-files.ts';
import { NOBODY } from './config.ts';
import { closeClientSessions, localSession } from './session.ts';

const POLL_MS = 10;
/** Both within the margin that the operator adds to a lease. */
const SHUT_OUT_AFTER_MS = 1000;
const GIVE_UP_AFTER_MS = 1800;

const TRIAL_COMMIT = "set synchronous_commit = on; select pg_logical_emit_message(true, 'baton', '')";
const END_IF_WAITING =
  "select pg_terminate_backend(pid) from pg_stat_activity where pid = $1 and wait_event = 'SyncRep'";

/**
 * Makes commits wait for followers.
 *
 * When `synchronous_standby_names` stops being empty, commits begin to wait only once the checkpointer has reloaded,
 * and it does not during a fast checkpoint or a sync. Every view shows the new rule meanwhile. So the gate first waits
 * for nobody, until it has seen a commit of its own held up.
 */
export class CommitGate {
  readonly #context: DriverContext;
  readonly #config: ConfigFiles;
  readonly #onUnfenced: () => void;
  #wanted = NOBODY;
  /** Whether the running server may believe that no commit has to wait. */
  #mayBeOpen = false;
  #closing: AbortController | undefined;

  /** `onUnfenced` is called when writes must stop, and neither a waiting commit nor a shut-out could be seen in time. */
  constructor(context: DriverContext, config: ConfigFiles, onUnfenced: () => void) {
    this.#onUnfenced = onUnfenced;
    this.#context = context;
    this.#config = config;
  }

  /** The rule, unless commits may still slip past it. */
  get rule(): Acknowledgers | undefined {
    return this.#closing ? undefined : this.#wanted;
  }

  require(acknowledgers: Acknowledgers): void {
    this.#wanted = acknowledgers;
    if (acknowledgers.count === 0 || !this.#mayBeOpen) this.settle();
    else if (!this.#closing) {
      this.#closing = new AbortController();
      this.#config.change({ acknowledgers: NOBODY });
      void this.#close(this.#closing.signal);
    }
  }

  /** For when the setting is known to take effect as it is written, as it does at a start. */
  settle(): void {
    this.#closing?.abort();
    this.#closing = undefined;
    this.#mayBeOpen = this.#wanted.count === 0;
    this.#config.change({ acknowledgers: this.#wanted, admitsClients: true });
  }

  async #close(signal: AbortSignal): Promise<void> {
    const [trial, witness] = [localSession(this.#context), localSession(this.#context)];
    const startedAt = performance.now();
    const isLeaseOver = (): boolean => this.#wanted.names.length === 0;
    // Open sessions commit on while the postmaster is hung or cannot fork, and then neither query below is answered.
    const cancelGivingUp = systemClock.after(GIVE_UP_AFTER_MS, () => {
      if (isLeaseOver() && !signal.aborted) this.#onUnfenced();
    });
    let pid: number | undefined;
    while (!signal.aborted) {
      try {
        if (pid === undefined) {
          ({ pid } = await trial.row<{ pid: number }>({ text: 'select pg_backend_pid() as pid' }, signal));
          const tryAgain = (): void => (pid = undefined);
          trial.query({ text: TRIAL_COMMIT, timeoutMs: 60_000 }, signal).then(tryAgain, tryAgain);
        }
        await sleep(systemClock, POLL_MS, signal);
        const ended = await witness.query({ text: END_IF_WAITING, values: [pid] }, signal);
        if (ended.length > 0 && !signal.aborted) this.settle();
        else if (isLeaseOver() && performance.now() - startedAt > SHUT_OUT_AFTER_MS) {
          // A lease has ended, and a successor may soon be chosen.
          this.#config.change({ admitsClients: false });
          await closeClientSessions(witness, signal);
          cancelGivingUp();
        }
      } catch {
        await sleep(systemClock, 10 * POLL_MS, signal);
      }
    }
    cancelGivingUp();
    trial.close();
    witness.close();
  }
}
