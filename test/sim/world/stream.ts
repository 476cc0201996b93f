import { isPrefix } from './disk.ts';
import type { Engine } from './engine.ts';

const KEEPALIVE_MS = 1000;
const LEADER_PATIENCE_MS = 3000;

/** One follower's replication connection. Each end learns of the other's fate only by message, or by timeout. */
export class Stream {
  readonly leader: Engine;
  readonly follower: Engine;
  readonly slot: string;
  /** As the leader knows them. */
  flushed: number;
  lastReply = '';
  readonly #down: (deliver: () => void) => void;
  readonly #up: (deliver: () => void) => void;
  #sent: number;
  #leaderHeardAt: number;
  #followerHeardAt: number;

  constructor(leader: Engine, follower: Engine, slot: string) {
    const { network, clock } = leader.stage;
    this.leader = leader;
    this.follower = follower;
    this.slot = slot;
    this.#down = network.pipe(leader.disk.node, follower.disk.node);
    this.#up = network.pipe(follower.disk.node, leader.disk.node);
    this.flushed = this.#sent = follower.disk.log.length;
    this.#leaderHeardAt = this.#followerHeardAt = clock.now();
    leader.outbound.add(this);
    this.push();
    clock.after(KEEPALIVE_MS, () => this.#keepAlive());
  }

  get isOpen(): boolean {
    return this.follower.inbound === this && this.leader.outbound.has(this);
  }

  push(): void {
    const { follower, leader } = this;
    const at = this.#sent;
    const entries = leader.disk.log.slice(at);
    this.#sent += entries.length;
    this.#down(() => follower.whenAwake(() => this.#receive(at, entries)));
  }

  closeAtLeader(isOrderly: boolean): void {
    if (this.leader.outbound.delete(this) && isOrderly) this.#down(() => this.closeAtFollower(false));
  }

  closeAtFollower(isOrderly: boolean): void {
    if (this.follower.inbound !== this) return;
    const { disk } = this.follower;
    const { log } = this.leader.disk;
    if (log.length > disk.log.length && isPrefix(disk.log, log))
      disk.straggler = { at: disk.log.length, entry: log[disk.log.length] };
    this.follower.inbound = undefined;
    this.follower.attachSoon();
    if (isOrderly) this.#up(() => this.closeAtLeader(false));
  }

  #receive(at: number, entries: string[]): void {
    const { follower, leader } = this;
    const { disk, stage } = follower;
    if (follower.inbound !== this) return;
    if (disk.isFull && entries.length > 0) return follower.crash('the disk is full');
    this.#followerHeardAt = stage.clock.now();
    for (const entry of entries) disk.log.push(entry);
    disk.isInconsistent = false;
    const flushed = disk.log.length;
    this.#up(() => leader.whenAwake(() => this.#hearReply(flushed)));
  }

  #hearReply(flushed: number): void {
    this.flushed = flushed;
    this.#leaderHeardAt = this.leader.stage.clock.now();
    this.lastReply = String(this.#leaderHeardAt);
    this.leader.release();
  }

  #keepAlive(): void {
    const { follower, leader } = this;
    const { clock } = leader.stage;
    const now = clock.now();
    if (!follower.isFrozen && now - this.#followerHeardAt > follower.detectionMs) this.closeAtFollower(true);
    if (!leader.isFrozen && now - this.#leaderHeardAt > leader.detectionMs + LEADER_PATIENCE_MS)
      this.closeAtLeader(true);
    const isSending = leader.outbound.has(this);
    if (isSending && !leader.isFrozen && now - this.#followerHeardAt >= KEEPALIVE_MS / 2) this.push();
    if (isSending || follower.inbound === this) clock.after(KEEPALIVE_MS, () => this.#keepAlive());
  }
}
