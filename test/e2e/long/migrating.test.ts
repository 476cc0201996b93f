import { expect, test } from 'vitest';
import { waitFor } from '../../../src/check/waiting.ts';
import { baton, kubectl } from '../../../tools/testbed/api.ts';
import { expectCommandsToWork } from '../pages.ts';
import { get, oldSql, runOldPostgres, Successor } from './old-sets.ts';

test('the commands in docs/migrating.md work, and so does the way back', async () => {
  await Promise.all([runOldPostgres('legacy', { replicas: 2 }), runOldPostgres('remote', { replicas: 1 })]);
  await oldSql('remote-0', "create role feed login replication password 'feed-me'");
  const [stock, near] = ['stock', 'near'].map((name) => new Successor(name, 'postgres', undefined));
  const saved = await get('sts,svc -l old=legacy');
  for (const { metadata } of saved.items) Object.assign(metadata, { resourceVersion: undefined, uid: undefined });
  expectCommandsToWork('docs/migrating.md', 280_000);
  await near.untilConverged();
  await kubectl(['delete', 'secret/remote-source']);

  await stock.exec((await stock.leader()).metadata.name, [
    'psql',
    '-U',
    'postgres',
    '-c',
    'create table since as select 1',
  ]);
  await baton(['switchover', 'stock', '--candidate', '0']);
  await stock.remove();
  await kubectl(['delete', 'pvc/store-legacy-1']);
  const [statefulSet, ...services] = saved.items;
  await kubectl(['replace', '-f', '-'], JSON.stringify({ ...saved, items: services }));
  await kubectl(['create', '-f', '-'], JSON.stringify(statefulSet));
  await waitFor('the StatefulSet to run again', async () => (await get('sts/legacy')).status.readyReplicas === 2);
  expect(await oldSql('legacy-1', 'table since')).toBe('1');
  await oldSql('legacy-0', 'insert into since values (2)');

  await stock.adopt({ statefulSet: 'legacy', secretName: 'legacy-login' });
  expect((await stock.dryRun()).obstacles).toEqual([expect.stringContaining('Pod legacy-0 uses claim store-legacy-0')]);
  expect(await stock.pods()).toEqual([]);
  await kubectl(['delete', 'sts/legacy']);
  await stock.untilConverged();
  expect(await stock.exec('stock-postgres-2', ['psql', '-U', 'postgres', '-XAtc', 'select count(*) from since'])).toBe(
    '2',
  );
});
