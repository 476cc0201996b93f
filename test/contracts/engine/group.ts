import { expect } from 'vitest';
import type { Acknowledgers, LeaderProbe, Upstream } from '../../../src/agent/driver.ts';
import type { Clock } from '../../../src/base/clock.ts';
import type { Outcome } from '../../../src/check/ledger.ts';
import { until, within } from '../time.ts';
import type { EngineSubject, Member } from './subject.ts';
import { PASSWORD } from './subject.ts';

/** No call of the contract is cut short. */
export const signal = new AbortController().signal;

const ANSWER_MS = 10_000;
/** That a write is held can be seen only by watching it. One that is free takes a few milliseconds. */
const HELD_MS = 300;

const volumeOf = ({ name }: Member): string => `volume${name}`;

export const anyOf = (members: Member[], count = 1): Acknowledgers => ({
  names: members.map(({ name }) => name),
  count,
});

/** Three members, taken through the same calls as the agent's transitions make. */
export class Group {
  readonly a: Member;
  readonly b: Member;
  readonly c: Member;
  /** The name of the member, for each call of `onExit`. */
  readonly exits: string[] = [];
  readonly #clock: Clock;
  readonly #members: Member[];
  #leader: Member;
  #epoch = 0;

  constructor({ clock, members }: EngineSubject) {
    [this.a, this.b, this.c] = this.#members = members;
    this.#clock = clock;
    for (const { name, driver } of members) driver.onExit(() => this.exits.push(name));
  }

  /** `a` leads epoch 1 with either follower as its acknowledger. The given followers stream, and all hold 'first'. */
  async start(followers = [this.b, this.c]): Promise<void> {
    const settings = { parameters: {}, detectionSeconds: 5 };
    for (const { driver } of this.#members) expect(await driver.configure(settings, signal)).toBeUndefined();
    await this.a.driver.initialize(signal);
    await this.promote(this.a);
    await Promise.all(followers.map((follower) => this.copy(follower)));
    for (const follower of followers) await follower.driver.follow(this.upstreamOf(follower), signal);
    // Before the wait, since a follower of an idle leader may show as streaming only after a keepalive.
    await this.commit('first');
    for (const follower of followers) {
      await this.#untilStreaming(follower);
      await this.untilHolds(follower, ['first']);
    }
  }

  upstreamOf(follower: Member): Upstream {
    const { host, address } = this.#leader;
    return { host, address, epoch: this.#epoch, volumeId: volumeOf(follower) };
  }

  async seal({ driver }: Member): Promise<bigint> {
    await driver.fence(signal);
    return driver.position(signal);
  }

  /** Gives the position at which the new epoch begins. */
  async promote(member: Member): Promise<bigint> {
    const others = this.#members.filter((other) => other !== member);
    const start = await this.seal(member);
    await member.driver.forgetBeyond(start, signal);
    this.#leader = member;
    member.driver.requireAcknowledgers(anyOf(others));
    await member.driver.lead(
      { epoch: ++this.#epoch, followerVolumes: others.map(volumeOf), password: PASSWORD },
      signal,
    );
    return start;
  }

  async follow(member: Member): Promise<void> {
    await member.driver.follow(this.upstreamOf(member), signal);
    await this.#untilStreaming(member);
  }

  async copy(member: Member): Promise<void> {
    await member.driver.fence(signal);
    await this.untilLeaderServes(member);
    await member.driver.copy(this.upstreamOf(member), signal);
  }

  /** A leader may admit its followers a moment after `lead` has returned. */
  async untilLeaderServes(member: Member): Promise<void> {
    await this.until(`the leader to serve ${member.name}`, () => this.confirms(member, this.upstreamOf(member)));
  }

  confirms({ driver }: Member, upstream: Upstream): Promise<boolean> {
    return driver.confirmLeader(upstream, signal).then(
      () => true,
      () => false,
    );
  }

  async require(acknowledgers: Acknowledgers): Promise<void> {
    this.#leader.driver.requireAcknowledgers(acknowledgers);
    await this.until('the rule to be in force', async () => (await this.probeLeader()).ruleInForce);
  }

  async kill(member: Member): Promise<void> {
    member.kill();
    await this.until(`the exit of ${member.name}`, () => this.exits.includes(member.name));
  }

  outcomeOf(write: Promise<Outcome>): Promise<Outcome | 'waiting'> {
    return within(this.#clock, ANSWER_MS, write);
  }

  async commit(row: string): Promise<void> {
    expect(await this.outcomeOf(this.#leader.write(row)), row).toBe('acknowledged');
  }

  /** Writes a row that must stay unanswered, although it is in the leader's log and has reached the witnesses. */
  async writeHeld(row: string, witnesses: Member[]): Promise<{ write: Promise<Outcome> }> {
    const { position } = await this.probeLeader();
    const write = this.#leader.write(row);
    await this.until(`${row} to be logged`, async () => (await this.probeLeader()).position > position);
    for (const witness of witnesses)
      await this.until(`${row} to reach ${witness.name}`, async () => (await witness.rows())?.includes(row));
    expect(await within(this.#clock, HELD_MS, write), row).toBe('waiting');
    return { write };
  }

  /** Waits until the member has all of these rows. It must then have no others. */
  async untilHolds(member: Member, rows: string[]): Promise<void> {
    const held = await this.until(`${member.name} to hold ${rows.join()}`, async () => {
      const found = await member.rows();
      return rows.every((row) => found?.includes(row)) && found;
    });
    expect(held).toEqual(rows.toSorted());
  }

  async probeLeader(): Promise<LeaderProbe> {
    const probe = await this.#leader.driver.probe(signal);
    if (probe?.role !== 'leader') throw new Error(`${this.#leader.name} does not lead`);
    return probe;
  }

  async progressOf(member: Member): Promise<bigint | undefined> {
    return (await this.probeLeader()).followers.find(({ name }) => name === member.name)?.position;
  }

  async isStreaming({ driver }: Member): Promise<boolean> {
    const probe = await driver.probe(signal);
    return probe?.role === 'standby' && probe.streaming;
  }

  until<T>(what: string, check: () => Promise<T> | T): Promise<NonNullable<T>> {
    return until(this.#clock, what, check);
  }

  async #untilStreaming(member: Member): Promise<void> {
    await this.until(`${member.name} to stream`, () => this.isStreaming(member));
    await this.until(`the leader to see ${member.name}`, () => this.progressOf(member));
  }
}

/** Tests by their titles. */
export type Cases = Record<string, (group: Group) => Promise<void>>;
