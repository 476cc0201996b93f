import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { backups } from '../../../src/api/backup.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { applyManifest, keysOf, S3, s3Up } from '../../../tools/lab/lab.ts';
import { api, baton, kubectl, run } from '../../../tools/testbed/api.ts';
import {
  askForBackup,
  folderAt,
  namesIn,
  newRepository,
  takeBackup,
  untilBackup,
} from '../../../tools/testbed/backups.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { bundledClient } from '../../../tools/testbed/clients.ts';
import { datasetFolder, leaderOf, nowOn, onLeader, untilArchived } from '../backups.ts';
import { restoreByHand } from '../by-hand.ts';
import { expectEveryWrite, untilItSays } from '../expectations.ts';
import { perform } from '../operating.ts';

beforeAll(() => s3Up());

const READERS = {
  valkey: {
    fill: (database, member, round) =>
      database.exec(member, [
        'valkey-cli',
        'eval',
        `for n = 1, 500 do redis.call('set', 'k' .. n, '${round}') end`,
        '0',
      ]),
    read: (database, member) =>
      database.exec(member, [
        'valkey-cli',
        'eval',
        "return redis.call('dbsize') .. ' ' .. redis.call('get', 'k500')",
        '0',
      ]),
    expected: (round) => `500 ${round}`,
  },
  etcd: {
    fill: (database, member, round) => database.exec(member, ['/usr/local/bin/etcdctl', 'put', 'k', round]),
    read: (database, member) =>
      database.exec(member, ['/usr/local/bin/etcdctl', 'get', 'k', '--consistency=s', '--print-value-only']),
    expected: (round) => round,
  },
};

describe.each(['valkey', 'etcd'])('%s', (engine) => {
  const { fill, read, expected } = READERS[engine];
  const source = new Database(`${engine}-old`, engine);
  const repository = newRepository({ endpoint: S3.secureEndpoint });
  beforeAll(async () => {
    await source.create(undefined, {}, { backup: { repository } });
    await source.untilConverged();
    for (const round of ['first', 'second']) {
      await fill(source, await leaderOf(source), round);
      expect((await takeBackup(source, `${engine}-${round}`)).member).not.toBe(await leaderOf(source));
    }
  });
  afterAll(() => source.removeWithData());

  test('is verified without a write to the bucket, and restored by hand', async () => {
    const before = await namesIn(folderAt(repository));
    expect(await baton(['backup', 'verify', source.ref.name])).toMatch(/Verified: \S+-second matched/);
    expect(await namesIn(folderAt(repository))).toEqual(before);
    expect(await kubectl(['get', 'bcl,pvc', '-o', 'name'])).not.toContain('verify');
    const check = {
      valkey: 'valkey-cli -s "$PWD/valkey.sock" get k500',
      etcd: `etcdctl --user=app --password='${(await source.credentials()).password}' get k --print-value-only`,
    };
    expect(await restoreByHand(engine, await datasetFolder(source, repository), check[engine])).toBe('second');
  });

  test('is listed from the bucket alone', async () => {
    const { accessKeyId, secretAccessKey } = keysOf(S3.secrets.writer);
    const keys = [`AWS_ACCESS_KEY_ID=${accessKeyId}`, `AWS_SECRET_ACCESS_KEY=${secretAccessKey}`, 'KUBECONFIG=/none'];
    const place = ['--repository', `s3://${S3.bucket}/${repository.s3.prefix}`, '--endpoint', S3.endpoint];
    const listed = JSON.parse(await run(['env', ...keys, 'baton', 'backups', ...place, '-o', 'json']));
    expect(listed).toMatchObject(
      ['first', 'second'].map((round) => ({ engine, state: 'Good', id: expect.stringContaining(round) })),
    );
  });

  test.each([
    ['second', undefined],
    ['first', `${engine}-first`],
  ])('the %s backup restores into three healthy members with equal data', async (round, backup) => {
    const recovered = new Database(`${engine}-${round}`, engine);
    onTestFinished(() => recovered.removeWithData());
    await recovered.create(undefined, {}, { bootstrap: { recovery: { repository, backup } } });
    await recovered.untilConverged();
    const members = (await recovered.pods()).map(({ metadata }) => metadata.name);
    expect(await Promise.all(members.map((member) => read(recovered, member)))).toEqual(Array(3).fill(expected(round)));
    await recovered.startWriter(1);
    await expectEveryWrite(recovered);
  });
});

