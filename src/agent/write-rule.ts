import type { LeaderRecord } from '../api/record.ts';
import type { Cancel, Clock } from '../base/clock.ts';
import { isAsynchronous, quorumOf, WRITE_LEASE_MS } from '../protocol/quorum.ts';
import type { Driver, LeaderProbe } from './driver.ts';

/**
 * Makes a leader obey the record's rule, for one epoch.
 *
 * With several copies the engine waits for followers by itself. With one, writes are acknowledged only under a lease
 * that the followers' replies renew. Its timer is apart from the agent's other work, which a slow disk can hold up.
 */
export class WriteRule {
  readonly #name: string;
  readonly #driver: Driver;
  readonly #clock: Clock;
  readonly #replies = new Map<string, { reply: string; noEarlierThan: number }>();
  #record: LeaderRecord;
  #lastProbeAt: number;
  #cancelExpiry: Cancel | undefined;
  /** Where the log ended once the rule was in force. Writes before that were acknowledged under older rules. */
  #inForceFrom: bigint | undefined;
  #confirmedSerial: number | undefined;

  constructor(name: string, driver: Driver, clock: Clock, record: LeaderRecord) {
    this.#name = name;
    this.#driver = driver;
    this.#clock = clock;
    this.#record = record;
    this.#lastProbeAt = clock.now();
    this.#enforce();
  }

  get confirmedSerial(): number | undefined {
    return this.#confirmedSerial;
  }

  adopt(record: LeaderRecord): void {
    if (record.serial !== this.#record.serial) this.#inForceFrom = undefined;
    this.#record = record;
    this.#enforce();
  }

  observe(probe: LeaderProbe, askedAt: number): void {
    for (const { name, lastReply } of probe.followers) {
      if (this.#replies.get(name)?.reply === lastReply) continue;
      this.#replies.set(name, { reply: lastReply, noEarlierThan: this.#lastProbeAt });
    }
    this.#lastProbeAt = askedAt;
    if (probe.ruleInForce) this.#inForceFrom ??= probe.position;
    if (this.#coversEarlierWrites(probe)) this.#confirmedSerial = this.#record.serial;
    if (isAsynchronous(this.#record)) this.#enforce();
  }

  /** A lease ends with its duty. Followers fence a leader that waits for them, so that one serves until it is stopped. */
  end(): void {
    this.#cancelExpiry?.();
    if (this.#record.copies === 1) this.#holdWrites();
  }

  #coversEarlierWrites({ followers }: LeaderProbe): boolean {
    const from = this.#inForceFrom;
    if (from === undefined) return false;
    const { members, copies } = this.#record;
    const holders = followers.filter(({ name, position }) => members.includes(name) && position >= from);
    return holders.length >= this.#besidesLeader(copies);
  }

  #besidesLeader(count: number): number {
    return this.#record.members.includes(this.#name) ? count - 1 : count;
  }

  #enforce(): void {
    this.#cancelExpiry?.();
    const names = this.#record.members.filter((member) => member !== this.#name);
    const count = this.#besidesLeader(quorumOf(this.#record));
    if (!isAsynchronous(this.#record)) {
      this.#driver.requireAcknowledgers({ names, count });
      return;
    }
    const heard = names.map((name) => this.#replies.get(name)?.noEarlierThan ?? -Infinity).toSorted((a, b) => b - a);
    const remainingMs = (heard[count - 1] ?? -Infinity) + WRITE_LEASE_MS - this.#clock.now();
    if (remainingMs <= 0) {
      this.#holdWrites();
      return;
    }
    this.#driver.requireAcknowledgers({ names: [], count: 0, inTouch: count });
    this.#cancelExpiry = this.#clock.after(remainingMs, () => this.#holdWrites());
  }

  #holdWrites(): void {
    this.#driver.requireAcknowledgers({ names: [], count: 1 });
  }
}
