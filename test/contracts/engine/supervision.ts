import { expect } from 'vitest';
import type { Cases } from './group.ts';
import { signal } from './group.ts';

export const supervision: Cases = {
  async 'a follower that is killed and restarted reports at least what it acknowledged'(group) {
    const { b } = group;
    await group.start([b]);
    const before = await group.progressOf(b);
    await group.commit('second');
    const acknowledged = await group.progressOf(b);
    expect(acknowledged).toBeGreaterThan(before);
    await group.kill(b);
    expect(await group.seal(b)).toBeGreaterThanOrEqual(acknowledged);
    await group.untilHolds(b, ['first', 'second']);
  },

  async 'a killed engine calls onExit once, and a stopped one does not'(group) {
    const { a, b } = group;
    await group.start([b]);
    await b.driver.stop();
    await group.kill(a);
    expect([await a.driver.probe(signal), await b.driver.probe(signal)]).toEqual([undefined, undefined]);
    expect(await group.outcomeOf(a.write('late'))).toBe('refused');
    expect(group.exits).toEqual([a.name]);
  },

  async 'a frozen engine fails its probe, and can still be fenced'(group) {
    const { a, b } = group;
    await group.start([b]);
    for (const member of [a, b]) member.freeze();
    await Promise.all([a, b].map(({ driver }) => expect(driver.probe(signal)).rejects.toThrow('gave no answer')));
    for (const { driver } of [a, b]) {
      await driver.fence(signal);
      expect(await driver.probe(signal)).toBeUndefined();
    }
    expect(group.exits).toEqual([]);
  },
};
