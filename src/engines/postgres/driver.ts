import { existsSync } from 'node:fs';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { run } from '../../agent/child.ts';
import type {
  Acknowledgers,
  Backlog,
  Driver,
  DriverContext,
  Probe,
  Settings,
  Term,
  Upstream,
} from '../../agent/driver.ts';
import { EngineExited } from '../../agent/driver.ts';
import { keepPassword } from '../../agent/password-file.ts';
import type { OrderedContents } from '../../protocol/messages.ts';
import type { Source } from '../../protocol/source.ts';
import { addOwnObjects, isInherited, markInherited } from './adoption/inherited.ts';
import { SourceLink } from './adoption/source-link.ts';
import { SourceWatch } from './adoption/source-watch.ts';
import { backlogOf } from './backlog.ts';
import { CommitGate } from './commit-gate.ts';
import { ConfigFiles } from './config-files.ts';
import type { Posture } from './config.ts';
import { provideContents } from './contents.ts';
import { parametersToHold, readControlState } from './control-data.ts';
import { endByStopping, endInView, untilOpenOrStuck } from './end-of-log.ts';
import { initialize } from './initialize.ts';
import { LeaderLink } from './leader-link.ts';
import { keepSlotsUsable } from './leader-upkeep.ts';
import { APPLICATION, followerSlot } from './names.ts';
import { hasPassword, setPassword } from './password.ts';
import { prepareShutdown } from './prepare-shutdown.ts';
import { Server } from './server.ts';
import type { Session } from './session.ts';
import { localSession, pingPostmaster } from './session.ts';
import { keepOnlySlots } from './slots.ts';
import { closeStraySessions, keepUp } from './standby-upkeep.ts';
import type { StandbyView } from './views.ts';
import { CLOSE_BYTES, isInRecovery, viewLeader, viewStandby } from './views.ts';
import { endOfRecordAt, filesOfTimelinesBeyond } from './wal.ts';

const STOP_MS = { toFence: 10_000, forGood: 30_000 };
const DETACH_MS = 3000;
const REPLAY_STALL_MS = 5000;
const PROMOTE_MS = 60_000;
const EAGER_MS = 10_000;
const PING_EVERY_MS = 2000;

export class PostgresDriver implements Driver {
  readonly #context: DriverContext;
  readonly #server: Server;
  readonly #config: ConfigFiles;
  readonly #gate: CommitGate;
  readonly #session: Session;
  #onExit: (exit: EngineExited) => void = () => {};
  /** The most that this run of the server has been allowed to do. */
  #mode: 'detached' | 'following' | 'leading' = 'detached';
  /** From when it leads until, as a follower, it has closed the sessions that were meant for its successor. */
  #mayHaveStrays = false;
  #hasFollowed = false;
  #isUnresponsive = false;
  #upkeep: AbortController | undefined;
  #sourceWatch: SourceWatch | undefined;
  #slotUpkeep: Promise<void> | undefined;
  #receiverPid: number | undefined;
  #changedAt = 0;
  #pingedAt = 0;
  #needsRestart = false;
  #endAtStop: bigint | undefined;

