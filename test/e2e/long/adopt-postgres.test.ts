import { expect, test } from 'vitest';
import { longestGapMs } from '../../../src/check/ledger.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { baton, kubectl, signalProcesses } from '../../../tools/testbed/api.ts';
import { activeOperator, readyOperators } from '../../../tools/testbed/operators.ts';
import { expectEveryWrite } from '../expectations.ts';
import { apply, get, oldSql, runOldPostgres, secretOf, SHOP, Successor } from './old-sets.ts';

const successorOf = (old, name = `${old}x`, options = {}) =>
  new Successor(name, 'postgres', { ...SHOP, host: `${old}-rw.default.svc` }, options);
const from = (old) => ({ statefulSet: old, secretName: `${old}-login` });

/** A table that is rewritten, or a directory that is copied, gets other files. */
const inodeIn = (pod, directory) => kubectl(['exec', pod, '--', 'stat', '-c', '%i', `${directory}/PG_VERSION`]);

test('three members are adopted under load, with no write lost, although the operator is killed halfway', async () => {
  await runOldPostgres('till');
  await oldSql('till-0', `alter system set synchronous_standby_names = 'ANY 1 ("till-1", "till-2")'`);
  await oldSql('till-0', 'select pg_reload_conf()');
  const inodes = await Promise.all([0, 1, 2].map((n) => inodeIn(`till-${n}`, '/var/lib/old/pg/data')));
  const database = successorOf('till');
  const writer = await database.startWriter(1);
  await database.adopt(from('till'));

  const plan = await baton(['adopt', 'tillx', '--dry-run']);
  expect(plan).toMatch(/tillx-postgres-0 +till-0 +store-till-0 +pg\/data +1001 +yes/);
  expect(plan).toMatch(/Evict pod till-2[^]*Evict pod till-1[^]*Evict pod till-0, which leads/);
  expect(plan).toMatch(
    /A rewind needs checksums[^]*go back to their defaults[^\n]*timezone=Europe\/Berlin[^\n]*work_mem=8MB/,
  );
  expect((await get('sts/till')).metadata.labels).toEqual({ old: 'till' });

  await database.consent();
  await waitFor('two members to have pods', async () => (await database.pods()).length === 2);
  signalProcesses(await activeOperator(), /operator\.cjs/, 'SIGKILL');
  await database.untilAdopted();
  await writer.untilWriting((member) => member?.startsWith('tillx-'));
  console.log(`The longest pause in writes was ${Math.round(longestGapMs(writer.entries))} ms.`);

  // The choice came before the old leader's claim had a pod again, which is what keeps that pause short.
  const { record, leader } = await database.setStatus();
  expect(record).toMatchObject({ epoch: 1, change: { cause: 'Takeover' } });
  expect(record.change.from).not.toBe('tillx-postgres-0');
  expect(await database.claims()).toEqual(['store-till-0', 'store-till-1', 'store-till-2']);
  expect(await Promise.all([0, 1, 2].map((n) => inodeIn(`tillx-postgres-${n}`, '/data/pg/data')))).toEqual(inodes);

  await baton(['switchover', 'tillx']);
  await writer.untilWriting((member) => member !== leader);
  await expectEveryWrite(database);
  database.login = undefined;
  await database.startWriter(1);
  await readyOperators();
});

test('one pod of PostgreSQL 18 that waits for its clients at a stop, and has the names that Baton needs, hands over to a copy', async () => {
  await runOldPostgres('solo-postgres', { replicas: 1, user: 999, version: '18.6', folder: '/pg', smart: true });
  await apply({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'solo-postgres', labels: { old: 'solo-postgres' } },
    spec: { selector: { old: 'solo-postgres' }, ports: [{ port: 5432 }] },
  });
  const { uid } = (await get('svc/solo-postgres')).metadata;
  const database = new Successor('solo', 'postgres', { ...SHOP, host: 'solo-postgres.default.svc' }, { version: '18' });
  const writer = await database.startWriter(1);
  await database.adopt(from('solo-postgres'), { replicas: 2 });
  await database.consent();
  await database.untilAdopted();
  await writer.untilWriting((member) => member === 'solo-postgres-1');
  console.log(`The longest pause in writes was ${Math.round(longestGapMs(writer.entries))} ms.`);
  expect((await database.setStatus()).record.change.from).toBe('solo-postgres-1');
  expect((await get('svc/solo-postgres')).metadata).toMatchObject({
    uid,
    ownerReferences: [{ kind: 'MemberSet' }, { kind: 'Cluster' }],
  });
  await expectEveryWrite(database);
});

