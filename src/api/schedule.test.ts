import { expect, test } from 'vitest';
import { instantOf } from './repository.ts';
import { nextRunAfter, scheduleFault } from './schedule.ts';

test.each([
  ['2026-01-10T12:00:00Z', '2026-01-11T01:30:00.000Z'],
  ['2026-07-10T12:00:00Z', '2026-07-11T00:30:00.000Z'],
  // That night has no half past two, so it comes as the clocks jump.
  ['2026-03-28T12:00:00Z', '2026-03-29T01:00:00.000Z'],
  // That night has it twice.
  ['2026-10-25T00:30:05Z', '2026-10-26T01:30:00.000Z'],
])('half past two in Berlin, after %s, is %s', (after, next) => {
  expect(nextRunAfter({ schedule: '30 2 * * *', timeZone: 'Europe/Berlin' }, new Date(after)).toISOString()).toBe(next);
});

test.each([
  [{ schedule: '0 0 3 * * *' }, 'does not have five fields'],
  [{ schedule: '2030-01-01T00:00:00' }, 'does not have five fields'],
  [{ schedule: '61 3 * * *' }, 'cannot be read'],
  [{ schedule: '0 0 31 2 *' }, 'never comes'],
  [{ schedule: '@daily', timeZone: 'CET' }, 'there is no zone'],
])('%j is refused', (settings, fault) => expect(scheduleFault(settings)).toContain(fault));

test.each(['2026-02-30T00:00:00Z', '2026-13-01T00:00:00Z', '2026-01-01T25:00:00Z'])('%s is no time', (time) => {
  expect(instantOf(time)).toBeUndefined();
});
