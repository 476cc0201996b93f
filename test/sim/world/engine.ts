import type { Acknowledgers, Upstream } from '../../../src/agent/driver.ts';
import type { Outcome } from '../../../src/check/ledger.ts';
import type { Disk } from './disk.ts';
import { isPrefix } from './disk.ts';
import type { Stage } from './stage.ts';
import { Stream } from './stream.ts';

/** What an engine can see of the others, and what the checks see of it. */
export interface Neighbourhood {
  find(upstream: Upstream): Engine | undefined;
  newEntry(kind: string): string;
  onLead(engine: Engine): void;
  onAcknowledge(engine: Engine, index: number, isCopied: boolean): void;
  onDestroy(engine: Engine, source: Engine | undefined): void;
}

const ATTACH_MS = { first: 30, last: 1000 };

const slotOf = ({ epoch, volumeId }: Upstream): string => `${epoch}/${volumeId}`;

/** A replicated log that behaves as PostgreSQL does: the server process, without its driver. */
export class Engine {
  readonly name: string;
  readonly disk: Disk;
  readonly stage: Stage;
  readonly neighbourhood: Neighbourhood;
  mode: 'stopped' | 'standby' | 'leader' | 'stopping' = 'stopped';
  /** Until then it is replaying its own log, and does not know where that ends. */
  replayedAt = 0;
  epoch = 0;
  slots = new Set<string>();
  acknowledgers: Acknowledgers = { names: [], count: 1 };
  detectionMs = 2000;
  upstream: Upstream | undefined;
  inbound: Stream | undefined;
  readonly outbound = new Set<Stream>();
  isLeftBehind = false;
  onCrash: (cause: string) => void = () => {};
  #waiting: { index: number; answer: (outcome: Outcome) => void }[] = [];
  readonly #freezes = new Set<object>();
  #onThaw: (() => void)[] = [];
  #cancelAttach: (() => void) | undefined;

  constructor(name: string, disk: Disk, stage: Stage, neighbourhood: Neighbourhood) {
    this.name = name;
    this.disk = disk;
    this.stage = stage;
    this.neighbourhood = neighbourhood;
  }

  start(replayMs: number): void {
    const { disk, stage } = this;
    if (disk.isTorn) stage.violate('No acknowledged write is lost', `${this.name} started on half-replaced data`);
    if (disk.straggler?.at === disk.log.length && stage.chance(0.5)) disk.log.push(disk.straggler.entry);
    disk.straggler = undefined;
    disk.isShutDown = false;
    this.mode = 'standby';
    this.replayedAt = stage.clock.now() + replayMs;
  }

  stop(isOrderly = true): void {
    this.mode = 'stopped';
    this.#freezes.clear();
    this.#onThaw = [];
    this.slots = new Set();
    this.follow(undefined, isOrderly);
    for (const stream of this.outbound) stream.closeAtLeader(isOrderly);
    this.closeSessions();
  }

  crash(cause: string): void {
    if (this.mode === 'stopped') return;
    this.stop();
    this.onCrash(cause);
  }

  /** Gives the function that thaws it. Freezes can overlap. */
  freeze(): () => void {
    const freeze = {};
    if (this.mode !== 'stopped') this.#freezes.add(freeze);
    return () => {
      if (!this.#freezes.delete(freeze) || this.isFrozen) return;
      for (const run of this.#onThaw.splice(0)) run();
      this.release();
    };
  }

  get isFrozen(): boolean {
    return this.#freezes.size > 0;
  }

  whenAwake(run: () => void): void {
    if (this.isFrozen) this.#onThaw.push(run);
    else run();
  }

  closeSessions(): void {
    for (const { answer } of this.#waiting.splice(0)) answer('unknown');
  }

  write(entry: string, answer: (outcome: Outcome) => void): void {
    if (this.mode !== 'leader') return answer('refused');
    if (this.isFrozen || this.disk.stalledUntil > this.stage.clock.now()) return answer('unknown');
    if (this.disk.isFull) {
      this.crash('the disk is full');
      return answer('unknown');
    }
    this.#waiting.push({ index: this.disk.log.length, answer });
    this.append(entry);
    this.release();
  }

  append(entry: string): void {
    this.disk.log.push(entry);
    for (const stream of this.outbound) stream.push();
  }

  /** Acknowledges the writes that enough followers hold. */
  release(): void {
    if (this.#waiting.length === 0 || this.isFrozen) return;
    const { names, count } = this.acknowledgers;
    const held = [...this.outbound]
      .filter(({ follower }) => names.includes(follower.name))
      .map(({ flushed }) => flushed);
    const safe = count === 0 ? Infinity : (held.sort((a, b) => b - a)[count - 1] ?? 0);
    while (this.#waiting.length > 0 && this.#waiting[0].index < safe) {
      const { index, answer } = this.#waiting.shift();
      this.neighbourhood.onAcknowledge(this, index, count > 0);
      answer('acknowledged');
    }
  }

  follow(upstream: Upstream | undefined, isOrderly = true): void {
    const isSame = upstream && this.upstream?.epoch === upstream.epoch && this.upstream.address === upstream.address;
    this.upstream = upstream;
    if (isSame) return;
    this.isLeftBehind = false;
    this.inbound?.closeAtFollower(isOrderly);
    this.attachSoon();
  }

  /** The upstream's engine, if it answers and leads that epoch. */
  reach(upstream: Upstream): Engine | undefined {
    const leader = this.neighbourhood.find(upstream);
    const answers = leader && !leader.isFrozen && this.stage.network.connects(this.disk.node, leader.disk.node);
    return answers && leader.mode === 'leader' && leader.slots.has(slotOf(upstream)) ? leader : undefined;
  }

  attachSoon(delayMs = ATTACH_MS.first): void {
    this.#cancelAttach?.();
    if (!this.upstream) return;
    this.#cancelAttach = this.stage.clock.after(delayMs, () => {
      if (!this.#attach()) this.attachSoon(Math.min(ATTACH_MS.last, delayMs * 1.5));
    });
  }

  #attach(): boolean {
    const { disk, stage } = this;
    const leader = !this.isFrozen && stage.clock.now() >= this.replayedAt && this.reach(this.upstream);
    if (!leader || [...leader.outbound].some(({ slot }) => slot === slotOf(this.upstream))) return false;
    // PostgreSQL may not notice, when two epochs took the same timeline.
    if (!isPrefix(disk.log, leader.disk.log)) {
      stage.violate(
        'No acknowledged write is lost',
        `${this.name} follows ${leader.name} with a log that has diverged`,
      );
    }
    this.isLeftBehind = disk.log.length < leader.disk.discarded;
    if (!this.isLeftBehind) this.inbound = new Stream(leader, this, slotOf(this.upstream));
    return !this.isLeftBehind;
  }
}
