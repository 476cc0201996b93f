import { expect } from 'vitest';
import type { Cases } from './group.ts';
import { anyOf } from './group.ts';

const NOBODY = anyOf([]);

export const acknowledgement: Cases = {
  async 'a standby refuses writes, whether it follows or is fenced'(group) {
    const { b } = group;
    await group.start([b]);
    expect(await group.outcomeOf(b.write('following'))).toBe('refused');
    await group.seal(b);
    expect(await group.outcomeOf(b.write('fenced'))).toBe('refused');
    expect(await b.rows()).toEqual(['first']);
  },

  async 'a leader acknowledges only what enough of its acknowledgers hold'(group) {
    const { b, c } = group;
    await group.start();
    await group.seal(c);
    await group.commit('one of two');

    await group.require(anyOf([c]));
    const unnamed = await group.writeHeld('held by the unnamed', [b]);
    await group.require(anyOf([b, c], 2));
    const tooFew = await group.writeHeld('held by too few', [b]);

    await group.follow(c);
    expect(await group.outcomeOf(unnamed.write)).toBe('acknowledged');
    expect(await group.outcomeOf(tooFew.write)).toBe('acknowledged');
  },

  async 'a leader holds writes while it waits for nobody, also after it has needed no follower'(group) {
    const { b } = group;
    await group.start([b]);
    await group.require(NOBODY);
    const before = await group.writeHeld('before', [b]);

    await group.require(anyOf([], 0));
    expect(await group.outcomeOf(before.write)).toBe('acknowledged');
    await group.seal(b);
    await group.commit('alone');
    await group.follow(b);

    await group.require(NOBODY);
    const after = await group.writeHeld('after', [b]);
    await group.require(anyOf([b]));
    expect(await group.outcomeOf(after.write)).toBe('acknowledged');
  },
};
