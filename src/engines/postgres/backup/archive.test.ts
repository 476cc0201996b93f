import fc from 'fast-check';
import { expect, test } from 'vitest';
import { continuedIn } from '../../../protocol/lineage.ts';
import { historyOf } from '../../../repository/history.ts';
import { pathFrom, runsOf, segmentsOf } from './archive.ts';
import { segmentName, startOf, storedName, timelineOfSegments } from './segments.ts';

const HALF = startOf(1) / 2n;

/** A log is the epoch that wrote each half of a segment. Each leader begins from any point of any earlier one's log. */
function play(terms) {
  const leaders = [{ log: [], lineage: [{ epoch: 0, start: '0' }], timeline: 0 }];
  const contents = new Map();
  for (const [place, { back, lost, written }] of terms.entries()) {
    const [epoch, parent] = [place + 1, leaders[Math.max(0, leaders.length - 1 - back)]];
    const kept = parent.log.slice(0, Math.max(0, parent.log.length - lost));
    const lineage = continuedIn(epoch, { position: String(BigInt(kept.length) * HALF), lineage: parent.lineage });
    // Two epochs with one parent take the same timeline.
    const leader = { log: [...kept, ...Array(written).fill(epoch)], lineage, timeline: parent.timeline + 1 };
    leaders.push(leader);
    for (let index = kept.length >> 1; index < leader.log.length >> 1; index++)
      contents.set(
        storedName(segmentName({ timeline: leader.timeline, index }), epoch),
        leader.log.slice(2 * index, 2 * index + 2),
      );
  }
  const lineages = new Map(leaders.slice(1).map(({ lineage }) => [lineage.at(-1).epoch, lineage]));
  return { contents, log: leaders.at(-1).log, catalogue: { lineages, history: historyOf([...lineages.values()]) } };
}

const listing = (names: Iterable<string>) => [...names].toSorted().map((name) => ({ name, bytes: 1 }));
const term = fc.record({ back: fc.constantFrom(0, 0, 0, 1), lost: fc.nat(3), written: fc.integer({ min: 0, max: 9 }) });

test("whatever deposed leaders have stored, a recovery reads the last leader's log, and all of it", () =>
  fc.assert(
    fc.asyncProperty(fc.array(term, { minLength: 1, maxLength: 90, size: 'max' }), async (terms) => {
      const { contents, log, catalogue } = play(terms);
      const path = pathFrom(await runsOf(listing(contents.keys()), catalogue), 0n);
      const read = [...segmentsOf(path)].flatMap((segment) =>
        contents.get(storedName(segmentName(segment), segment.epoch)),
      );
      expect([read, path.gap]).toEqual([log.slice(0, log.length & ~1), undefined]);
    }),
    { seed: 1, numRuns: 400 },
  ));

test('a missing segment is a gap only for a backup that ended before it', async () => {
  const { contents, catalogue } = play([{ back: 0, lost: 0, written: 10 }]);
  const runs = await runsOf(listing(contents.keys()).toSpliced(2, 1), catalogue);
  expect([1, 2, 3].map((index) => pathFrom(runs, startOf(index)).gap)).toEqual([
    ...Array(2).fill('000000010000000000000002'),
    undefined,
  ]);
});

test('a segment belongs to the timeline that finished it', () => {
  const timelineOf = timelineOfSegments(4, '1\t0/2000100\tno reason\n\n3\t0/4000000\tno reason\n');
  expect([1, 2, 3, 4].map(timelineOf)).toEqual([1, 3, 3, 4]);
});
