import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareSeals, continuedIn, forkPoint, historyEpoch, ORIGIN } from './lineage.ts';

/** Grows a tree of logs: each epoch starts from a prefix of an earlier log, and each entry names its epoch. */
function grow(steps) {
  const logs = [{ entries: [0], lineage: ORIGIN }];
  for (const [index, { parent, keep, writes }] of steps.entries()) {
    const from = prefixOf(logs[parent % logs.length], keep);
    const epoch = index + 1;
    logs.push({ entries: [...from.entries, ...Array(writes).fill(epoch)], lineage: continuedIn(epoch, sealOf(from)) });
  }
  return logs;
}
const prefixOf = (log, keep) => ({ ...log, entries: log.entries.slice(0, 1 + (keep % log.entries.length)) });
const sealOf = ({ entries, lineage }) => ({ position: String(entries.length), lineage });
const step = fc.record({ parent: fc.nat(), keep: fc.nat(), writes: fc.nat(3) });

test('the fork point is exactly where a log stops being a prefix of the latest leader’s', () => {
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 12 }), fc.nat(), fc.nat(), (steps, which, keep) => {
      const logs = grow(steps);
      const [member, leader] = [prefixOf(logs[which % logs.length], keep), logs.at(-1)];
      const differsAt = member.entries.findIndex((epoch, index) => epoch !== leader.entries[index]);
      expect(forkPoint(sealOf(member), leader.lineage)).toBe(differsAt < 0 ? undefined : BigInt(differsAt));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

const lineage = [...ORIGIN, { epoch: 5, start: '10' }, { epoch: 7, start: '9007199254740993' }];

test('a member belongs to an epoch only once it has reached its start, beyond 2^53 too', () => {
  const epochs = ['9', '10', '9007199254740992', '9007199254740993'].map((position) =>
    historyEpoch({ position, lineage }),
  );
  expect(epochs).toEqual([0, 5, 5, 7]);
});

test('a longer log from an older epoch is behind', () => {
  expect(compareSeals({ position: '50', lineage: ORIGIN }, { position: '10', lineage })).toBeLessThan(0);
});

test('a member that slept through more epochs than are remembered keeps nothing', () => {
  const logs = grow(Array.from({ length: 40 }, (_, index) => ({ parent: index, keep: index, writes: 1 })));
  expect(logs.at(-1).lineage).toHaveLength(32);
  expect(forkPoint(sealOf(logs[2]), logs.at(-1).lineage)).toBe(0n);
});
