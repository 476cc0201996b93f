/** Stands in for an engine and its driver. It holds no data, only a position, and every step takes no time. */
import type { Driver, Probe, Term, Upstream } from '../../../src/agent/driver.ts';
import { EngineExited } from '../../../src/agent/driver.ts';
import type { StateStore, StoredState } from '../../../src/agent/state.ts';
import { DEFAULT_DETECTION_SECONDS } from '../../../src/api/replication.ts';

export class Disk implements StateStore {
  /** 0 while it is empty. */
  position = 0n;
  #state: StoredState | undefined;

  async load(): Promise<StoredState | undefined> {
    return this.#state;
  }

  async save(state: StoredState): Promise<void> {
    this.#state = state;
  }
}

export class Engine implements Driver {
  readonly #name: string;
  readonly #disk: Disk;
  /** The engines of its set, by address. */
  readonly #group: Map<string, Engine>;
  #leadsIn: number | undefined;
  #crashedIn: number | undefined;
  #upstream: Upstream | undefined;
  #isRunning = false;
  #cutOffAt: number | undefined;
  #onExit: (exit: EngineExited) => void = () => {};

  constructor(name: string, disk: Disk, group: Map<string, Engine>) {
    this.#name = name;
    this.#disk = disk;
    this.#group = group;
  }

  /** Whether it could acknowledge a write. */
  get serves(): boolean {
    return this.#cutOffAt === undefined && this.#followers().length > 0;
  }

  /** It does not lead that epoch again, or it would be back before a restarted operator had missed it. */
  crash(): void {
    this.#crashedIn = this.#leadsIn;
    void this.stop();
    this.#onExit(new EngineExited('the stand-in was killed'));
  }

  /** Its followers notice only after their timeout, as PostgreSQL's do. */
  cutOff(): void {
    this.#cutOffAt = performance.now();
  }

  onExit(listener: (exit: EngineExited) => void): void {
    this.#onExit = listener;
  }

  async hasData(): Promise<boolean> {
    return this.#disk.position > 0n;
  }

  async initialize(): Promise<void> {
    this.#disk.position = 1n;
  }

  async configure(): Promise<undefined> {}

  async fence(): Promise<void> {
    if (this.#cutOffAt !== undefined) return;
    for (const engine of [this, ...this.#followers()]) engine.#catchUp();
    this.#leadsIn = this.#upstream = undefined;
  }

  async position(): Promise<bigint> {
    this.#isRunning = true;
    return this.#disk.position;
  }

  requireAcknowledgers(): void {}

  async lead({ epoch }: Term): Promise<void> {
    if (this.#crashedIn === epoch) throw new EngineExited('the stand-in does not start');
    if (this.#leadsIn !== epoch) this.#disk.position++;
    this.#leadsIn = epoch;
    this.#isRunning = true;
  }

  async prepareHandover(): Promise<void> {}

  async forgetBeyond(): Promise<void> {}

  async follow(upstream: Upstream): Promise<void> {
    this.#upstream = upstream;
    this.#isRunning = true;
  }

  async confirmLeader(upstream: Upstream): Promise<void> {
    if (!this.#leaderAt(upstream)) throw new Error(`${upstream.host} does not lead in epoch ${upstream.epoch}`);
  }

  async canCatchUp(): Promise<boolean> {
    return true;
  }

  async rewind(_: Upstream, forkPoint: bigint): Promise<void> {
    this.#disk.position = forkPoint;
  }

  async copy(upstream: Upstream): Promise<void> {
    this.#disk.position = upstream.start;
  }

  async probe(): Promise<Probe | undefined> {
    if (!this.#isRunning) return undefined;
    const streaming = this.#catchUp();
    const { position } = this.#disk;
    if (this.#leadsIn === undefined)
      return { role: 'standby', streaming, caughtUp: streaming, position, needsRestart: false };
    const lastReply = String(performance.now());
    const followers = this.#followers().map((engine) => ({ name: engine.#name, position, isClose: true, lastReply }));
    return { role: 'leader', position, isWriting: false, followers, ruleInForce: true, needsRestart: false };
  }

  async asksFor(): Promise<boolean> {
    return true;
  }

  async stop(): Promise<void> {
    await this.fence();
    this.#isRunning = false;
  }

  get #seemsThere(): boolean {
    return performance.now() - (this.#cutOffAt ?? Infinity) < DEFAULT_DETECTION_SECONDS * 1000;
  }

  #leaderAt(upstream: Upstream | undefined): Engine | undefined {
    const engine = this.#group.get(upstream?.address ?? '');
    return engine && engine.#leadsIn === upstream?.epoch && engine.#seemsThere ? engine : undefined;
  }

  #followers(): Engine[] {
    return [...this.#group.values()].filter((other) => other.#seemsThere && other.#leaderAt(other.#upstream) === this);
  }

  /** Gives whether it has a leader to catch up with. */
  #catchUp(): boolean {
    const leader = this.#leaderAt(this.#upstream);
    if (leader) this.#disk.position = leader.#disk.position;
    return leader !== undefined;
  }
}
