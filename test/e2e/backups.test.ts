import { expect, onTestFinished, test } from 'vitest';
import { restrictedNamespace } from '../../src/install/manifest.ts';
import { S3, s3Secret, s3Stop, s3Up } from '../../tools/lab/lab.ts';
import { killEngine, kubectl } from '../../tools/testbed/api.ts';
import { newRepository, takeBackup } from '../../tools/testbed/backups.ts';
import { Database } from '../../tools/testbed/database.ts';
import { leaderOf, nowOn, onLeader } from './backups.ts';

test('after two failovers and a deleted namespace, PostgreSQL is recovered to the moment before a drop', async () => {
  const namespace = `doomed-${process.pid}`;
  const [source, recovered] = [new Database('shop', 'postgres', { namespace }), new Database('revived')];
  const repository = newRepository();
  await s3Up();
  onTestFinished(s3Stop);
  const items = [restrictedNamespace(namespace), s3Secret(S3.secrets.writer, namespace)];
  await kubectl(['apply', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  await source.create(undefined, {}, { backup: { repository } });
  await source.untilConverged();
  const insert = (from, to) => onLeader(source, `insert into orders select generate_series(${from}, ${to})`);

  await onLeader(source, 'create table orders (id int primary key)');
  await insert(1, 1000);
  expect((await takeBackup(source, 'before')).member).not.toBe(await leaderOf(source));
  for (const from of [1001, 2001]) {
    await insert(from, from + 999);
    const leader = await source.leader();
    killEngine(leader);
    await source.untilLedByAnother(leader.metadata.name);
  }
  await insert(3001, 4000);
  const targetTime = await nowOn(source);
  await onLeader(source, 'drop table orders');
  await kubectl(['delete', 'namespace', namespace]);

  onTestFinished(() => recovered.removeWithData());
  const readOnly = { s3: { ...repository.s3, secretName: S3.secrets.reader } };
  await recovered.create(undefined, {}, { bootstrap: { recovery: { repository: readOnly, targetTime } } });
  const { status } = await recovered.untilConverged();
  expect(status.recoveredFrom.backup).toMatch(/-before$/);
  for (const { metadata } of await recovered.pods())
    expect(await recovered.sql(metadata.name, 'select count(*), min(id), max(id) from orders')).toBe('4000|1|4000');
});
