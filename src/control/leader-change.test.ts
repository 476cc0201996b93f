import { expect, test } from 'vitest';
import { leaderChangeBetween } from './leader-change.ts';

test.each([
  ['start', { roster: {} }],
  ['start', { roster: { leader: 'a' }, conditions: [{ type: 'Ready', reason: 'Starting' }] }],
  ['handover', { roster: { leader: 'a', task: { action: 'switchover' } } }],
  ['election', { roster: { leader: 'a', task: { action: 'switchover', failure: {} } } }],
  ['election', { roster: { leader: 'a' }, replacing: [{ member: 'c' }] }],
  ['planned_election', { roster: { leader: 'a' }, replacing: [{ member: 'a' }] }],
  [undefined, { roster: { leader: 'b' } }],
])('where the engine elects, it is %s after %j', (kind, before) => {
  expect(leaderChangeBetween(before, { roster: { leader: 'b' } })?.kind).toBe(kind);
});
