import { existsSync, statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { claimName } from '../../../src/api/names.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { claims } from '../../../src/kube/kinds.ts';
import { diskPath } from '../../../tools/lab/storage/disks.ts';
import { exec } from '../../../tools/lab/system/exec.ts';
import { api, kubectl } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { conditionWith, expectEveryWrite, expectNothingLost, podUids } from '../expectations.ts';
import { rolesOf } from '../operating.ts';

const claimOf = ({ metadata }) => api().get(claims, { ...metadata, name: claimName(metadata.name) });
const pathOf = async (pod) => diskPath(pod.spec.nodeName, (await claimOf(pod)).spec.volumeName);

async function onSmallVolumes(database, storage = {}) {
  onTestFinished(() => database.removeWithData());
  await database.create({ storage: { storageClassName: 'sized', size: '400Mi', ...storage } });
  await database.untilConverged();
  return database;
}

/** With a file that is not the engine's, until no block is left. */
async function fill(pod) {
  const path = await pathOf(pod);
  await exec([
    'sh',
    '-c',
    'cat /dev/zero >"$0/ballast"; for n in $(seq 99); do head -c 4096 /dev/zero >"$0/crumb$n" || break; done; true',
    path,
  ]);
  expect(statfsSync(path).bavail).toBeLessThan(256);
}

const untilRoomy = (database) =>
  database.until(
    'to have room',
    ({ status }) => status.phase === 'Running' && !status.conditions.some(({ type }) => type === 'DiskPressure'),
  );

const rows = (megabytes) =>
  `create table if not exists bulk (filler char(1000)); insert into bulk select '' from generate_series(1, ${megabytes * 1000})`;

describe('PostgreSQL', () => {
  test('a database that outgrows its volumes warns, keeps its leader, and is recovered by growing them', async () => {
    const database = await onSmallVolumes(new Database('full'));
    const leader = await database.leader();
    expect(statSync(join(await pathOf(leader), 'lost+found')).uid).toBe(0);
    const [writer, { epoch }] = [await database.startWriter(1), (await database.setStatus()).record];
    const insert = () =>
      database.sql(leader.metadata.name, rows(8)).then(
        () => false,
        () => true,
      );
    const hasWarned = async () => (await database.events()).some(({ reason }) => reason === 'VolumeFilling');
    await waitFor('a warning', async () => (await hasWarned()) || (await insert()), { everyMs: 1000 });
    expect(await hasWarned()).toBe(true);
    await waitFor('the volume to be full', insert);
    // Some log can still be written when the tables cannot grow.
    for (const pod of await database.pods()) await fill(pod);
    await waitFor('the leader to fail', async () => {
      await database
        .sql(leader.metadata.name, "select pg_logical_emit_message(true, '', repeat('x', 8000000))")
        .catch(() => {});
      return (await database.setStatus()).conditions.some(({ reason }) => reason === 'DiskFull');
    });
    expect(await conditionWith(database, 'DiskPressure', 'VolumeFull')).toContain('Raise the size');

    const [follower] = (await database.pods()).filter(({ metadata }) => metadata.uid !== leader.metadata.uid);
    await database.removePod(follower.metadata);
    const isHeard = async () => {
      const seen = await database.observationOf(follower.metadata.name).catch(() => undefined);
      return seen && seen.podUid !== follower.metadata.uid;
    };
    await waitFor('an agent to start on the full volume', isHeard);
    expect((await database.setStatus()).record).toMatchObject({ epoch, leader: leader.metadata.name });

    await database.changeComponent({ storage: { size: '1Gi' } });
    await untilRoomy(database);
    await writer.untilWriting();
    await expectNothingLost(database);
  });

  test('a leader that alone is full is replaced, and returns when its claim is grown by hand', async () => {
    const database = await onSmallVolumes(new Database('lopsided'));
    const [leader, writer] = [await database.leader(), await database.startWriter(1)];
    await fill(leader);
    await waitFor('a failover', async () => {
      await database
        .sql(leader.metadata.name, "select pg_logical_emit_message(true, '', repeat('x', 8000000))")
        .catch(() => {});
      return (await database.setStatus()).record.change.kind === 'Failover';
    });
    await writer.untilWriting((member) => member !== leader.metadata.name);
    await api().patch(claims, (await claimOf(leader)).metadata, {
      spec: { resources: { requests: { storage: '1Gi' } } },
    });
    await untilRoomy(database);
    await expectNothingLost(database);
  });

  test('autoGrow keeps ahead of the data up to its limit, restarts nothing, and sizes a new claim to match', async () => {
    const database = await onSmallVolumes(new Database('growing'), { autoGrow: { limit: '700Mi' } });
    const [leader, before] = [await database.leader(), await podUids(database)];
    await database.startWriter(1);
    const sizes = async () =>
      Promise.all((await database.pods()).map(async (pod) => (await claimOf(pod))?.status.capacity?.storage));
    const isAtLimit = async () => {
      await database.sql(leader.metadata.name, rows(6));
      return (await database.cluster()).status.message?.includes('Raise storage.autoGrow.limit above 700Mi');
    };
    await waitFor('the limit', isAtLimit, { everyMs: 600, timeoutMs: 200_000 });
    expect(await sizes()).toEqual(['700Mi', '700Mi', '700Mi']);
    expect(await podUids(database)).toEqual(before);
    await database.sql(leader.metadata.name, 'drop table bulk');
    const [follower] = (await rolesOf(database)).followers;
    await kubectl(['delete', 'pvc', claimName(follower)]);
    await waitFor('a new claim', async () => (await sizes()).filter(Boolean).length === 3);
    await untilRoomy(database);
    expect(await sizes()).toEqual(['700Mi', '700Mi', '700Mi']);
    await expectNothingLost(database);
  });
});

test.each([
  ['valkey', 'valkey'],
  ['etcd', 'etcd'],
  ['nats', 'core'],
])(
  '%s is recovered from full volumes by growing them',
  async (engine, component) => {
    const database = await onSmallVolumes(new Database(`full-${engine}`, engine, { component }), { size: '600Mi' });
    const writer = await database.startWriter(1);
    for (const pod of await database.pods()) {
      expect(existsSync(join(await pathOf(pod), 'lost+found'))).toBe(true);
      await fill(pod);
    }
    await conditionWith(database, 'DiskPressure', 'VolumeFull');
    const from = writer.entries.length;
    const hasFailed = () => writer.entries.slice(from).some(({ outcome }) => outcome !== 'acknowledged');
    await waitFor('a write to fail', hasFailed, { timeoutMs: 150_000 });
    await database.changeComponent({ storage: { size: '2Gi' } });
    await untilRoomy(database);
    await writer.untilWriting();
    await database.untilConverged();
    await expectEveryWrite(database);
  },
  400_000,
);
