import { expect, test } from 'vitest';
import { daemonStatus, hasSuperseded } from './replayers.ts';

const replayers = (text) =>
  daemonStatus.parse({
    pool_replayers: text.split(', ').map((one) => {
      const [uuid, state] = one.split(' ');
      return { peer: `uuid: ${uuid} cluster: site client: client.peer`, state };
    }),
  }).pool_replayers;

test.each([
  ['the new key works', 'x running', 'x running, x running', true],
  ['a wrong key is corrected', 'x error', 'x running, x error', true],
  ['the user follows its key', 'x running, x error', 'x running, x running, x error', true],
  ['the new key does not work, and the former does', 'x running', 'x running, x error', false],
  ['a peer answers again', 'x error', 'x running', false],
  ['another pool is peered', 'x running', 'x running, y running', false],
])('whether a daemon starts anew when %s', (_what, before, now, expected) => {
  expect(hasSuperseded(replayers(before), replayers(now))).toBe(expected);
});
