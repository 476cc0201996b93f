import { expect, test, vi } from 'vitest';
import { systemClock } from '../../base/clock.ts';
import { Archiver } from './archiver.ts';

test.each([
  ['a leader', [true], 1],
  ['one that has just handed over', [true, false], 1],
  ['no follower', [false], 0],
])('the last file is stored by %s as it stops', async (_, roles, count) => {
  const courier = vi.fn(async () => ({}));
  let backlog;
  const archiver = new Archiver(
    { courier, clock: systemClock, report() {} },
    async () => backlog,
    () => {},
  );
  for (const isWriter of roles) archiver.follow(true, { isWriter });
  backlog = { ageMs: 0, bytes: 1 };
  await archiver.finish();
  expect(courier.mock.calls.map(([, { lingerMs }]) => lingerMs)).toEqual(Array(count).fill(0));
});
