import { describe, expect, test } from 'vitest';
import { Timers } from '../../control/timers.ts';
import type { Recorded } from './decision.ts';
import { isSealingLeaderFirst, planElection } from './election.ts';

const lineage = [{ epoch: 1, start: '0' }];
const exact = (position: number) => ({ position: String(position), lineage });
const floor = (position: number) => ({ ...exact(position), isFloor: true });

/** The decision after `a` has failed as the leader of one copy, once these answers have stood for so long. */
function decide(answers: Record<string, object | 'wiped'>, afterMs = 0, amendment = {}) {
  const names = ['a', 'b', 'c'];
  const volumes = Object.fromEntries(names.map((name) => [name, name]));
  const change = { kind: 'Failover', cause: 'EngineCrashed', from: 'a' };
  const rule = { members: names, copies: 1, earlier: [] };
  const record = { epoch: 2, serial: 1, ...rule, volumes, lineage, change, ...amendment };
  const members = names.map((name) => {
    const answer = answers[name];
    const data = answer === 'wiped' ? { data: 'broken' } : { data: 'intact', seal: answer };
    const observation = answer && { volumeId: name, record, state: 'sealed', fenced: true, ...data };
    return { name, isWanted: true, observation, claims: [] };
  });
  const snapshot = { record, members, set: {}, policy: { failsOver: true } } as unknown as Recorded;
  let starts;
  let decision;
  for (let now = 0; now <= afterMs; now += 1000) {
    const timers: Timers = new Timers(starts, now);
    decision = planElection(snapshot, timers);
    starts = timers.starts;
  }
  return decision?.record?.leader ?? decision?.wait?.reason;
}

describe('when members have crashed, and know only a floor of their position', () => {
  test('one that never restarted is preferred, unless it is behind the floor', () => {
    expect(decide({ a: floor(90), b: exact(100), c: floor(100) })).toBe('b');
    expect(decide({ a: floor(100), b: exact(100), c: exact(50) })).toBe('b');
    expect(decide({ a: floor(90), b: exact(50), c: exact(50) })).toBe('a');
  });

  test('the last leader is preferred to followers with a later floor', () => {
    expect(decide({ a: floor(90), b: floor(100), c: floor(95) })).toBe('a');
  });

  test('the last leader is never chosen on its own word', () => {
    expect(decide({ a: floor(90) }, 120_000)).toBe('WaitingForSeals');
    expect(decide({ a: exact(90) }, 3000)).toBe('a');
  });

  test('a member that has not answered is given a moment', () => {
    expect(decide({ a: floor(90), b: floor(80) })).toBe('ChoosingLeader');
    expect(decide({ a: floor(90), b: floor(80) }, 3000)).toBe('a');
  });

  test('followers that crashed too give the last leader a minute, unless it has lost its data', () => {
    const followers = { b: floor(80), c: floor(85) };
    expect(decide(followers, 59_000)).toBe('WaitingForSeals');
    expect(decide(followers, 65_000)).toBe('c');
    expect(decide({ ...followers, a: 'wiped' }, 5000)).toBe('c');
  });
});

describe('a member that the record does not count', () => {
  const members = ['a', 'b'];

  test('beats neither the last leader nor its followers', () => {
    expect(decide({ a: floor(1), c: exact(900) }, 0, { members: ['a'] })).toBe('a');
    expect(decide({ a: floor(1), b: exact(5), c: exact(900) }, 0, { members })).toBe('b');
  });

  test('does not stand in for the candidate of a handover', () => {
    const change = { kind: 'Handover', from: 'a', to: 'b' };
    expect(decide({ a: exact(9), b: exact(5), c: exact(900) }, 0, { members, change })).toBe('a');
  });
});

test.each([
  [1, 40_000, true],
  [1, 45_000, false],
  [2, 15_000, false],
])('with %i copies and a leader that has been sealing for %i ms, followers stay attached: %s', (copies, ms, stay) => {
  const change = { kind: 'Handover', from: 'a' };
  const record = { epoch: 2, members: ['a', 'b', 'c'], copies, earlier: [], volumes: {}, change };
  const snapshot = { record, members: [{ name: 'a', observation: { volumeId: 'a' } }] } as unknown as Recorded;
  const first = new Timers(undefined, 0);
  isSealingLeaderFirst(snapshot, first);
  expect(isSealingLeaderFirst(snapshot, new Timers(first.starts, ms))).toBe(stay);
});