describe.each(['15', '18'])('PostgreSQL %s', (version) => {
  const source = new Database(`old${version}`, 'postgres', { version });
  const repository = newRepository();
  const rowsOf = (database) => onLeader(database, "select count(*), md5(string_agg(id, ',' order by id)) from ledger");
  beforeAll(async () => {
    await source.create(undefined, {}, { backup: { repository, schedule: '0 3 1 1 *', timeZone: 'Asia/Tokyo' } });
    await source.until('to have its first backup', ({ status }) => status.backup?.lastGood);
  });
  afterEach(() => source.stopWriters());
  afterAll(() => source.removeWithData());

  test('switchovers and a restart under load leave no hole, and `baton restore` gives every row', async () => {
    const recovered = new Database(`new${version}`, 'postgres', { version });
    onTestFinished(() => recovered.removeWithData());
    await source.startWriter(1);
    for (const verb of [{ switchover: {} }, { switchover: {} }, { restart: {} }]) await perform(source, verb);
    await expectEveryWrite(source);
    await untilArchived(source, repository);
    await baton(['restore', recovered.ref.name, '--from', source.ref.name, '--replicas', '1']);
    expect(await rowsOf(recovered)).toBe(await rowsOf(source));

    const { status } = await recovered.until('to have a backup of its own', (found) => found.status.backup?.lastGood);
    expect(status.backup.dataset).not.toBe(status.recoveredFrom.dataset);
    const folders = new Set(await folderAt(repository).folders());
    expect(folders).toEqual(new Set([status.backup.dataset, status.recoveredFrom.dataset]));
  });

  test('a named backup holds what was committed just before it, and nothing later', async () => {
    const recovered = new Database(`named${version}`, 'postgres', { version });
    onTestFinished(() => recovered.removeWithData());
    await onLeader(source, 'create table marks as select 1 as n');
    await baton(['backup', source.ref.name, '--name', `marked${version}`]);
    await onLeader(source, 'insert into marks values (2)');
    await untilArchived(source, repository);
    await baton([
      'restore',
      recovered.ref.name,
      '--from',
      source.ref.name,
      '--backup',
      `marked${version}`,
      '--replicas',
      '1',
    ]);
    expect(await onLeader(recovered, 'select sum(n) from marks')).toBe('1');
    await recovered.remove();
    await expect(baton(['restore', recovered.ref.name, '--from', source.ref.name])).rejects.toThrow('has left claims');
    await expect(baton(['backup', 'verify', source.ref.name, '--dry-run'])).rejects.toThrow('leave them out');
    expect(await baton(['backups', source.ref.name])).toMatch(new RegExp(`marked${version} .* Succeeded`));
    expect(await run(['sh', '-c', `baton backups ${source.ref.name} 2>&1`])).toMatch(
      /Next by the schedule: \d+-12-31T18:00/,
    );
    expect(await baton(['status', source.ref.name])).toContain(`Last good: marked${version}`);
  });

  test.runIf(version === '15')('`baton restore` waits for a time that is not yet archived', async () => {
    const recovered = new Database('recent');
    onTestFinished(() => recovered.removeWithData());
    await untilArchived(source, repository);
    await onLeader(source, 'insert into marks values (4)');
    const time = await nowOn(source);
    await onLeader(source, 'drop table marks');
    const restored = baton(['restore', 'recent', '--from', source.ref.name, '--time', time, '--replicas', '1']);
    await untilItSays(recovered, 'has no commit after it');
    await untilArchived(source, repository);
    expect(await restored).toContain('not archived yet');
    expect(await onLeader(recovered, 'select sum(n) from marks')).toBe('7');
  });

  test.runIf(version === '18')('is restored by hand, WAL included', async () => {
    const query = 'psql -h "$PWD" -U postgres -d app -XAtc "select sum(n) from marks"';
    expect(await restoreByHand('postgres', await datasetFolder(source, repository), query)).toBe('3');
  });
});

test('a schedule comes round, retention leaves the last backup with its WAL, and deleting the Cluster deletes none', async () => {
  const database = new Database('nightly');
  const repository = newRepository();
  const spec = { backup: { repository, schedule: '* * * * *', retention: '1d' }, retention: { whenDeleted: 'Delete' } };
  const listed = async () =>
    await api().list(backups, { namespace: 'default', labelSelector: 'baton.dev/cluster=nightly' });
  onTestFinished(() => kubectl(['delete', 'bbk', '-l', 'baton.dev/cluster=nightly']));
  await database.create({ replicas: 1 }, {}, spec);
  const first = (await database.until('to have a backup', ({ status }) => status.backup?.lastGood)).status.backup
    .lastGood;
  await onLeader(database, 'create table kept as select 7 as n');
  const early = await untilArchived(database, repository);
  const second = (await database.until('to have another', ({ status }) => status.backup.lastGood.name !== first.name))
    .status.backup.lastGood;
  await database.change({ backup: { schedule: null } });
  const dataset = await datasetFolder(database, repository);
  for (const name of (await namesIn(dataset)).filter((one) => one.endsWith('backup.json'))) {
    const aged = { ...JSON.parse(String(await dataset.read(name))), completedAt: '2020-01-01T00:00:00.000Z' };
    await dataset.remove([name]).then(() => dataset.create(name, Buffer.from(JSON.stringify(aged))));
  }
  await database.change({ backup: { retention: '2d' } });
  await database.until('to have dropped the first', ({ status }) => status.backup.count === 1);
  await waitFor('its object to go', async () => !(await listed()).some(({ metadata }) => metadata.name === first.name));
  await waitFor('its WAL to go', async () => !(await namesIn(dataset)).some((name) => name.includes(early)));
  await onLeader(database, 'insert into kept values (8)');
  await database.remove();
  await waitFor('the Cluster to go', async () => !(await database.cluster()));
  expect((await listed()).map(({ metadata }) => metadata.name)).toContain(second.name);

  // The same manifest, as GitOps would apply it again.
  onTestFinished(() => database.remove());
  await database.create({ replicas: 1 }, {}, { ...spec, bootstrap: { recovery: { ifMissing: 'Initialize' } } });
  await database.untilConverged();
  expect(await onLeader(database, 'select sum(n) from kept')).toBe('15');
});

