import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { LABEL } from '../../../src/api/names.ts';
import { podProcesses } from '../../../tools/lab/lab.ts';
import { kubectl, signalProcesses } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { expectNothingLost } from '../expectations.ts';

describe.each(['15', '18'])('PostgreSQL %s', (version) => {
  const database = new Database(`traps${version}`, 'postgres', { version });
  const inNewEpoch = async (epoch) => {
    await waitFor('a new leader', async () => (await database.setStatus()).servedEpoch > epoch);
    await database.untilConverged();
  };

  beforeAll(async () => {
    await database.create({ storage: { storageClassName: 'sized', size: '600Mi' } });
    await database.untilConverged();
  });
  afterEach(() => database.stopWriters());
  afterAll(() => database.removeWithData());

  test('members seal although an open transaction with 100 subtransactions keeps every standby shut', async () => {
    await database.startWriter(1);
    const leader = (await database.leader()).metadata.name;
    await database.sql(leader, 'create table nested (n int)');
    const loop =
      'do $$ begin for n in 1..100 loop begin insert into nested values (n); exception when others then end; end loop; perform pg_sleep(200); end $$';
    const open = database.sql(leader, loop).catch(() => 'ended');
    const isOpen = "select count(*) from pg_stat_activity where wait_event = 'PgSleep'";
    await waitFor('the transaction to be open', async () => (await database.sql(leader, isOpen)) === '1');
    await database.sql(leader, 'checkpoint');
    for (const { metadata } of await database.pods()) await database.sql(metadata.name, 'checkpoint');

    const { epoch } = (await database.setStatus()).record;
    for (const pod of await database.pods()) signalProcesses(pod, /postgres -D/, 'SIGKILL');
    expect(await open).toBe('ended');
    await inNewEpoch(epoch);
    await database.startWriter(1);
    await expectNothingLost(database);
  });

  test('a stricter rule is not confirmed while the checkpointer has yet to make commits wait', async () => {
    await database.changeComponent({ durability: 'Async' });
    await database.untilConverged();
    const writer = await database.startWriter(1);
    const leader = await database.leader();
    signalProcesses(leader, /checkpointer/, 'SIGSTOP');
    await database.changeComponent({ durability: 'Required' });
    await waitFor('the new rule to be recorded', async () => (await database.setStatus()).record.copies === 2);

    for (let rounds = 0; rounds < 10; rounds++) await writer.untilWriting();
    expect((await database.setStatus()).record.earlier).toMatchObject([{ copies: 1 }]);
    signalProcesses(leader, /checkpointer/, 'SIGCONT');
    await database.untilConverged();
    expect((await database.setStatus()).record.earlier).toEqual([]);
    await expectNothingLost(database);
  });

  test('a follower that returns after its WAL was discarded is copied afresh', async () => {
    await database.startWriter(1);
    const leader = (await database.leader()).metadata.name;
    const follower = (await database.pods()).find(({ metadata }) => metadata.name !== leader);
    signalProcesses(follower, /walreceiver/, 'SIGSTOP');
    for (let segments = 0; segments < 4; segments++) {
      await database.sql(
        leader,
        `${"select pg_logical_emit_message(false, '', ''), pg_switch_wal();".repeat(4)} checkpoint`,
      );
    }
    signalProcesses(follower, /walreceiver/, 'SIGCONT');

    const log = () => kubectl(['logs', follower.metadata.name]);
    await waitFor('the follower to give up on its data', async () => (await log()).includes('has discarded log'));
    await database.until('to be down a member', ({ status }) => status.phase === 'Degraded');
    await database.untilConverged();
    await expectNothingLost(database);
  });

  test('a volume grows in place, and the limit on WAL with it', async () => {
    const leader = (await database.leader()).metadata.name;
    const limit = async () =>
      Number(await database.sql(leader, "select setting from pg_settings where name = 'max_slot_wal_keep_size'"));
    expect(await limit()).toBeLessThan(130);
    await database.changeComponent({ storage: { size: '2Gi' } });
    await expect.poll(limit, { timeout: 90_000, interval: 1000 }).toBeGreaterThan(350);
  });
});

test('a copy outlasts a stall that is longer than a follower may be silent', async () => {
  const database = new Database('stalled');
  onTestFinished(() => database.removeWithData());
  await database.create({ replicas: 1 });
  await database.untilConverged();
  await database.sql(
    'stalled-postgres-0',
    "create table wide as select repeat('x', 1000) from generate_series(1, 150000)",
  );
  await database.changeComponent({ replicas: 2 });
  const pod = await waitFor('its pod', async () => (await database.pods())[1]);
  const copiers = () => podProcesses(pod.metadata.uid).filter(({ command }) => command.startsWith('pg_basebackup'));
  await waitFor('the copy to stream WAL', () => copiers().length === 2, { everyMs: 10 });
  const streams = "select count(*) from pg_stat_replication where state = 'streaming'";
  const [copier, streamer] = copiers()
    .map(({ pid }) => pid)
    .toSorted((a, b) => a - b);
  process.kill(copier, 'SIGSTOP');
  await waitFor('the leader to send WAL', async () => (await database.sql('stalled-postgres-0', streams)) === '1');
  process.kill(streamer, 'SIGSTOP');
  await sleep(8000);
  signalProcesses(pod, /^pg_basebackup/, 'SIGCONT');
  await database.untilConverged();
  expect((await kubectl(['logs', pod.metadata.name])).match(/pg_basebackup: error.*/g)).toBeNull();
});

test('max_connections goes down although no standby may run below its leader', async () => {
  const database = new Database('fewer');
  onTestFinished(() => database.removeWithData());
  await database.create();
  await database.untilConverged();
  await database.startWriter(1);
  await database.changeComponent({ parameters: { max_connections: 60 } });
  await database.untilConverged();

  const pods = await database.pods();
  for (const { metadata } of pods) expect(await database.sql(metadata.name, 'show max_connections')).toBe('60');
  const roles = pods.map(({ metadata }) => metadata.labels[LABEL.role]);
  expect(roles.toSorted()).toEqual(['follower', 'follower', 'leader']);
  await expectNothingLost(database);
});
