import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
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
