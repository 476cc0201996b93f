import { expect, test } from 'vitest';
import { FalseLag } from './false-lag.ts';

const ALL = ['a', 'b', 'c'];
const group = (current) => ({ title: '', size: 3, members: ALL, current });
const streams = (current = ALL, ofConsumer = ALL) => [{ ...group(current), name: 's', consumers: [group(ofConsumer)] }];
const verdicts = (lag, seen) => seen.map((one, index) => lag.needsRestart(one, index * 20_000));

test('a server that denies for 30 s what every leader sees is restarted', () => {
  expect(verdicts(new FalseLag(), [streams(), streams(), streams()])).toEqual([false, false, true]);
});

test.each([
  ['a replica is behind', streams(['a', 'c'])],
  ['a consumer has no leader', streams(ALL, [])],
  ['it has no stream', []],
])('the wait begins again while %s', (_, seen) => {
  expect(verdicts(new FalseLag(), [streams(), seen, streams(), streams()])).not.toContain(true);
});

test('a server that has been healthy is left to the operator', () => {
  const lag = new FalseLag();
  lag.noteHealth();
  expect(verdicts(lag, [streams(), streams(), streams()])).not.toContain(true);
});
