import { expect, test } from 'vitest';
import { acknowledgedAfterSuccession, audit, longestGapMs } from './ledger.ts';

const entry = (id, outcome, sentAt, member?) => ({ id, outcome, sentAt, endedAt: sentAt + 1, member });

test('only an acknowledged write can be lost, and only a refused one can be a phantom', () => {
  const entries = ['acknowledged', 'refused', 'unknown'].flatMap((outcome) => [
    entry(`${outcome} stored`, outcome, 0),
    entry(`${outcome} missing`, outcome, 0),
  ]);
  expect(audit(entries, new Set(['acknowledged stored', 'refused stored', 'unknown stored']))).toEqual({
    acknowledged: 2,
    refused: 2,
    unknown: 2,
    lost: ['acknowledged missing'],
    phantom: ['refused stored'],
  });
});

test('failed writes do not end a gap, and an outage at the end counts', () => {
  const entries = [entry('a', 'acknowledged', 0), entry('b', 'refused', 50), entry('c', 'acknowledged', 100)];
  expect(longestGapMs(entries)).toBe(100);
  expect(longestGapMs([...entries, entry('d', 'unknown', 400)])).toBe(300);
});

test('a deposed leader that goes on acknowledging is found', () => {
  const entries = [entry('a', 'acknowledged', 0, 'old'), entry('b', 'acknowledged', 10, 'new')];
  const late = entry('c', 'acknowledged', 20, 'old');
  expect(acknowledgedAfterSuccession(entries, 'old')).toEqual([]);
  expect(acknowledgedAfterSuccession([...entries, late], 'old')).toEqual([late]);
});
