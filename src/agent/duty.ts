import type { Clock } from '../base/clock.ts';
import type { Logger } from '../base/logger.ts';
import { messageOf } from '../base/logger.ts';
import { HELD_RECOVERY } from '../protocol/backups.ts';
import type { Order } from '../protocol/messages.ts';
import type { Keeper } from './backups/keeper.ts';
import type { Driver, Probe } from './driver.ts';
import { EngineExited } from './driver.ts';
import { Health } from './health.ts';
import type { ObservationFeed } from './observation-feed.ts';
import { PasswordCheck } from './password-check.ts';
import { Provider } from './provider.ts';
import type { Transition } from './transitions.ts';
import { becomeFollower, becomeLeader, becomeSealed, upstreamOf } from './transitions.ts';
import type { Volume } from './volume.ts';
import { WriteRule } from './write-rule.ts';

/** Quick at first, since the operator waits to see a change work. Only the leader can tell it that writes are back. */
const PROBE_MS = { leader: 15, follower: 100, sealed: 200, steady: 500, whileSourceEnds: 30 };
const RETRY_MS = { first: 100, last: 5000 };
const RESTART_HUNG_AFTER_MS = 30_000;
const ASK_LEADER_EVERY_MS = 4000;
/** Data that was just rewound or copied, and crashes the engine this often, is copied again. */
const CRASHES_BEFORE_COPY = 3;

const TRANSITIONS = { sealed: becomeSealed, leader: becomeLeader, follower: becomeFollower };
const NOT_REPLICATING = {
  streaming: false,
  followers: [],
  closeFollowers: [],
  confirmedSerial: undefined,
  sourceStage: undefined,
  sourceWait: undefined,
};
/** A crash, a rewind or a copy can take a password back. */
const UNCHECKED = { passwordVersion: undefined };

const UNPROVIDED = { contentsVersion: undefined, contentsProblem: undefined };

export interface DutyOptions {
  name: string;
  driver: Driver;
  volume: Volume;
  feed: ObservationFeed;
  clock: Clock;
  log: Logger;
  keeper: Keeper | undefined;
}

const withoutSecrets = (order: Order): Order => ({
  ...order,
  password: undefined,
  contents: undefined,
  backup: undefined,
  source: undefined,
  recovery: order.recovery && HELD_RECOVERY,
});

/** Being sealed, the leader or a follower in one epoch: getting there, and staying there. */
export class Duty {
  readonly #options: DutyOptions;
  readonly #goal: keyof typeof TRANSITIONS;
  readonly #ended = new AbortController();
  readonly #health = new Health();
  readonly #password: PasswordCheck;
  readonly #provider: Provider;
  #probe: Probe | undefined;
  #order: Order;
  /** The order that the engine is known to be carrying out. */
  #fulfilled: Order | undefined;
  #fulfilledAt = 0;
  #rule: WriteRule | undefined;
  #setback: string | undefined;
  /** Why a follower that is adrift could not reach its leader. */
  #obstacle: string | undefined;
  #failedStep: string | undefined;
  #failures = 0;
  #crashes = 0;
  #unhandledExit: EngineExited | undefined;
  #askedLeaderAt = -Infinity;
  #wake: (() => void) | undefined;

  constructor(options: DutyOptions, order: Order) {
    const { leader } = order.record;
    this.#options = options;
    this.#password = new PasswordCheck(options);
    this.#provider = new Provider(options);
    this.#order = order;
    this.#goal = leader === options.name ? 'leader' : (leader ?? order.source) ? 'follower' : 'sealed';
  }

  /** Undefined unless the engine answered when it was last asked. */
  get latestProbe(): Probe | undefined {
    return this.#probe;
  }

