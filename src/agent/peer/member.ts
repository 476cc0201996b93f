import type { ActionName, Actions } from '../../api/actions.ts';
import { imageOf } from '../../api/actions.ts';
import { underWay } from '../../api/roster.ts';
import type { Clock } from '../../base/clock.ts';
import type { Logger } from '../../base/logger.ts';
import { messageOf } from '../../base/logger.ts';
import type { Random } from '../../base/random.ts';
import { HELD_RECOVERY } from '../../protocol/backups.ts';
import type { Assignment, ToAgent } from '../../protocol/messages.ts';
import { DRAIN_ON_EXIT_MS, HANDOVER_ON_EXIT_MS } from '../../protocol/pod-layout.ts';
import type { Replication } from '../../protocol/replication.ts';
import { Keeper } from '../backups/keeper.ts';
import type { Means } from '../backups/outfit.ts';
import { ObservationFeed } from '../observation-feed.ts';
import type { Volume } from '../volume.ts';
import type { PeerDriver } from './driver.ts';
import { Leaver } from './leaver.ts';
import { Rebalancer } from './rebalancer.ts';
import { dueRefounding, refound } from './refounder.ts';
import { TaskRunner } from './task-runner.ts';
import { claimsToLead, Tenure } from './tenure.ts';
import { isSeated } from './volume-check.ts';

const STORE_AGAIN_MS = 1000;
/** How long a member whose pod is being deleted waits to be told where its sessions go. */
const AWAITS_DRAIN_MS = 5000;

export interface PeerMemberOptions {
  name: string;
  podUid: string;
  driver: PeerDriver;
  /** Already checked against the driver's data. */
  volume: Volume;
  /** The images that this pod can run actions in. */
  actionImages: string[];
  clock: Clock;
  random: Random;
  log: Logger;
  backups?: Means;
}

/** A task is never stored: after a restart it could undo what has been decided since. */
const toStore = (assignment: Assignment): Assignment => ({
  ...assignment,
  roster: { ...assignment.roster, task: undefined },
  password: undefined,
  documents: undefined,
  documentsVersion: undefined,
  rebalance: undefined,
  backup: undefined,
  source: undefined,
  recovery: assignment.recovery && HELD_RECOVERY,
});

/** Runs an engine that Baton does not elect, for as long as the roster seats this volume. It needs no operator to resume. */
export class PeerMember {
  readonly feed: ObservationFeed;
  readonly #options: PeerMemberOptions;
  readonly #tasks: TaskRunner;
  readonly #leaver: Leaver;
  readonly #rebalancer: Rebalancer;
  readonly #keeper: Keeper | undefined;
  #assignment: Assignment | undefined;
  #tenure: Tenure | undefined;
  #refounding: { serial: number; abort: AbortController } | undefined;
  /** Settles when every tenure and refounding so far has ended. */
  #finished: Promise<void> = Promise.resolve();
  #isStopped = false;

