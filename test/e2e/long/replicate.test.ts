import { expect, test } from 'vitest';
import { waitFor } from '../../../src/check/waiting.ts';
import { baton, kubectl } from '../../../tools/testbed/api.ts';
import { expectEveryWrite, untilItSays } from '../expectations.ts';
import { apply, oldSql, runOldPostgres, secretOf, SHOP, Successor } from './old-sets.ts';

const WORD = "fe:ed 'me' \\";
const DIGEST = "select count(*), md5(string_agg(id, ',' order by id)) from ledger";

async function follower(name, replicas, password = WORD) {
  await runOldPostgres(name, { replicas: 1 });
  await oldSql(`${name}-0`, `create role feed login replication password $$${WORD}$$`);
  const host = `${name}-rw.default.svc`;
  const login = (word) => apply(secretOf(name, 'source', { host, username: 'feed', password: word }));
  await login(password);
  const database = new Successor(`${name}x`, 'postgres', { ...SHOP, host });
  const writer = await database.startWriter(1);
  await database.create({ replicas }, {}, { bootstrap: { replicate: { secretName: `${name}-source` } } });
  return { database, writer, login };
}

async function expectItServes(database) {
  await database.untilConverged();
  database.login = { ...SHOP, host: `${database.setName}.default.svc` };
  await database.startWriter(1);
  await expectEveryWrite(database);
}

test('a Cluster follows a server outside Baton, shows its lag, and takes over with equal data once that is read-only', async () => {
  const { database, writer, login } = await follower('far', 3, 'wrong');
  await untilItSays(database, 'password authentication failed');
  await login(WORD);
  await database.untilConverged();
  await untilItSays(database, 'Its source is far-rw.default.svc');
  await expect(database.exec('farx-postgres-0', ['psql', '-U', 'postgres', '-c', 'create table t ()'])).rejects.toThrow(
    'read-only',
  );
  const { members } = JSON.parse(await baton(['status', 'farx', '-o', 'json'])).components[0];
  expect(members.map(({ role, lag }) => [role, /^\d+$/.test(lag)])).toEqual(
    Array.from({ length: 3 }, () => ['follower', true]),
  );
  expect(await kubectl(['logs', 'farx-postgres-0'])).not.toContain('fe:ed');
  await baton(['restart', 'farx']);
  await database.change({ bootstrap: null });
  await untilItSays(database, 'Put bootstrap.replicate back');
  await database.change({ bootstrap: { replicate: { secretName: 'far-source' } } });

  const operation = await baton(['switchover', 'farx', '--no-wait', '-o', 'name']);
  await untilItSays(database, 'still takes writes');
  const late = oldSql('far-0', "begin; select pg_sleep(9); insert into ledger values ('late'); commit", 'shop');
  await waitFor(
    'a transaction to be open',
    async () => (await oldSql('far-0', "select 1 from pg_stat_activity where wait_event = 'PgSleep'")) === '1',
  );
  await oldSql('far-0', 'alter system set default_transaction_read_only = on');
  await oldSql('far-0', 'select pg_reload_conf()');
  await untilItSays(database, 'without a transaction that may write');
  await late;
  const overriding = Array.from(
    { length: 16 },
    (_, n) => `begin read write; insert into ledger values ('over ${n}'); select pg_sleep(0.5); commit;`,
  );
  await oldSql('far-0', overriding.join(' '), 'shop');
  await kubectl(['wait', operation, '--for=condition=Complete', '--timeout=60s']);
  await writer.stop();
  await database.untilConverged();
  const theirs = await oldSql('far-0', DIGEST, 'shop');
  for (const { metadata } of await database.pods())
    expect(await database.exec(metadata.name, ['psql', '-U', 'postgres', '-d', 'shop', '-XAtc', DIGEST])).toBe(theirs);
  await expectItServes(database);
});

test('it takes over from a server that was shut down', async () => {
  const { database } = await follower('shut', 1);
  await database.untilConverged();
  await kubectl(['delete', 'sts/shut', '--cascade=foreground']);
  await baton(['switchover', 'shutx']);
  await expectItServes(database);
});

test('from a server that was lost it takes over only by a failover that accepts the loss', async () => {
  const { database, writer } = await follower('lost', 2);
  await database.untilConverged();
  await writer.stop();
  await kubectl(['delete', 'sts/lost', '--cascade=orphan']);
  await kubectl(['delete', 'svc/lost-rw']);
  await kubectl(['exec', 'lost-0', '--', 'sh', '-c', 'kill -QUIT 1']);
  const operation = await baton(['switchover', 'lostx', '--no-wait', '-o', 'name']);
  await untilItSays(database, 'was not seen to shut down');
  await expect(baton(['failover', 'lostx', '--yes'])).rejects.toThrow('has not reached');
  await baton(['failover', 'lostx', '--accept-data-loss', '--yes']);
  await kubectl(['delete', operation]);
  await expectItServes(database);
});

test('a source that restarted, and now refuses the login, does not count as shut down', async () => {
  const { database, login } = await follower('shy', 1);
  await database.untilConverged();
  await oldSql('shy-0', "alter role feed password 'other'");
  await kubectl(['delete', 'pod/shy-0']);
  await (await database.startWriter(1)).stop();
  const operation = await baton(['switchover', 'shyx', '--no-wait', '-o', 'name']);
  await untilItSays(database, 'password authentication failed');
  expect((await database.setStatus()).record.epoch).toBe(0);
  await login('other');
  await untilItSays(database, 'still takes writes');
  await kubectl(['delete', 'sts/shy']);
  await kubectl(['wait', operation, '--for=condition=Complete', '--timeout=60s']);
  await expectItServes(database);
});