test('an old leader that is killed halfway has its own claim take over, with the writes that only it held', async () => {
  await runOldPostgres('gone', { replicas: 2 });
  const database = successorOf('gone');
  const writer = await database.startWriter(1);
  await database.adopt(from('gone'), { replicas: 2 });
  await database.consent();
  await waitFor('a member to have a pod', async () => (await database.pods()).length === 1, { everyMs: 50 });
  await database.change({ paused: true });
  await waitFor('it to follow', async () => (await database.setStatus()).readyReplicas === 1);
  const old = await get('pod/gone-0');
  signalProcesses(old, /walsender/, 'SIGSTOP');
  await writer.untilWriting();
  await kubectl(['delete', 'pod', 'gone-0', '--grace-period=1']);
  await database.untilAdopted();
  expect((await database.setStatus()).leader).toBe('gonex-postgres-0');
  await writer.untilWriting((member) => member === 'gonex-postgres-0');
  await expectEveryWrite(database);
});

test('every obstacle is named before anything changes, and the claims are adopted after a stop', async () => {
  await runOldPostgres('odd', { replicas: 2, user: 26 });
  await oldSql('odd-0', 'create table kept as select 7 as n; alter table kept owner to shop', 'shop');
  const wrongVersion = successorOf('odd', 'oddv', { version: '18' });
  await wrongVersion.adopt(from('odd'));
  expect((await wrongVersion.dryRun()).obstacles).toEqual([
    expect.stringContaining('It holds PostgreSQL 15, and the spec runs 18'),
  ]);

  const database = successorOf('odd');
  await database.adopt({ statefulSet: 'odd' });
  expect((await database.dryRun()).obstacles.join()).toMatch(/cannot be asked: .*password/);

  await oldSql('odd-1', 'select pg_promote()');
  await kubectl([
    'exec',
    'odd-0',
    '--',
    'sh',
    '-c',
    'printf "local all all trust\\nhost all all all md5\\n" > /var/lib/old/pg/data/pg_hba.conf; kill -HUP 1',
  ]);
  await oldSql('odd-0', "create role app login password 'theirs'");
  await oldSql('odd-0', "insert into pg_extension values (99999, 'postgis', 10, 2200, false, '3')", 'shop');
  await apply({
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: 'odd', labels: { old: 'odd' } },
    spec: { minAvailable: 1, selector: { matchLabels: { old: 'odd' } } },
  });
  await kubectl(['label', 'sts/odd', 'kustomize.toolkit.fluxcd.io/name=shop']);
  const { uid } = (await get('secret/odd-login')).metadata;
  await kubectl([
    'patch',
    'svc/odd-rw',
    '-p',
    JSON.stringify({
      metadata: { ownerReferences: [{ apiVersion: 'v1', kind: 'Secret', name: 'odd-login', uid, controller: true }] },
    }),
  ]);
  await kubectl(['label', 'sts,svc', '-l', 'old=odd', 'baton.dev/adopt=oddx']);
  await database.change({ bootstrap: { adopt: from('odd') } });
  const said = (await database.dryRun()).obstacles.join('\n');
  for (const words of [
    '2 primaries',
    'Members could not replicate',
    'role app would get a new password',
    'lacks the extension postgis',
    'PodDisruptionBudget odd',
    'Flux would undo',
    'Service odd-rw belongs to Secret',
  ])
    expect(said).toContain(words);
  expect((await database.cluster()).status.phase).toBe('Failed');
  expect((await get('sts/odd')).status.readyReplicas).toBe(2);
  expect(await database.pods()).toEqual([]);

  await oldSql('odd-0', "delete from pg_extension where extname = 'postgis'", 'shop');
  await database.change({
    bootstrap: { adopt: { statefulSet: null, secretName: null, claimSelector: { matchLabels: { old: 'odd' } } } },
  });
  await kubectl(['patch', 'svc/odd-rw', '--type=merge', '-p', '{"metadata":{"ownerReferences":null}}']);
  expect((await database.dryRun()).obstacles.join()).toMatch(/odd-0 still uses claim store-odd-0[^]*spec.credentials/);
  await kubectl(['delete', 'sts/odd', '--cascade=foreground']);
  await apply(secretOf('odd', 'app', { password: 'theirs' }));
  await database.change({ credentials: { secretName: 'odd-app' } });
  expect((await database.dryRun()).obstacles).toEqual([
    expect.stringContaining('2 primaries: claim store-odd-0 and claim store-odd-1'),
  ]);

  await kubectl(['label', 'pvc/store-odd-0', 'primary=yes']);
  await database.change({ bootstrap: { adopt: { claimSelector: { matchLabels: { primary: 'yes' } } } } });
  await baton(['adopt', 'oddx', '--yes']);
  await database.untilAdopted();
  expect(await database.claims()).toEqual(['store-odd-0', 'data-oddx-postgres-1', 'data-oddx-postgres-2']);
  expect(await database.exec('oddx-postgres-2', ['psql', '-U', 'postgres', '-d', 'shop', '-XAtc', 'table kept'])).toBe(
    '7',
  );
  await database.startWriter(1);
});