  constructor(context: DriverContext) {
    this.#context = context;
    this.#server = new Server(context, (exit) => this.#onExit(exit));
    this.#config = new ConfigFiles(context, () => this.#server.reload());
    this.#gate = new CommitGate(context, this.#config, () => {
      // One that is shutting down has already ended its sessions.
      if (this.#server.acceptsConnections) this.#giveUp('it could not be made to stop writing').catch(() => {});
    });
    this.#session = localSession(context);
  }

  onExit(listener: (exit: EngineExited) => void): void {
    this.#onExit = listener;
  }

  async hasData(): Promise<boolean> {
    const { dataDirectory } = this.#context;
    return existsSync(dataDirectory) && (await readdir(dataDirectory)).length > 0;
  }

  initialize(signal: AbortSignal): Promise<void> {
    return initialize(this.#context, signal);
  }

  takeAdopted(): Promise<void> {
    return markInherited(this.#context.dataDirectory);
  }

  async configure(
    { parameters, detectionSeconds, password, archives }: Settings,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    keepPassword(this.#context, password);
    const objection = await this.#config.setLive(parameters, signal);
    this.#config.change({ detectionSeconds, archives });
    return objection;
  }

  async fence(signal: AbortSignal): Promise<void> {
    this.#upkeep?.abort();
    this.#sourceWatch = undefined;
    if (this.#mode === 'leading' || this.#isUnresponsive || !this.#server.isRunning) await this.#stop(STOP_MS.toFence);
    this.#changedAt = performance.now();
    this.#config.change({ upstream: undefined, admitsMembers: false, isEager: true });
    if (this.#mode === 'following' && !(await this.#detaches(signal))) await this.#server.kill();
    this.#mode = 'detached';
  }

  async position(signal: AbortSignal): Promise<bigint> {
    const { dataDirectory } = this.#context;
    if (!this.#server.isRunning) {
      if (this.#endAtStop !== undefined) return this.#endAtStop;
      const { isShutDown, checkpoint } = await readControlState(dataDirectory);
      if (isShutDown && !existsSync(this.#standbySignal())) return endOfRecordAt(dataDirectory, checkpoint);
      await this.#startStandby(signal);
    }
    if ((await untilOpenOrStuck(this.#server, signal)) === 'stuck') {
      const standby = { start: () => this.#startStandby(signal), stop: () => this.#stop(STOP_MS.forGood) };
      this.#endAtStop = await endByStopping(this.#server, standby, dataDirectory, signal);
      return this.#endAtStop;
    }
    let progress = { replayed: -1n, at: 0 };
    return this.#server.until(async () => {
      const view = await this.#viewStandby(signal);
      const end = await endInView(view, dataDirectory);
      if (view.replayed !== progress.replayed) progress = { replayed: view.replayed, at: performance.now() };
      const hasStalled = end === undefined && this.#hasFollowed && performance.now() - progress.at > REPLAY_STALL_MS;
      return hasStalled ? this.#giveUp('replay stalled') : end;
    }, signal);
  }

  requireAcknowledgers(acknowledgers: Acknowledgers): void {
    this.#gate.require(acknowledgers);
  }

  async lead({ epoch, followerVolumes, password }: Term, signal: AbortSignal): Promise<void> {
    this.#mode = 'leading';
    this.#mayHaveStrays = true;
    if (!this.#server.isRunning) await this.#startAsItWas(signal);
    if ((await untilOpenOrStuck(this.#server, signal)) === 'stuck') {
      await run(['pg_ctl', 'promote', '--no-wait', '-D', this.#context.dataDirectory], { isLogged: false }, signal);
      await this.#server.untilItAcceptsConnections(signal);
    }
    const isStandby = await isInRecovery(this.#session, signal);
    // Its own wait polls only ten times a second, and the slots can be made meanwhile.
    if (isStandby) await this.#session.query({ text: 'select pg_promote(wait => false)' }, signal);
    const slots = followerVolumes.map((volumeId) => followerSlot(epoch, volumeId));
    this.#upkeep?.abort();
    await this.#slotUpkeep;
    await keepOnlySlots(this.#session, slots, signal);
    this.#config.change({ admitsMembers: true });
    if (isStandby) await this.#untilPromoted(signal);
    if (Object.keys(this.#config.held).length > 0) {
      // No standby can go below its leader, so a decrease has to begin here.
      await this.#stop(STOP_MS.toFence);
      await this.#startAsItWas(signal);
      await this.#server.untilItAcceptsConnections(signal);
    }
    if (this.#config.posture.isInherited) await addOwnObjects(this.#session, signal);
    this.#upkeep = new AbortController();
    this.#slotUpkeep = keepSlotsUsable(this.#context, slots, this.#upkeep.signal);
    if (password !== undefined) await setPassword(this.#session, APPLICATION, password, signal);
  }

  async prepareHandover(signal: AbortSignal): Promise<void> {
    if (this.#mode === 'leading') return prepareShutdown(this.#context, signal);
    this.#changedAt = performance.now();
    this.#config.change({ isEager: true });
  }

  async forgetBeyond(position: bigint): Promise<void> {
    const files = await filesOfTimelinesBeyond(this.#context.dataDirectory, position);
    if (files.length > 0) await this.#stop(STOP_MS.toFence);
    for (const file of files) await rm(file, { force: true });
  }

  async follow(upstream: Upstream, signal: AbortSignal): Promise<void> {
    if (upstream.source) return this.#followSource(upstream.source, signal);
    const leader = new LeaderLink(this.#context, upstream);
    const connection = leader.connection(this.#context.member, (this.#config.posture.detectionSeconds + 1) * 1000);
    const upkeep = await this.#receiveFrom({ connection, slot: leader.slot }, signal);
    void keepUp(this.#context, leader, upkeep);
    if (this.#mayHaveStrays)
      void closeStraySessions(this.#context, upkeep).then((isDone) => (this.#mayHaveStrays &&= !isDone));
  }

  async confirmLeader(upstream: Upstream, signal: AbortSignal): Promise<void> {
    await this.#linkTo(upstream).confirm(signal);
  }

  async canCatchUp(upstream: Upstream, signal: AbortSignal): Promise<boolean> {
    const { lacksSegment } = this.#server;
    if (upstream.source) await new SourceLink(this.#context, upstream.source).confirmSameSystem(signal);
    else if (lacksSegment) await this.confirmLeader(upstream, signal);
    return !lacksSegment;
  }

  async rewind(upstream: Upstream, forkPoint: bigint, signal: AbortSignal): Promise<void> {
    await this.#stop(STOP_MS.forGood);
    this.#endAtStop = undefined;
    await new LeaderLink(this.#context, upstream).rewind(forkPoint, signal);
  }

  async copy(upstream: Upstream, signal: AbortSignal): Promise<void> {
    await this.#stop(0);
    await this.#linkTo(upstream).copy(signal);
  }

  async probe(signal: AbortSignal): Promise<Probe | undefined> {
    if (performance.now() - this.#changedAt > EAGER_MS && this.#config.posture.isEager) {
      this.#config.change({ isEager: false });
    }
    if (!this.#server.acceptsConnections) return undefined;
    try {
      const probe = await this.#probeRunning(signal);
      this.#isUnresponsive = false;
      return probe;
    } catch (error) {
      this.#isUnresponsive ||= !signal.aborted;
      throw error;
    }
  }

  async asksFor(password: string, signal: AbortSignal): Promise<boolean> {
    return (await hasPassword(this.#session, APPLICATION, password, signal)) === true;
  }

  provide(contents: OrderedContents, signal: AbortSignal): Promise<string | undefined> {
    return provideContents(this.#context, contents, signal);
  }

  backlog(): Promise<Backlog | undefined> {
    return backlogOf(this.#context.dataDirectory);
  }

  async takeKeyring(): Promise<boolean> {
    this.#server.reload();
    return true;
  }

  stop(): Promise<void> {
    return this.#stop(STOP_MS.forGood);
  }

  #linkTo(upstream: Upstream): LeaderLink | SourceLink {
    return upstream.source ? new SourceLink(this.#context, upstream.source) : new LeaderLink(this.#context, upstream);
  }

  /** Gives a signal that aborts when it no longer does. */
  async #receiveFrom(upstream: Posture['upstream'], signal: AbortSignal): Promise<AbortSignal> {
    this.#mode = 'following';
    this.#changedAt = performance.now();
    this.#config.change({ upstream, isEager: true });
    if (!this.#server.isRunning) await this.#startStandby(signal);
    this.#hasFollowed = true;
    this.#server.lacksSegment = false;
    this.#upkeep?.abort();
    this.#upkeep = new AbortController();
    this.#sourceWatch = undefined;
    return this.#upkeep.signal;
  }

  async #followSource(source: Source, signal: AbortSignal): Promise<void> {
    // A new watch would not know what this one has witnessed.
    if (this.#server.isRunning && isDeepStrictEqual(source, this.#sourceWatch?.source)) return;
    const connection = new SourceLink(this.#context, source).connection(source.alias ?? this.#context.member);
    const upkeep = await this.#receiveFrom({ connection, slot: undefined }, signal);
    this.#sourceWatch = new SourceWatch(this.#context, source);
    void this.#sourceWatch.run(upkeep);
  }

  async #probeRunning(signal: AbortSignal): Promise<Probe> {
    if (performance.now() - this.#pingedAt > PING_EVERY_MS) {
      await pingPostmaster(this.#context, signal);
      this.#config.fitToVolume();
      if (Object.keys(this.#config.held).length > 0) {
        this.#needsRestart = JSON.stringify(await this.#parametersToHold(signal)) !== JSON.stringify(this.#config.held);
      }
      this.#pingedAt = performance.now();
    }
    if (this.#mode === 'leading') {
      return { ...(await viewLeader(this.#session, this.#gate.rule, signal)), needsRestart: false };
    }
    const { receiver, replayed, received = 0n } = await this.#viewStandby(signal);
    // A receiver that the leader turns away shows as streaming for an instant.
    const streaming = receiver !== undefined && receiver.pid === this.#receiverPid && !this.#sourceWatch?.isDemoted;
    this.#receiverPid = receiver?.pid;
    // Readers that came as soon as it was ready would be closed with the strays.
    const caughtUp = streaming && !this.#mayHaveStrays && receiver.leadersEnd - replayed <= CLOSE_BYTES;
    const position = received > replayed ? received : replayed;
    const ofSource = this.#sourceWatch && { ...this.#sourceWatch.standing, sourcePosition: receiver?.leadersEnd };
    return { role: 'standby', streaming, caughtUp, position, needsRestart: this.#needsRestart, ...ofSource };
  }

  async #viewStandby(signal: AbortSignal): Promise<StandbyView> {
    const view = await viewStandby(this.#session, signal);
    if (view.isPaused) await this.#giveUp("replay paused at a parameter that is below the leader's");
    return view;
  }

  async #detaches(signal: AbortSignal): Promise<boolean> {
    if (!this.#server.acceptsConnections) return false;
    const deadline = performance.now() + DETACH_MS;
    const outcome = async (): Promise<boolean | undefined> => {
      if ((await viewStandby(this.#session, signal)).isDetached) return true;
      return performance.now() > deadline ? false : undefined;
    };
    const isDetached = await this.#server.until(outcome, signal).catch(() => false);
    signal.throwIfAborted();
    return isDetached;
  }

  async #untilPromoted(signal: AbortSignal): Promise<void> {
    const deadline = performance.now() + PROMOTE_MS;
    await this.#server.until(async () => {
      if (performance.now() > deadline) await this.#giveUp('the promotion stalled');
      return (await isInRecovery(this.#session, signal)) ? undefined : true;
    }, signal);
  }

  async #giveUp(reason: string): Promise<never> {
    await this.#stop(0);
    const exit = new EngineExited(`PostgreSQL was stopped: ${reason}`);
    this.#onExit(exit);
    throw exit;
  }

  /** A standby has to be promoted, so that its followers see a new timeline. */
  async #startAsItWas(signal: AbortSignal): Promise<void> {
    const { wasStandby } = await readControlState(this.#context.dataDirectory);
    if (wasStandby || existsSync(this.#standbySignal())) return this.#startStandby(signal);
    this.#config.hold({});
    return this.#start();
  }

  async #startStandby(signal: AbortSignal): Promise<void> {
    await writeFile(this.#standbySignal(), '');
    this.#config.hold(await this.#parametersToHold(signal));
    await this.#start();
  }

  async #start(): Promise<void> {
    this.#session.close();
    this.#config.change({ isInherited: isInherited(this.#context.dataDirectory) });
    this.#gate.settle();
    this.#endAtStop = undefined;
    this.#hasFollowed = false;
    this.#isUnresponsive = false;
    this.#needsRestart = false;
    await this.#server.start();
  }

  async #stop(deadlineMs: number): Promise<void> {
    this.#upkeep?.abort();
    this.#sourceWatch = undefined;
    this.#session.close();
    await this.#server.stop(this.#isUnresponsive ? 0 : deadlineMs);
    this.#gate.settle();
  }

  #parametersToHold(signal: AbortSignal): Promise<Record<string, string | number>> {
    const { dataDirectory, startupParameters } = this.#context;
    return parametersToHold(dataDirectory, startupParameters, signal);
  }

  #standbySignal(): string {
    return join(this.#context.dataDirectory, 'standby.signal');
  }
}
