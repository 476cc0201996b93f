import type { Driver, Probe, Term, Upstream } from '../../../src/agent/driver.ts';
import { EngineExited } from '../../../src/agent/driver.ts';
import { sleep } from '../../../src/base/clock.ts';
import { SETS_PASSWORD } from './disk.ts';
import type { Engine } from './engine.ts';
import type { Process } from './process.ts';
import { never } from './process.ts';

const QUERY_MS = 2000;
const DETACH_MS = 3000;

/** The driver of the engine model. Each action takes time, and the agent can crash just before or after its effect. */
export class ModelDriver implements Driver {
  parameters: Record<string, string> = {};
  /** Makes the next promotion hang. */
  stallsPromotion = false;
  readonly #engine: Engine;
  readonly #process: Process;
  readonly #cannotStart: boolean;

  constructor(engine: Engine, process: Process, cannotStart = false) {
    this.#engine = engine;
    this.#process = process;
    this.#cannotStart = cannotStart;
  }

  onExit(listener): void {
    this.#engine.onCrash = (cause) => this.#process.deliver(() => listener(new EngineExited(cause)));
  }

  hasData(): Promise<boolean> {
    return Promise.resolve(this.#engine.disk.log.length > 0);
  }

  async initialize(signal: AbortSignal): Promise<void> {
    const { disk, neighbourhood } = this.#engine;
    await this.#act(1, 5, signal, () => this.#tear(undefined));
    await this.#act(300, 900, signal, () => {
      Object.assign(disk, { log: [neighbourhood.newEntry('origin')], isTorn: false, isShutDown: true });
    });
  }

  configure({ parameters, detectionSeconds }): Promise<string | undefined> {
    this.#engine.detectionMs = detectionSeconds * 1000;
    if (parameters.timezone === 'Mars/Olympus') return Promise.resolve('invalid value for parameter "TimeZone"');
    this.parameters = parameters;
    return Promise.resolve(undefined);
  }

  async fence(signal: AbortSignal): Promise<void> {
    const engine = this.#engine;
    if (engine.mode === 'leader' || engine.mode === 'stopping') return this.stop();
    if (engine.isFrozen) await this.#act(DETACH_MS, DETACH_MS, signal, () => engine.isFrozen && engine.stop());
    await this.#act(2, 30, signal, () => engine.follow(undefined));
  }

  async position(signal: AbortSignal): Promise<bigint> {
    const engine = this.#engine;
    if (!engine.disk.isShutDown) {
      await this.#start(signal);
      await this.#untilReplayed(signal);
    }
    return BigInt(engine.disk.log.length);
  }

  requireAcknowledgers(acknowledgers): void {
    if (!this.#process.isAlive) return;
    this.#engine.acknowledgers = acknowledgers;
    this.#engine.release();
  }

  async lead({ epoch, followerVolumes, password }: Term, signal: AbortSignal): Promise<void> {
    const engine = this.#engine;
    if (engine.mode !== 'leader') {
      await this.#start(signal);
      await this.#untilReplayed(signal);
      if (this.stallsPromotion) {
        this.stallsPromotion = false;
        await this.#act(60_000, 60_000, signal, () => engine.crash('the promotion stalled'));
      }
    }
    await this.#act(engine.mode === 'leader' ? 2 : 40, engine.mode === 'leader' ? 10 : 200, signal, () => {
      this.#assertAnswers();
      engine.slots = new Set(followerVolumes.map((volume) => `${epoch}/${volume}`));
      for (const stream of engine.outbound) if (!engine.slots.has(stream.slot)) stream.closeAtLeader(true);
      if (engine.mode !== 'leader') {
        Object.assign(engine, { mode: 'leader', epoch });
        engine.append(engine.neighbourhood.newEntry('promotion'));
        engine.neighbourhood.onLead(engine);
      }
      if (password !== undefined && password !== engine.disk.password)
        engine.append(engine.neighbourhood.newEntry(`${SETS_PASSWORD}${password} `));
    });
  }

  asksFor(password: string): Promise<boolean> {
    return Promise.resolve(this.#engine.disk.password === password);
  }

  prepareHandover(signal: AbortSignal): Promise<void> {
    return this.#act(5, 600, signal, () => {});
  }

  forgetBeyond(): Promise<void> {
    this.#engine.disk.straggler = undefined;
    return Promise.resolve();
  }

  async follow(upstream: Upstream, signal: AbortSignal): Promise<void> {
    await this.#start(signal);
    await this.#act(1, 10, signal, () => {
      if (this.#engine.mode !== 'stopped') this.#engine.follow(upstream);
    });
  }

  confirmLeader(upstream: Upstream, signal: AbortSignal): Promise<void> {
    return this.#act(5, 30, signal, () => this.#source(upstream));
  }

  async canCatchUp(upstream: Upstream, signal: AbortSignal): Promise<boolean> {
    if (!this.#engine.isLeftBehind) return true;
    await this.confirmLeader(upstream, signal);
    this.#engine.stage.mark('follower is left behind');
    return false;
  }

  async rewind(upstream: Upstream, forkPoint: bigint, signal: AbortSignal): Promise<void> {
    const { disk, stage, neighbourhood } = this.#engine;
    stage.mark('rewind');
    const own = disk.log;
    await this.#act(20, 200, signal, () => this.#tear(this.#source(upstream)));
    await this.#act(100, 1000, signal, () => {
      // As pg_rewind does, it takes whatever answers at that address.
      const source = neighbourhood.find(upstream)?.disk.log ?? [];
      const common = own.findLastIndex((entry, index) => entry === source[index]) + 1;
      if (common === 0 || common > forkPoint || stage.chance(0.1))
        throw new Error('the rewind did not go back to the fork');
      Object.assign(disk, { log: source.slice(0, common), isTorn: false, isInconsistent: true });
    });
  }

  async copy(upstream: Upstream, signal: AbortSignal): Promise<void> {
    const { disk, stage } = this.#engine;
    if (disk.log.length > 0) stage.mark('rebuild');
    await this.#act(5, 20, signal, () => this.#tear(this.#source(upstream)));
    await this.#act(200, 2000, signal, () => {
      if (disk.isFull) throw new Error('the disk is full');
      Object.assign(disk, { log: [...this.#source(upstream).disk.log], discarded: 0, isTorn: false });
    });
  }

  probe(signal: AbortSignal): Promise<Probe | undefined> {
    if (!this.#engine.isFrozen) return Promise.resolve(this.#look());
    return sleep(this.#process, QUERY_MS, signal).then(() => {
      this.#assertAnswers();
      return this.#look();
    });
  }

  /** A leader first writes a last entry, and gives its followers a moment to get it. */
  async stop(): Promise<void> {
    const engine = this.#engine;
    if (engine.mode === 'leader' && !engine.isFrozen && !engine.disk.isFull) {
      await this.#act(1, 10, undefined, () => {
        if (engine.mode === 'leader') engine.mode = 'stopping';
        engine.closeSessions();
      });
      await this.#act(20, 150, undefined, () => {
        if (engine.mode !== 'stopping') return;
        engine.append(engine.neighbourhood.newEntry('shutdown'));
        engine.disk.isShutDown = true;
      });
    }
    await this.#act(5, 60, undefined, () => engine.stop());
  }

  #look(): Probe | undefined {
    const { mode, disk, outbound, inbound, replayedAt } = this.#engine;
    if (mode === 'stopped' || mode === 'stopping' || disk.isInconsistent || this.#process.now() < replayedAt)
      return undefined;
    const streaming = inbound !== undefined;
    if (mode === 'standby') return { role: 'standby', streaming, caughtUp: streaming, needsRestart: false };
    const followers = [];
    for (const { follower, flushed, lastReply } of outbound) {
      const isClose = disk.log.length - flushed < 10;
      if (lastReply) followers.push({ name: follower.name, position: BigInt(flushed), isClose, lastReply });
    }
    return {
      role: 'leader',
      position: BigInt(disk.log.length),
      isWriting: disk.stalledUntil > this.#process.now(),
      followers,
      ruleInForce: true,
      needsRestart: false,
    };
  }

  async #start(signal: AbortSignal): Promise<void> {
    const engine = this.#engine;
    if (engine.mode !== 'stopped') return;
    await this.#act(20, 100, signal, () => {
      engine.start(engine.disk.isShutDown ? 20 : engine.stage.pick([50, 300, 1300, 4000]));
      if (this.#cannotStart) engine.crash('could not map shared memory');
    });
  }

  async #untilReplayed(signal: AbortSignal): Promise<void> {
    const engine = this.#engine;
    await sleep(this.#process, Math.max(1, engine.replayedAt - this.#process.now()), signal);
    signal.throwIfAborted();
    this.#assertAnswers();
    if (engine.disk.isInconsistent) throw new Error('the engine is not consistent');
  }

  #assertAnswers(): void {
    if (this.#engine.mode === 'stopped') throw new Error('the engine is not running');
    if (this.#engine.isFrozen) throw new Error('the engine gave no answer');
  }

  #source(upstream: Upstream): Engine {
    const leader = this.#engine.reach(upstream);
    if (!leader) throw new Error(`${upstream.host} does not serve this member in epoch ${upstream.epoch}`);
    return leader;
  }

  #tear(source: Engine | undefined): void {
    const engine = this.#engine;
    engine.neighbourhood.onDestroy(engine, source);
    engine.stop();
    Object.assign(engine.disk, { isTorn: true, isInconsistent: false, isShutDown: false, straggler: undefined });
  }

  async #act(minMs: number, maxMs: number, signal: AbortSignal | undefined, effect: () => unknown): Promise<void> {
    const { stage, disk } = this.#engine;
    const process = this.#process;
    await sleep(process, Math.max(stage.between(minMs, maxMs), disk.stalledUntil - process.now()), signal);
    signal?.throwIfAborted();
    if (!process.survivesStep()) return never();
    effect();
    if (!process.survivesStep()) return never();
  }
}
