import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { catalogue } from '../../../src/engines/postgres/catalogue.ts';
import { kubectl } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { eventWith, expectNothingLost, notUpToDate, podUids } from '../expectations.ts';
import { expectSafeFailover } from '../failover-trial.ts';

const onlyIn18 = ['autovacuum_worker_slots', 'autovacuum_vacuum_max_threshold', 'io_workers', 'io_combine_limit'];

describe.each(['15', '18'])('PostgreSQL %s', (version) => {
  const database = new Database(`version${version}`, 'postgres', { version });
  const onLeader = async (statement) => database.sql((await database.leader()).metadata.name, statement);

  async function resize(replicas) {
    await database.changeComponent({ replicas });
    await database.untilConverged();
    await waitFor(`${replicas} pods`, async () => (await database.pods()).length === replicas);
    const { record } = await database.setStatus();
    expect([record.members.length, record.copies]).toEqual([replicas, Math.floor(replicas / 2) + 1]);
    const followers = `select count(*) from pg_stat_replication where sync_state = 'quorum'; select count(*) from pg_replication_slots`;
    expect(await onLeader(followers)).toBe(`${replicas - 1}\n${replicas - 1}`);
  }

  beforeAll(async () => {
    await database.create({ replicas: 1 });
    await database.untilConverged();
  });
  afterEach(() => database.stopWriters());
  afterAll(() => database.removeWithData());

  test('has the parameters that the catalogue lists, with its ranges and its need for a restart', async () => {
    expect(await onLeader('show server_version')).toMatch(new RegExp(`^${version}\\.`));
    const settings = JSON.parse(await onLeader('select json_object_agg(lower(name), s) from pg_settings s'));
    expect(Object.keys(catalogue).filter((name) => !settings[name])).toEqual(version === '18' ? [] : onlyIn18);
    const misfits = Object.entries(catalogue).filter(([name, { restart, minimum, maximum, values = [] }]) => {
      const { context, min_val, max_val, enumvals } = settings[name] ?? {};
      const isOutOfRange = minimum < Number(min_val) || maximum > Number(max_val);
      return (
        (context === 'postmaster' && !restart) ||
        isOutOfRange ||
        (enumvals && values.some((one) => !enumvals.includes(one)))
      );
    });
    expect(misfits).toEqual([]);
  });

  test('takes a parameter of version 18, or rejects it by name', async () => {
    await database.changeComponent({ parameters: { io_workers: 2, log_connections: true } });
    if (version === '18') {
      await database.untilConverged();
      await expect
        .poll(() => onLeader("select count(*) from pg_stat_activity where backend_type = 'io worker'"), {
          timeout: 30_000,
        })
        .toBe('2');
    } else expect(await notUpToDate(database, 'ParametersRejected')).toContain('io_workers');
    await database.changeComponent({ parameters: null });
    await database.untilConverged();
  });

  test('scales from 1 to 5 and back under load, and the first member never restarts', async () => {
    const before = await podUids(database);
    const writer = await database.startWriter(1);
    await resize(5);
    await writer.untilWriting();
    await expectNothingLost(database);

    const next = await database.startWriter(1);
    await resize(1);
    await next.untilWriting();
    expect(await podUids(database)).toEqual(before);
    await expectNothingLost(database);
  });
});

test('PostgreSQL 18 fails over, and the old leader rewinds what it could not replicate', async () => {
  const database = new Database('rewind', 'postgres', { version: '18' });
  onTestFinished(() => database.removeWithData());
  await database.create();
  await database.untilConverged();
  const deposed = (await database.leader()).metadata.name;
  await expectSafeFailover(database, 'node cut from its peers', 'off');
  const [, afterRewind] = (await kubectl(['logs', deposed])).split('pg_rewind: Done');
  expect(afterRewind).toContain('started streaming WAL');
  expect(afterRewind).not.toContain('kB (100%)');
});

test('a set grows again over retained volumes that are not spread over the nodes', async () => {
  const database = new Database('crowded');
  onTestFinished(async () => {
    await kubectl(['uncordon', 'n3']);
    await database.removeWithData();
  });
  await kubectl(['cordon', 'n3']);
  await database.create();
  await database.untilConverged();
  await database.startWriter(1);
  await database.changeComponent({ replicas: 1 });
  await waitFor('one pod', async () => (await database.pods()).length === 1);
  await kubectl(['uncordon', 'n3']);

  await database.changeComponent({ replicas: 3 });
  await eventWith(database, 'SpreadRelaxed');
  await database.untilConverged();
  await expectNothingLost(database);
});
