import { expect } from 'vitest';
import type { Cases } from './group.ts';
import { anyOf, signal } from './group.ts';

export const fencing: Cases = {
  async 'a fenced follower takes and acknowledges nothing'(group) {
    const { b, c } = group;
    await group.start();
    await group.require(anyOf([b]));
    const sealedAt = await group.seal(b);
    await group.writeHeld('late', [c]);
    expect(await group.isStreaming(b)).toBe(false);
    expect(await b.driver.position(signal)).toBe(sealedAt);
    expect(await b.rows()).toEqual(['first']);
  },

  async 'a fenced leader ends open sessions without acknowledging them, and takes no more'(group) {
    const { a, b } = group;
    await group.start([b]);
    await group.require(anyOf([]));
    const { write } = await group.writeHeld('open', [b]);
    await a.driver.fence(signal);
    expect(await group.outcomeOf(write)).toBe('unknown');
    expect(await group.outcomeOf(a.write('late'))).toBe('refused');
    expect(await group.confirms(b, group.upstreamOf(b))).toBe(false);
    expect(group.exits).toEqual([]);
  },

  async 'after a clean fence of the leader, its followers end where it does'(group) {
    const { a, b, c } = group;
    await group.start();
    const { position } = await group.probeLeader();
    await group.commit('last');
    const end = await group.seal(a);
    expect(end).toBeGreaterThan(position);
    expect([await group.seal(b), await group.seal(c)]).toEqual([end, end]);
  },

  async 'a leader serves no follower of another epoch or volume'(group) {
    const { b, c } = group;
    await group.start();
    await group.require(anyOf([c]));
    const upstream = group.upstreamOf(c);
    const strangers = { epoch: { ...upstream, epoch: 2 }, volume: { ...upstream, volumeId: 'other' } };
    for (const [row, stranger] of Object.entries(strangers)) {
      await group.seal(c);
      await c.driver.follow(stranger, signal);
      expect(await group.confirms(c, stranger), row).toBe(false);
      await group.writeHeld(row, [b]);
      expect(await group.isStreaming(c), row).toBe(false);
      expect(await c.rows()).toEqual(['first']);
    }

    expect(await group.confirms(c, { ...upstream, host: b.host, address: b.address })).toBe(false);
    expect(await group.confirms(c, upstream)).toBe(true);
    await group.follow(c);
    await group.untilHolds(c, ['first', 'epoch', 'volume']);
  },
};