test.each(['postgres', 'etcd'])('with ifMissing: Initialize, an empty repository gives a new %s', async (engine) => {
  const database = new Database(`blank-${engine}`, engine);
  onTestFinished(() => database.removeWithData());
  await database.create(
    undefined,
    {},
    { backup: { repository: newRepository() }, bootstrap: { recovery: { ifMissing: 'Initialize' } } },
  );
  expect((await database.untilConverged()).status.recoveredFrom).toEqual({});
});

test('an Engine in YAML is backed up and recovered by its two actions, and a failing one fails the Backup', async () => {
  const options = { component: 'notes', client: bundledClient('valkey') };
  const [source, recovered] = [new Database('notes', 'notebook', options), new Database('notes2', 'notebook', options)];
  const repository = newRepository();
  await applyManifest('test/e2e/long/notebook.yaml');
  onTestFinished(() => kubectl(['delete', 'ben', 'notebook']));
  for (const database of [source, recovered]) onTestFinished(() => database.removeWithData());
  await source.create({ replicas: 1 }, {}, { backup: { repository } });
  await source.untilConverged();
  const failed = await untilBackup(await askForBackup(source, 'notes-none'));
  expect(failed).toMatchObject({ phase: 'Failed', message: expect.stringContaining('No such file') });
  await source.exec('notes-notes-0', ['sh', '-c', 'echo remember > "$BATON_DATA_DIRECTORY/note"']);
  await takeBackup(source, 'notes-one');

  await recovered.create({ replicas: 2 }, {}, { bootstrap: { recovery: { repository, backup: 'misspelt' } } });
  await untilItSays(recovered, 'there is no backup misspelt');
  const volumeOf = async () => (await recovered.setStatus()).roster.seats['notes2-notes-0'].volumeId;
  const lost = await volumeOf();
  await kubectl(['delete', 'pvc/data-notes2-notes-0', 'pod/notes2-notes-0', '--wait=false']);
  await waitFor('a new volume to take its seat', async () => (await volumeOf()) !== lost);
  await recovered.change({ bootstrap: { recovery: { backup: null } } });
  await recovered.untilConverged();
  for (const member of ['notes2-notes-0', 'notes2-notes-1'])
    expect(await recovered.exec(member, ['sh', '-c', 'cat "$BATON_DATA_DIRECTORY/note"'])).toBe('remember');
});

test('a Cluster gets a ServiceAccount of its own, with only the annotations that its Engine allows', async () => {
  const database = new Database('known', 'valkey');
  const key = 'eks.amazonaws.com/role-arn';
  const allow = (identityAnnotations) =>
    kubectl(['patch', 'ben', 'valkey', '--type=merge', '-p', JSON.stringify({ spec: { identityAnnotations } })]);
  await allow({ [key]: 'arn:aws:iam::1:role/$(NAMESPACE)-*' });
  onTestFinished(() => allow(null));
  onTestFinished(() => database.removeWithData());
  await database.create(
    { replicas: 1 },
    {},
    {
      identity: { annotations: { [key]: 'arn:aws:iam::1:role/admin' } },
      backup: { repository: newRepository({ secretName: undefined }) },
    },
  );
  await database.until('to refuse the role', ({ status }) =>
    status.message?.includes('fits arn:aws:iam::1:role/default-*'),
  );
  await database.change({ identity: { annotations: { [key]: 'arn:aws:iam::1:role/default-known' } } });
  await database.untilConverged();
  expect((await database.pods())[0].spec).toMatchObject({
    serviceAccountName: 'known-baton',
    automountServiceAccountToken: false,
  });
  expect(JSON.parse(await kubectl(['get', 'sa', 'known-baton', '-o', 'json'])).metadata.annotations[key]).toBe(
    'arn:aws:iam::1:role/default-known',
  );
  // The lab has no cloud that would give the pod a token.
  expect((await untilBackup(await askForBackup(database, 'known-one'))).message).toContain('no cloud identity');
});
