import { expect, test } from 'vitest';
import { msUntilOpen, windowFault } from './window.ts';

const HOUR = 3_600_000;
const sundayNight = { days: ['Sun'], start: '23:00', durationMinutes: 120 };

test.each([
  ['2027-01-03T22:00:00Z', sundayNight, HOUR],
  ['2027-01-03T23:00:00Z', sundayNight, 0],
  ['2027-01-04T00:59:59Z', sundayNight, 0],
  ['2027-01-04T01:00:00Z', sundayNight, 166 * HOUR],
  ['2027-01-04T01:00:30Z', { start: '03:00', durationMinutes: 1 }, 2 * HOUR - 30_000],
  ['2027-01-03T22:00:00Z', { ...sundayNight, timeZone: 'Europe/Berlin' }, 0],
  ['2027-07-04T20:00:00Z', { ...sundayNight, timeZone: 'Europe/Berlin' }, HOUR],
])('at %s, %j opens in %i ms', (time, window, ms) => {
  expect(msUntilOpen(window, new Date(time))).toBe(ms);
});

test.each(['Mars/Olympus', 'BST', 'CEST'])('a window in the zone %s is refused, and never opens', (timeZone) => {
  const window = { ...sundayNight, timeZone };
  expect(windowFault(window)).toContain(`no zone "${timeZone}"`);
  expect(msUntilOpen(window, new Date('2027-01-03T23:30:00Z'))).toBe(Infinity);
});
