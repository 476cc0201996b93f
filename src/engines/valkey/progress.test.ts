import { setImmediate as settle } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { Info } from './info.ts';
import { Progress } from './progress.ts';

const at = (epoch: number, offset: number) => BigInt(epoch) * 10n ** 18n + BigInt(offset);
const info = (streamId: string, offset: number, previousStreamId = '') =>
  ({ streamId, previousStreamId, offset: BigInt(offset) }) as Info;

function loaded(as: Info) {
  const written: bigint[] = [];
  const store = { writeBookmark: async ({ position }: { position: bigint }) => void written.push(position) };
  return { progress: new Progress(store, { position: at(3, 500), streamId: 'three' }, as), written };
}

test('after a clean stop the position is exact, and goes on in the same epoch', () => {
  const { progress } = loaded(info('three', 500));
  progress.observe(info('three', 600));
  expect([progress.position, progress.isExact]).toEqual([at(3, 600), true]);
});

test('after a crash the position stays at the bookmark until a leader has fed the member', () => {
  const { progress } = loaded(info('random', 0));
  progress.expect({ epoch: 4, start: at(3, 900) });
  progress.observe(info('random', 0));
  expect([progress.position, progress.isExact]).toEqual([at(3, 500), false]);
  progress.observe(info('four', 20));
  expect([progress.position, progress.isExact]).toEqual([at(4, 20), true]);
});

test('a leader that resumes its epoch after a crash stays at the bookmark until it leads a new one', () => {
  const { progress } = loaded(info('random', 0));
  progress.expect({ epoch: 3 });
  progress.observe(info('alone', 20, 'random'));
  expect([progress.position, progress.isExact]).toEqual([at(3, 500), false]);
  progress.expect({ epoch: 4 });
  progress.observe(info('four', 30, 'alone'));
  expect([progress.position, progress.isExact]).toEqual([at(4, 30), true]);
});

test("a follower belongs to its leader's epoch only once it has the writes that the leader began with", () => {
  const { progress } = loaded(info('three', 500));
  progress.expect({ epoch: 4, start: at(3, 900) });
  progress.observe(info('four', 899, 'three'));
  expect(progress.position).toBe(at(3, 899));
  progress.observe(info('four', 900, 'three'));
  expect(progress.position).toBe(at(4, 900));
});

test('a bookmark names a position from two seconds before', async () => {
  const { progress, written } = loaded(info('three', 500));
  for (const second of [0, 1, 2, 3, 4]) {
    progress.observe(info('three', 501 + second));
    progress.bookmarkIfDue(second * 1000);
    await settle();
  }
  expect(written).toEqual([at(3, 501), at(3, 503)]);
});
