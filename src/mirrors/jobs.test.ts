import { expect, test } from 'vitest';
import { compete, jobsOf, listedOf } from './jobs.ts';

const operation = (uid, spec, phase = 'Running') => ({
  metadata: { name: uid, uid },
  spec,
  status: { phase, startTime: '2026-01-01T00:00:00Z' },
});
const listing = (...uids) => ({ status: { operations: uids.map((uid) => ({ uid })) } });
const ordered = (mirror, ...begun) => jobsOf(mirror, begun, new Date()).map(({ id }) => id);

const resync = operation('resync', { resync: { pool: 'rbd', images: ['a', 'b'], force: true } });
const forced = (fields) => operation('forced', { promote: { pool: 'rbd', force: true, ...fields } });

test('an Operation is ordered only while it runs and status lists it', () => {
  expect(ordered(listing('resync'), resync)).toEqual(['resync']);
  expect(ordered(listing(), resync)).toEqual([]);
  expect(ordered(listing('resync'), operation('resync', resync.spec, 'Cancelling'))).toEqual([]);
});

test('a forced promotion waits until the Operations that it overrides have ended', () => {
  const both = listing('resync', 'forced');
  expect(ordered(both, resync, forced({}))).toEqual(['resync']);
  expect(ordered(both, resync, forced({ images: ['b'] }))).toEqual(['resync']);
  expect(ordered(both, resync, forced({ images: ['c'] }))).toEqual(['resync', 'forced']);
  expect(ordered(both, resync, forced({ pool: 'other' }))).toEqual(['resync', 'forced']);
});

test('a cancelled Operation stays listed until the pod that ran it has let it go', () => {
  const orders = { metadata: { resourceVersion: '2' } };
  const isListed = (admin) =>
    listedOf(listing('resync'), [operation('resync', resync.spec, 'Cancelling')], admin, orders).length > 0;
  expect(isListed({ actor: 'silent' })).toBe(true);
  expect(isListed({ actor: 'behind', ordersVersion: '1', report: { jobs: [] } })).toBe(true);
  expect(isListed({ actor: 'busy', ordersVersion: '2', report: { jobs: [{ id: 'resync' }] } })).toBe(true);
  expect(isListed({ actor: 'done', ordersVersion: '2', report: { jobs: [] } })).toBe(false);
});

test('an Operation on images waits neither for a restart nor for one on other images', () => {
  const others = [
    { restart: {} },
    { demote: { pool: 'other' } },
    { demote: { pool: 'rbd', images: ['c'] } },
    { demote: { pool: 'rbd' } },
  ];
  expect(others.map((spec) => compete(resync, operation('other', spec)))).toEqual([false, false, false, true]);
});
