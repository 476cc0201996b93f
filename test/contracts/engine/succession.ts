import { expect } from 'vitest';
import type { Cases, Group } from './group.ts';
import { anyOf, signal } from './group.ts';

/** `b` leads epoch 2, and `a` is sealed with a row that only it has. Gives where their logs part. */
async function diverge(group: Group, depose: () => Promise<void>): Promise<bigint> {
  const { a, b } = group;
  await group.start([b]);
  await group.seal(b);
  const { write } = await group.writeHeld('tail', []);
  await depose();
  expect(await group.outcomeOf(write)).toBe('unknown');
  const fork = await group.promote(b);
  await group.require(anyOf([], 0));
  await group.commit('second');
  expect(await group.seal(a)).toBeGreaterThan(fork);
  await group.untilLeaderServes(a);
  return fork;
}

async function expectRewindToLoseOnlyTheTail(group: Group, fork: bigint): Promise<void> {
  const { a } = group;
  await a.driver.rewind(group.upstreamOf(a), fork, signal);
  await group.follow(a);
  await group.require(anyOf([a]));
  await group.commit('third');
  await group.untilHolds(a, ['first', 'second', 'third']);
}

export const succession: Cases = {
  async 'a promoted follower keeps every acknowledged row, and one that lagged follows it'(group) {
    const { a, b, c } = group;
    await group.start();
    const lagging = await group.seal(c);
    await group.commit('second');
    await group.kill(a);

    expect(await group.promote(b)).toBeGreaterThan(lagging);
    expect(await b.rows()).toEqual(['first', 'second']);
    const { write } = await group.writeHeld('third', []);
    await c.driver.forgetBeyond(lagging, signal);
    await group.follow(c);
    expect(await group.outcomeOf(write)).toBe('acknowledged');
    await group.untilHolds(c, ['first', 'second', 'third']);
    expect(await group.confirms(c, { ...group.upstreamOf(c), epoch: 1 })).toBe(false);
  },

  async 'a leader that was fenced rewinds, and loses only its unacknowledged tail'(group) {
    const fork = await diverge(group, () => group.a.driver.fence(signal));
    await expectRewindToLoseOnlyTheTail(group, fork);
  },

  async 'a leader that was killed rewinds, and loses only its unacknowledged tail'(group) {
    const fork = await diverge(group, () => group.kill(group.a));
    await group.untilHolds(group.a, ['first', 'tail']);
    await expectRewindToLoseOnlyTheTail(group, fork);
  },

  async 'a rewind fails if it stops short of the fork point, and a copy then replaces the data'(group) {
    const { a } = group;
    const fork = await diverge(group, () => a.driver.fence(signal));
    await expect(a.driver.rewind(group.upstreamOf(a), fork - 1n, signal)).rejects.toThrow(
      'did not go back to the fork',
    );
    await group.copy(a);
    await group.follow(a);
    await group.untilHolds(a, ['first', 'second']);
  },

  async 'a copy gives an empty volume a full replica, which acknowledges'(group) {
    const { b, c } = group;
    await group.start([b]);
    expect(await c.driver.hasData()).toBe(false);
    await expect(c.driver.copy({ ...group.upstreamOf(c), epoch: 2 }, signal)).rejects.toThrow();
    await group.copy(c);
    await group.follow(c);
    expect(await c.driver.hasData()).toBe(true);
    await group.require(anyOf([c]));
    await group.commit('second');
    await group.untilHolds(c, ['first', 'second']);
  },
};
