/**
 * Clears a member to go: asks its engine for objections, takes the pod out of the Services, and drains it.
 * When the order is withdrawn the drain is undone. One that cannot be undone is finished, and the member is spent.
 */
import type { Clock } from '../../base/clock.ts';
import { sleep } from '../../base/clock.ts';
import { isSameJson } from '../../base/json.ts';
import { messageOf } from '../../base/logger.ts';
import type { Clearance, Leave } from '../../protocol/messages.ts';
import type { ObservationFeed } from '../observation-feed.ts';
import type { PeerDriver } from './driver.ts';

const STEP_MS = 1000;
/** Three failed readiness probes, and kube-proxy's second. Until then a client that is sent away may be sent back. */
const WITHDRAWAL_MS = 5000;

export interface LeaverOptions {
  podUid: string;
  driver: PeerDriver;
  feed: ObservationFeed;
  clock: Clock;
}

export class Leaver {
  readonly #options: LeaverOptions;
  readonly #stopped = new AbortController();
  #order: Leave | undefined;
  #pause: AbortController | undefined;
  #isRunning = false;
  #withdrawnAt: number | undefined;
  /** Set once the engine has been asked to drain. */
  #begun: { order: Leave; sessions: number | undefined } | undefined;

  constructor(options: LeaverOptions) {
    this.#options = options;
  }

  follow(leave: Leave | undefined): void {
    const order = leave?.podUid === this.#options.podUid ? leave : undefined;
    if (order?.id === this.#order?.id) return;
    this.#order = order;
    this.#pause?.abort();
    if (!this.#isRunning) void this.#run();
  }

  stop(): void {
    this.#stopped.abort();
    this.#pause?.abort();
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    while (!this.#stopped.signal.aborted && (this.#order ?? this.#options.feed.current.clearance)) {
      const pause = new AbortController();
      this.#pause = pause;
      const order = this.#order ?? (this.#begun?.order.drain?.isReversible === false ? this.#begun.order : undefined);
      this.#report(order ? { ...(await this.#clear(order)), leaveId: order.id } : await this.#undo());
      await sleep(this.#options.clock, STEP_MS, pause.signal);
    }
    this.#isRunning = false;
  }

  async #clear(order: Leave): Promise<Clearance> {
    const { driver, feed, clock } = this.#options;
    const { signal } = this.#stopped;
    // A pod that is being deleted goes whatever its engine says.
    const objection = feed.current.leaving ? undefined : await driver.objectionTo?.(order, signal).catch(messageOf);
    if (!order.drain || (objection !== undefined && this.#withdrawnAt === undefined)) return { objection };

    this.#withdrawnAt ??= clock.now();
    const isOrdered = this.#begun !== undefined || order === this.#order;
    if (clock.now() - this.#withdrawnAt < WITHDRAWAL_MS || !isOrdered) return { objection, drain: 'draining' };
    this.#begun = { order, sessions: this.#begun?.sessions ?? driver.load?.()?.sessions };
    if (!order.drain.isReversible) feed.update({ isSpent: true });
    const outcome = await driver.drain?.(order.drain.recipients, signal).catch(messageOf);
    return {
      objection,
      drain: outcome === true ? 'drained' : 'draining',
      problem: typeof outcome === 'string' ? outcome : undefined,
      sessions: this.#begun.sessions,
    };
  }

  async #undo(): Promise<Clearance | undefined> {
    const undone = this.#begun && this.#options.driver.undrain?.(this.#stopped.signal);
    const problem = await undone?.then(() => undefined, messageOf);
    if (problem !== undefined) return { drain: 'undoing', problem };
    this.#begun = undefined;
    this.#withdrawnAt = undefined;
    return undefined;
  }

  #report(clearance: Clearance | undefined): void {
    const { feed } = this.#options;
    if (!isSameJson(clearance, feed.current.clearance)) feed.update({ clearance });
  }
}
