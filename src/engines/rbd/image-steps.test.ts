// Two objects stand in for the sites. They answer as Ceph's commands were seen to.
import { expect, test } from 'vitest';
import { CephError } from './ceph.ts';
import { stepImage } from './image-steps.ts';

const DEMOTED = { state: 'demoted', complete: true };

function site(copy) {
  const state = { primary: false, globalId: 'g', isLocked: false, status: 'up+replaying', ...copy, orders: [] };
  const answers = {
    info: () => ({
      id: 'id',
      create_timestamp: '',
      mirroring: { mode: 'snapshot', state: 'enabled', primary: state.primary, global_id: state.globalId },
    }),
    snap: () => [...(state.earlier ?? []), state.last].map((one) => ({ id: 7, namespace: { type: 'mirror', ...one } })),
    lock: () => [],
    status: () => ({ watchers: [] }),
    mirror: () => ({ state: state.status }),
  };
  const ceph = {
    async json(schema, [, verb]) {
      if (state.isMissing) throw new CephError(2, 'no such image');
      return schema.parse(answers[verb]());
    },
    async run(command) {
      if (command.includes('listwatchers')) return '';
      if (command[0] !== 'rados') return state.orders.push(command[3]);
      await state.beforeLock?.();
      if (state.isLocked) throw new CephError(1, 'failed locking: (16) Device or resource busy');
      state.isLocked = true;
    },
  };
  return Object.assign(state, { ceph });
}

const step = (job, here, there, isFirstSite = true) =>
  stepImage({
    job,
    image: { ceph: here.ceph, pool: 'rbd', name: 'disk' },
    other: there.ceph,
    isFirstSite,
    replaced: new Map(),
    signal: new AbortController().signal,
  });

const handedOver = () => [site({ last: DEMOTED }), site({ last: { ...DEMOTED, primary_snap_id: 7 } })];

test('of two sites that promote in the same instant, one does', async () => {
  const [a, b] = handedOver();
  await Promise.all([step({ verb: 'promote' }, a, b, true), step({ verb: 'promote' }, b, a, false)]);
  expect([...a.orders, ...b.orders]).toEqual(['promote']);
});

test('a promotion looks again once it has the locks', async () => {
  const [a, b] = handedOver();
  b.beforeLock = () => (b.primary = true);
  expect(await step({ verb: 'promote' }, a, b)).toMatchObject({ phase: 'Running' });
  expect(a.orders).toEqual([]);
});

test.each([{ isMissing: true }, { globalId: 'another', last: { state: 'non-primary' } }])(
  'a demoted image is not promoted when its copy may have been renamed (%j)',
  async (remote) => {
    const a = site({ last: DEMOTED });
    expect(await step({ verb: 'promote' }, a, site(remote))).toMatchObject({ phase: 'Failed' });
    expect(a.orders).toEqual([]);
  },
);

test("a forced resync spares a primary whose name is only that of another site's image", async () => {
  const a = site({ primary: true });
  await step({ verb: 'resync', force: true }, a, site({ primary: true, globalId: 'another' }));
  expect(a.orders).toEqual([]);
  await step({ verb: 'resync', force: true }, a, site({ primary: true }));
  expect(a.orders).toEqual(['demote', 'resync']);
});

const copied = (complete) => ({ state: 'non-primary', complete, primary_mirror_uuid: 'other', primary_snap_id: 7 });
const ORPHAN = { state: 'non-primary', complete: true, primary_mirror_uuid: '' };

test.each([
  ['half a snapshot, which Ceph undoes', [copied(true), copied(false)], ['promote']],
  ['an earlier try that had nothing to undo', [copied(true), ORPHAN], ['promote']],
  ['an earlier try that left half a snapshot', [copied(true), copied(false), ORPHAN], []],
  ['two such tries', [copied(true), copied(false), ORPHAN, ORPHAN], []],
])('a forced promotion after %s', async (_, snapshots, orders) => {
  const a = site({ earlier: snapshots.slice(0, -1), last: snapshots.at(-1) });
  const { phase } = await step({ verb: 'promote', force: true }, a, site({}));
  expect([phase, a.orders]).toEqual([orders.length > 0 ? 'Succeeded' : 'Failed', orders]);
});

test('a resync is not left for a daemon that is down to find later', async () => {
  const a = site({ last: DEMOTED, status: 'down+stopped' });
  expect(await step({ verb: 'resync' }, a, site({ primary: true }))).toMatchObject({ phase: 'Running' });
  expect(a.orders).toEqual([]);
});