  constructor(options: PeerMemberOptions) {
    const { podUid, driver, volume, clock } = options;
    const { volumeId, data, assignment } = volume.state;
    this.#options = options;
    const refounded = driver.refound ? (volume.state.refounded ?? 0) : undefined;
    this.feed = ObservationFeed.of(clock, { podUid, volumeId, data, roster: assignment?.roster, refounded });
    this.#tasks = new TaskRunner({ ...options, feed: this.feed }, () => this.#tenure?.probeNow());
    this.#leaver = new Leaver({ ...options, feed: this.feed });
    this.#rebalancer = new Rebalancer(driver, this.feed);
    this.#keeper = options.backups && new Keeper({ ...options, driver: {}, feed: this.feed }, options.backups);
    this.feed.onChange(() => this.#assignment && !this.#isStopped && this.#tasks.consider(this.#assignment));
    driver.onExit((exit) => this.#tenure?.engineExited(exit));
    if (!assignment) return;
    this.#assignment = assignment;
    driver.assign(assignment);
    this.#keeper?.follow(assignment);
    this.#leaver.follow(assignment.leave);
    this.#followSeat();
  }

  receive(message: ToAgent): void {
    if (this.#isStopped) return;
    if (message.type === 'confirmCaughtUp') this.#tenure?.confirmCaughtUp();
    if (message.type !== 'assign') return;
    const assignment = { ...message.assignment, actions: this.#runnable(message.assignment.actions) };
    const refusal = this.#refusalOf(assignment);
    if (refusal !== undefined) return this.#options.log.warn({ refusal }, 'refused an order');
    this.#assignment = assignment;
    this.#options.driver.assign(assignment);
    this.#leaver.follow(assignment.leave);
    this.#rebalancer.follow(assignment.rebalance);
    this.#keeper?.follow(assignment);
    this.feed.update({ orderId: assignment.id });
    this.#tasks.consider(assignment);
    void this.#store(assignment);
  }

  replication(): Replication {
    const { driver } = this.#options;
    return { unit: 'entries', position: driver.position?.(), load: driver.load?.(), details: driver.details?.() };
  }

  /** How much longer to stay, once the pod is being deleted, if nothing changes. */
  patienceMs(): number {
    const { role, hasServed, clearance } = this.feed.current;
    if (this.#assignment?.handsOver && claimsToLead(this.#assignment, role)) return HANDOVER_ON_EXIT_MS;
    if (!this.#assignment?.drainsOnExit || !hasServed || clearance?.drain === 'drained') return 0;
    return clearance?.drain === 'draining' ? DRAIN_ON_EXIT_MS : AWAITS_DRAIN_MS;
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#tasks.cancel();
    this.#leaver.stop();
    this.#rebalancer.follow(undefined);
    this.#tenure?.end();
    this.#refounding?.abort.abort();
    this.#keeper?.dismiss();
    await Promise.all([this.#finished, this.#keeper?.finish()]);
  }

  /** An action's new image comes with the next pod. Until then this one keeps the action as it was. */
  #runnable(actions: Actions): Actions {
    const entries = Object.entries(actions).map(([name, action]) => {
      const image = imageOf(action);
      const canRun = image === undefined || this.#options.actionImages.includes(image);
      return [name, canRun ? action : (this.#assignment?.actions[name as ActionName] ?? action)];
    });
    return Object.fromEntries(entries) as Actions;
  }

  #refusalOf({ roster }: Assignment): string | undefined {
    const current = this.#assignment?.roster;
    if (this.#options.volume.state.data === 'foreign') return 'the volume holds data that Baton did not make';
    if (current && current.datasetId !== roster.datasetId) return 'it is for another dataset';
    return current && roster.serial < current.serial ? 'it is older than the last' : undefined;
  }

  /** No engine starts under a roster that a restart would not remember. */
  async #store(assignment: Assignment): Promise<void> {
    const { volume, clock } = this.#options;
    if (assignment !== this.#assignment || this.#isStopped) return;
    try {
      await volume.update({ assignment: toStore(assignment) });
    } catch (error) {
      this.feed.update({ problem: `its order cannot be stored: ${messageOf(error)}` });
      clock.after(STORE_AGAIN_MS, () => void this.#store(assignment));
      return;
    }
    this.#followSeat();
  }

  #followRefounding(): void {
    const { name, volume } = this.#options;
    const serial = dueRefounding(name, volume);
    if (serial === this.#refounding?.serial) return;
    this.#refounding?.abort.abort();
    this.#refounding = undefined;
    if (serial === undefined) return;
    const abort = new AbortController();
    this.#refounding = { serial, abort };
    this.#finished = this.#finished.then(() => refound({ ...this.#options, feed: this.feed }, serial, abort.signal));
  }

  #followSeat(): void {
    const { name, volume, driver } = this.#options;
    const { assignment } = volume.state;
    // A driver that takes settings while it runs reports a generation once that is in force.
    this.feed.update({ roster: assignment?.roster, ...(!driver.configure && { generation: assignment?.generation }) });
    if (this.#isStopped) return;
    this.#followRefounding();
    if (!isSeated(name, volume) || underWay(assignment?.roster)) this.#tenure?.end();
    else if (!this.#tenure || this.#tenure.hasEnded) {
      const tenure = new Tenure({
        ...this.#options,
        feed: this.feed,
        keeper: this.#keeper,
        assignment: () => this.#assignment,
      });
      this.#tenure = tenure;
      this.#finished = this.#finished.then(() => tenure.run());
    }
  }
}
