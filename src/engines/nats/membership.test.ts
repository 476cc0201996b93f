import { expect, test } from 'vitest';
import type { Roster } from '../../api/roster.ts';
import { isAlone } from './companion.ts';
import { peersIn } from './membership.ts';
import { peerIdOf } from './names.ts';

const rosterOf = (seats, task?) => ({ seats, task }) as Roster;
const replica = (name, peer = peerIdOf(name)) => ({ name, peer, current: true, offline: false, active: 1, lag: 0 });

test('the list names members, with a companion as its core, and a server that is down by its seat', () => {
  const unmet = 'Server name unknown at this time';
  // The id is the one that nats-server gave a server of this name.
  const replicas = [replica('core-0_aa_bb'), replica(unmet, 'd7zRwd1i'), replica(unmet, 'stranger')];
  const peers = peersIn({ leader: 'core-0_aa', replicas }, rosterOf({ 'core-1': { volumeId: 'f6338bb8' } }));
  expect(peers.map(({ name }) => name)).toEqual(['core-0', 'core-1', 'unknown-stranger']);
});

test.each([
  [{ a: {} }, undefined, true],
  [{ a: {}, b: { isJoining: true } }, undefined, true],
  [{ a: {}, b: {} }, undefined, false],
  [{ a: {}, b: {} }, { action: 'memberLeave', target: 'b' }, true],
  [{ a: {}, b: {} }, { action: 'switchover', target: 'b' }, false],
  [{ a: { isJoining: true }, b: {} }, undefined, false],
])('with the seats %j and the task %j, that a needs a companion is %s', (seats, task, expected) => {
  expect(isAlone('a', rosterOf(seats, task))).toBe(expected);
});
