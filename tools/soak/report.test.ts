import { expect, test } from 'vitest';
import { availabilityOf, endOfLongestPause, promisedAmong } from './report.ts';

const at = (endedAt, outcome = 'acknowledged') => ({ id: String(endedAt), outcome, sentAt: endedAt, endedAt });

test('a long pause counts against availability, also at the very end', () => {
  expect(availabilityOf([at(0), at(500), at(1000)])).toBe(1);
  expect(availabilityOf([at(0), at(1000), at(2000, 'refused'), at(4000)])).toBe(0.25);
  expect(availabilityOf([at(0), at(1000), at(4000, 'unknown')])).toBe(0.25);
});

test('only a failure of its own excuses a loss, and only for an engine that promises no more', () => {
  const strikes = [
    { subjects: ['cache'], isPlanned: false, from: 10_000, until: 20_000 },
    { subjects: ['cache'], isPlanned: true, from: 30_000, until: 40_000 },
    { subjects: ['other'], isPlanned: false, from: 50_000, until: 60_000 },
  ];
  const lost = [at(5000), at(9000), at(35_000), at(55_000)];
  expect(promisedAmong(lost, { name: 'cache', losesAtFailures: true }, strikes)).toEqual([
    at(5000),
    at(35_000),
    at(55_000),
  ]);
  expect(promisedAmong(lost, { name: 'cache' }, strikes)).toEqual(lost);
});

test('the longest pause ends at a write that was acknowledged', () => {
  expect(endOfLongestPause([at(0), at(2000), at(4900, 'refused'), at(5000), at(5100)])).toEqual(at(5000));
});