  amend(order: Order): void {
    if (order.id === this.#order.id) return;
    this.#order = order;
    this.#wake?.();
  }

  end(): void {
    this.#ended.abort();
    this.#wake?.();
  }

  engineExited(exit: EngineExited): void {
    this.#unhandledExit = exit;
    this.#probe = undefined;
    this.#crashes++;
    this.#options.log.error({ error: exit.message }, 'the engine exited');
    const down = { engine: 'crashed', state: 'changing', ready: false, problem: exit.message } as const;
    this.#options.feed.update({ ...down, ...NOT_REPLICATING, ...UNCHECKED });
  }

  async run(): Promise<void> {
    const { clock } = this.#options;
    while (!this.#ended.signal.aborted) {
      const order = this.#order;
      let delayMs: number;
      try {
        this.#throwIfExited();
        if (this.#fulfilled !== order) await this.#fulfil(order).catch((error: unknown) => this.#carryOnAfter(error));
        await this.#tend(order);
        delayMs = Math.min(PROBE_MS.steady, PROBE_MS[this.#goal] + (clock.now() - this.#fulfilledAt) / 2);
        if (order.source?.isEnding) delayMs = PROBE_MS.whileSourceEnds;
      } catch (error) {
        delayMs = this.#failed(error);
        await this.#restartIfHung();
      }
      if (order === this.#order && !this.#ended.signal.aborted) await this.#pause(delayMs);
    }
    this.#rule?.end();
  }

  async #fulfil(order: Order): Promise<void> {
    const { name, driver, volume, feed, clock, log } = this.#options;
    await this.#store(order);
    if (volume.state.data === 'catching-up' && this.#crashes === CRASHES_BEFORE_COPY) await this.#discardData();
    const mayBeWiped = volume.state.data === 'intact' && feed.current.engine === 'crashed';
    if (mayBeWiped && !(await driver.hasData())) await this.#discardData();
    if (this.#goal === 'leader') {
      this.#rule ??= new WriteRule(name, driver, clock, order.record);
      this.#rule.adopt(order.record);
    }
    await TRANSITIONS[this.#goal](this.#transition(order));
    this.#throwIfExited();
    this.#fulfilled = order;
    this.#setback = undefined;
    this.#fulfilledAt = clock.now();
    if (feed.current.state !== this.#goal) log.info({ epoch: order.record.epoch }, `now ${this.#goal}`);
    feed.update({ state: this.#goal, data: volume.state.data, generation: order.generation, activity: undefined });
  }

  /** An engine that is already at its post is still watched when an amendment fails, perhaps because it has hung. */
  #carryOnAfter(error: unknown): void {
    const isAtPost = this.#fulfilledAt > 0 && this.#options.feed.current.state === this.#goal;
    if (!isAtPost || this.#ended.signal.aborted) throw error;
    this.#setback = messageOf(error);
  }

  #throwIfExited(): void {
    if (this.#unhandledExit) throw this.#unhandledExit;
  }

  /** Nothing is done or reported for an epoch until a restart would remember it. */
  async #store(order: Order): Promise<void> {
    const { driver, volume, feed } = this.#options;
    const { signal } = this.#ended;
    const stored = volume.state.order;
    const rejectedParameters = await driver.configure(order, signal);
    const parameters = rejectedParameters === undefined ? order.parameters : (stored?.parameters ?? {});
    if (rejectedParameters !== undefined) await driver.configure({ ...order, parameters }, signal);
    if (stored?.id !== order.id) await volume.update({ order: withoutSecrets({ ...order, parameters }) });
    const isNewDuty = stored?.record.epoch !== order.record.epoch || stored.record.leader !== order.record.leader;
    const afresh = { state: 'changing', fenced: false, seal: undefined, prepared: false, ...NOT_REPLICATING } as const;
    feed.update({
      record: order.record,
      rejectedParameters,
      ...(isNewDuty && { ...afresh, ...UNCHECKED, ...UNPROVIDED }),
    });
  }

  #transition(order: Order): Transition {
    const { name, driver, volume, feed, keeper } = this.#options;
    let step: string | undefined;
    const report: Transition['report'] = (progress) => {
      const { data } = volume.state;
      // A long step must not go on showing the failure of one that has since succeeded.
      if (progress.activity !== undefined && step !== undefined && step === this.#failedStep)
        feed.update({ problem: undefined });
      step = progress.activity ?? step;
      feed.update({ ...progress, data, ...(data !== 'intact' && { ready: false }) });
    };
    return { name, order, driver, volume, keeper, signal: this.#ended.signal, report };
  }

  async #tend(order: Order): Promise<void> {
    const { driver, volume, feed, clock } = this.#options;
    const { signal } = this.#ended;
    const askedAt = clock.now();
    let probe: Probe | undefined;
    try {
      probe = await driver.probe(signal);
    } catch (error) {
      signal.throwIfAborted();
      this.#throwIfExited();
      await this.#probeFailed(askedAt, error);
      return;
    }
    this.#throwIfExited();
    this.#probe = probe;
    if (probe?.role === 'leader') {
      this.#rule?.observe(probe, askedAt);
      if (this.#health.isStuck(probe)) return this.#probeFailed(askedAt, new Error('its disk takes no writes'));
    }
    if (volume.state.data === 'catching-up' && probe?.role === 'standby' && probe.streaming) {
      await volume.update({ data: 'intact' });
      feed.update({ data: 'intact' });
    }
    const facts = this.#health.answered(probe, feed.current, clock.now());
    facts.confirmedSerial = this.#rule?.confirmedSerial;
    if (facts.streaming) this.#obstacle = undefined;
    const problem = this.#setback ?? this.#obstacle;
    if (problem !== undefined) facts.problem = problem;
    feed.update(facts);
    if (feed.current.ready) this.#failures = 0;
    if (probe?.role === 'leader') this.#provider.keepUp(order.contents, signal);
    if (probe) await this.#password.run(order, signal);
    else feed.update(UNCHECKED);
    await this.#rebuildIfLeftBehind(order);
  }

  /** A transition that keeps failing may be waiting on an engine that hangs. */
  async #restartIfHung(): Promise<void> {
    const { driver, clock } = this.#options;
    const { signal } = this.#ended;
    const askedAt = clock.now();
    if (signal.aborted) return;
    await driver.probe(signal).then(
      () => this.#health.reset(),
      (error: unknown) => (signal.aborted ? undefined : this.#probeFailed(askedAt, error)),
    );
  }

  async #probeFailed(askedAt: number, error: unknown): Promise<void> {
    const { driver, feed, clock } = this.#options;
    this.#probe = undefined;
    feed.update(this.#health.failed(askedAt, clock.now()));
    if (this.#health.failingForMs(clock.now()) < RESTART_HUNG_AFTER_MS) return;
    await driver.stop();
    this.#health.reset();
    this.engineExited(new EngineExited(`the engine hung and was stopped: ${messageOf(error)}`));
  }

  async #rebuildIfLeftBehind(order: Order): Promise<void> {
    const { driver, clock, log } = this.#options;
    const now = clock.now();
    if (Math.min(this.#health.adriftForMs(now), now - this.#askedLeaderAt) < ASK_LEADER_EVERY_MS) return;
    this.#askedLeaderAt = now;
    this.#obstacle = undefined;
    const upstream = upstreamOf(this.#transition(order));
    try {
      if (await driver.canCatchUp(upstream, this.#ended.signal)) return;
    } catch (error) {
      this.#obstacle = messageOf(error);
      return;
    }
    log.warn({}, 'the leader has discarded log that this member needs');
    await this.#discardData();
    this.#fulfilled = undefined;
  }

  async #discardData(): Promise<void> {
    this.#probe = undefined;
    await this.#options.volume.update({ data: 'broken' });
    this.#options.feed.update({ data: 'broken', state: 'changing', ready: false, ...UNCHECKED });
  }

  /** Gives how long to wait before trying again. */
  #failed(error: unknown): number {
    if (this.#ended.signal.aborted) return 0;
    const { feed, log } = this.#options;
    const problem = messageOf(this.#unhandledExit ?? error);
    if (problem !== feed.current.problem) log.warn({ error: problem }, `not yet ${this.#goal}`);
    feed.update({ problem });
    this.#failedStep = feed.current.activity;
    this.#unhandledExit = undefined;
    this.#fulfilled = undefined;
    return Math.min(RETRY_MS.last, RETRY_MS.first * 2 ** this.#failures++);
  }

  #pause(delayMs: number): Promise<void> {
    return new Promise((resolve) => {
      const cancel = this.#options.clock.after(delayMs, resolve);
      this.#wake = () => {
        cancel();
        resolve();
      };
    });
  }
}
