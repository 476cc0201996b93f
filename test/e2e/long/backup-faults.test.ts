import { HeadObjectCommand, ListMultipartUploadsCommand } from '@aws-sdk/client-s3';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../../../src/check/waiting.ts';
import { cut, heal, S3, s3Stop, s3Up } from '../../../tools/lab/lab.ts';
import { baton, kubectl, nodeOf, signalProcesses } from '../../../tools/testbed/api.ts';
import {
  askForBackup,
  folderAt,
  namesIn,
  newRepository,
  s3Client,
  takeBackup,
  untilBackup,
} from '../../../tools/testbed/backups.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { placeActiveOperator } from '../../../tools/testbed/operators.ts';
import { datasetFolder, leaderOf, nowOn, onLeader, switchSegment, untilArchived } from '../backups.ts';
import { conditionWith, expectEveryWrite, failedWrites } from '../expectations.ts';
import { perform, rolesOf } from '../operating.ts';

beforeAll(() => s3Up());

const risk = (database, reason) => conditionWith(database, 'BackupsAtRisk', reason);
const untilSafe = (database) =>
  database.until(
    'to have its backups in order',
    ({ status }) => status.backup?.lastGood && !status.conditions.some(({ type }) => type === 'BackupsAtRisk'),
  );
const manifestsIn = async (folder) => (await namesIn(folder)).filter((name) => name.endsWith('backup.json'));

async function recoverInto(name, recovery, options = {}) {
  const database = new Database(name, 'postgres', options);
  onTestFinished(() => database.removeWithData());
  await database.create({ replicas: 1 }, {}, { bootstrap: { recovery } });
  return database;
}

/** Nothing serves, and status has the cause. */
async function expectRecoveryToFail(database, cause) {
  const { status } = await database.until(`to fail with ${cause}`, (found) => cause.test(found.status.message ?? ''));
  expect(status.phase).toBe('Failed');
  expect(status.conditions.find(({ type }) => type === 'Available')).toMatchObject({
    status: 'False',
    reason: 'RecoveryFailed',
  });
  expect(status.components.postgres.readyReplicas).toBe(0);
}

describe('a repository that cannot be used', () => {
  const database = new Database('hapless');
  beforeAll(async () => {
    const keys = ['AWS_ACCESS_KEY_ID=s3', 'AWS_SECRET_ACCESS_KEY=not-the-one'].map((pair) => `--from-literal=${pair}`);
    for (const name of ['hapless-wrong', 'hapless-private'])
      await kubectl(['create', 'secret', 'generic', name, ...keys]);
    await kubectl(['label', 'secret', 'hapless-wrong', 'baton.dev/watch=true']);
    await database.create({ replicas: 1 });
    await database.untilConverged();
  });
  afterAll(async () => {
    await database.removeWithData();
    await kubectl(['delete', 'secret', 'hapless-wrong', 'hapless-private']);
  });

  test.each([
    ['keys', { secretName: 'hapless-wrong' }, 'refuses the credentials'],
    ['rights', { secretName: S3.secrets.reader }, 'denies it'],
    ['bucket', { bucket: 'nowhere' }, 'has no bucket nowhere'],
    ['label', { secretName: 'hapless-private' }, 'with the label baton.dev/watch'],
    ['authority', { secretName: 'hapless-wrong', endpoint: S3.secureEndpoint }, 'ca.crt'],
  ])('for want of the right %s fails the Backup with the cause, and no write', async (what, settings, cause) => {
    const repository = newRepository({ secretName: S3.secrets.writer, ...settings });
    const writer = await database.startWriter(1);
    await database.change({ backup: { repository } });
    await database.untilConverged();
    await expect(baton(['backup', 'hapless', '--name', `without-${what}`])).rejects.toThrow(cause);
    expect(await risk(database, 'RepositoryUnusable')).toContain(cause);
    expect(await namesIn(folderAt({ s3: { ...repository.s3, bucket: S3.bucket } }))).toEqual([]);
    await writer.untilWriting();
    expect(failedWrites(await writer.stop())).toEqual([]);
  });

  test('is put right by a good spec, here with encryption by the server', async () => {
    const repository = newRepository({ encryption: { type: 'AES256' } });
    await database.change({ backup: { repository } });
    await database.untilConverged();
    const { location, id } = await takeBackup(database, 'sealed');
    await untilSafe(database);
    const Key = `${location.slice(`s3://${S3.bucket}/`.length)}backups/${id}/base.tar.zst`;
    expect((await s3Client().send(new HeadObjectCommand({ Bucket: S3.bucket, Key }))).ServerSideEncryption).toBe(
      'AES256',
    );
    expect(await baton(['backup', 'verify', 'hapless'])).toContain('Verified');
  });
});

describe('three members', () => {
  const database = new Database('tried');
  const repository = newRepository();
  const rowsOf = (one) => onLeader(one, "select string_agg(word, ' ' order by word) from words");
  const note = (word) => onLeader(database, `insert into words values ('${word}')`);
  const unfinished = async () =>
    (await s3Client().send(new ListMultipartUploadsCommand({ Bucket: S3.bucket, Prefix: repository.s3.prefix })))
      .Uploads ?? [];
  beforeAll(async () => {
    await database.create(undefined, {}, { backup: { repository } });
    await database.untilConverged();
    await onLeader(database, 'create table words (word text)');
    await takeBackup(database, 'tried-first');
  });
  afterEach(() => s3Up());
  afterAll(() => database.removeWithData());

  test('a follower stores the WAL that a freshly copied leader never had', async () => {
    const {
      followers: [rebuilt],
    } = await rolesOf(database);
    await s3Stop();
    for (const word of ['a', 'b', 'c']) await note(word).then(() => switchSegment(database));
    await perform(database, { rebuild: { member: rebuilt } });
    await perform(database, { switchover: { candidate: rebuilt } });
    await note('d');
    expect(await risk(database, 'ArchiveBehind')).toContain('cannot be reached');
    await s3Up();
    await untilArchived(database, repository);
    await untilSafe(database);
    const recovered = await recoverInto('tried-a', { repository });
    await recovered.untilConverged();
    expect(await rowsOf(recovered)).toBe('a b c d');
  });

  test('what a deposed leader goes on storing replaces no file, and is not recovered', async () => {
    const leader = await database.leader();
    const log = (await datasetFolder(database, repository)).within('log');
    await placeActiveOperator('off', nodeOf(leader));
    await cut(nodeOf(leader), 'peers');
    onTestFinished(() => heal(nodeOf(leader)));
    await database.until(
      'to have a new leader',
      ({ status }) => (status.components.postgres.leader ?? leader.metadata.name) !== leader.metadata.name,
    );
    await note('e');
    await untilArchived(database, repository);
    const contents = async (names) => Promise.all(names.map(async (name) => (await log.read(name)).toString('base64')));
    const names = await namesIn(log);
    const before = await contents(names);
    let segment;
    for (const word of ['ghost', 'phantom']) {
      await database.sql(leader.metadata.name, `set synchronous_commit = local; insert into words values ('${word}')`);
      segment = await database.sql(leader.metadata.name, 'select pg_walfile_name(pg_switch_wal())');
    }
    await waitFor('the deposed leader to store its WAL', async () =>
      (await namesIn(log)).some((name) => name.startsWith(segment)),
    );
    await heal(nodeOf(leader));
    await database.untilConverged();
    expect(await contents(names)).toEqual(before);
    const recovered = await recoverInto('tried-b', { repository });
    await recovered.untilConverged();
    expect(await rowsOf(recovered)).toBe(await rowsOf(database));
    expect(await rowsOf(recovered)).not.toContain('ghost');
  });

  describe('in mid-upload', () => {
    beforeAll(() =>
      onLeader(
        database,
        'create table noise as select gen_random_uuid() as a, gen_random_uuid() as b from generate_series(1, 2000000)',
      ),
    );

    test.each([
      [
        'the agent is killed',
        (pod) => signalProcesses(pod, /\/baton\/node .*agent\.cjs run/, 'SIGKILL'),
        /stopped or restarted/,
      ],
      ['the pod is deleted', (pod) => database.removePod(pod.metadata), /stopped/],
      [
        'the bucket goes down',
        (pod) => s3Stop().then(() => signalProcesses(pod, /^pg_basebackup/, 'SIGCONT')),
        /cannot be reached/,
      ],
    ])('%s: the Backup fails with the cause, and leaves nothing that looks whole', async (what, strike, cause) => {
      await database.untilConverged();
      const dataset = await datasetFolder(database, repository);
      const before = await manifestsIn(dataset);
      const writer = await database.startWriter(nodeOf(await database.leader()));
      const backup = await askForBackup(database, `tried-${what.split(' ')[1]}`);
      const { member, id } = await untilBackup(backup, ({ status }) => status.member);
      const pod = (await database.pods()).find(({ metadata }) => metadata.name === member);
      await waitFor('the upload to begin', async () => (await unfinished()).some(({ Key }) => Key.includes(id)), {
        everyMs: 20,
      });
      signalProcesses(pod, /^pg_basebackup/, 'SIGSTOP');
      await strike(pod);
      expect(await untilBackup(backup)).toMatchObject({ phase: 'Failed', message: expect.stringMatching(cause) });
      await writer.untilWriting();
      expect(failedWrites(await writer.stop())).toEqual([]);
      await s3Up();
      expect(await manifestsIn(dataset)).toEqual(before);
    });

    test('the next backup clears their parts away', async () => {
      await database.untilConverged();
      await takeBackup(database, 'tried-last');
      expect(await unfinished()).toEqual([]);
      await untilSafe(database);
      await expectEveryWrite(database);
    });
  });
});

test('in a long outage a warning comes early, and WAL is given up before the volume fills', async () => {
  const database = new Database('flooded');
  const repository = newRepository();
  onTestFinished(() => database.removeWithData());
  await database.create(
    { replicas: 1, storage: { storageClassName: 'sized', size: '600Mi' } },
    {},
    { backup: { repository } },
  );
  await database.untilConverged();
  await takeBackup(database, 'flooded-first');
  const flood = (segments) =>
    onLeader(
      database,
      `${"select pg_logical_emit_message(false, '', ''), pg_switch_wal();".repeat(segments)} checkpoint`,
    );
  const writer = await database.startWriter(1);
  await s3Stop();
  onTestFinished(() => s3Up());
  await flood(1);
  await risk(database, 'ArchiveBehind');
  expect((await database.cluster()).status.conditions.map(({ type }) => type)).not.toContain('DiskPressure');
  for (let round = 0; round < 25; round++) await flood(2).then(() => writer.untilWriting());
  await risk(database, 'ArchiveDiscarded');
  expect(failedWrites(await writer.stop())).toEqual([]);

  await s3Up();
  await risk(database, 'ArchiveGap');
  const recovered = await recoverInto('flooded-again', { repository });
  await expectRecoveryToFail(recovered, /the archive has a gap/);
  await database.change({ backup: { schedule: '0 3 1 1 *' } });
  await untilSafe(database);
  expect(await baton(['backup', 'verify', 'flooded'])).toContain('Verified');
});

test('a Cluster over its kept claims goes on in its folder, and one on a copy of them writes nothing there', async () => {
  const database = new Database('twin');
  const repository = newRepository();
  const create = async () => {
    await database.create({ replicas: 1 }, {}, { backup: { repository } });
    await database.untilConverged();
  };
  onTestFinished(() => database.removeWithData());
  await create();
  const { location } = await takeBackup(database, 'twin-first');
  const dataset = await datasetFolder(database, repository);
  await database.remove();
  await create();
  expect((await takeBackup(database, 'twin-second')).location).toBe(location);
  await database.remove();

  // A claim of the same name over the same bytes, as a restore of a snapshot gives.
  const { metadata, spec } = JSON.parse(await kubectl(['get', 'pvc', 'data-twin-postgres-0', '-o', 'json']));
  const patchVolume = (patch) => kubectl(['patch', 'pv', spec.volumeName, '-p', JSON.stringify({ spec: patch })]);
  await patchVolume({ persistentVolumeReclaimPolicy: 'Retain' });
  await kubectl(['delete', 'pvc', metadata.name]);
  const { name, labels } = metadata;
  const annotations = Object.fromEntries(
    Object.entries(metadata.annotations).filter(([key]) => key.startsWith('baton')),
  );
  const copy = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name, labels, annotations }, spec };
  await patchVolume({ claimRef: { uid: null, resourceVersion: null } });
  await kubectl(['create', '-f', '-'], JSON.stringify(copy));
  const before = await namesIn(dataset);
  await create();
  await patchVolume({ persistentVolumeReclaimPolicy: 'Delete' });
  await switchSegment(database);
  await expect(takeBackup(database, 'twin-third')).rejects.toThrow('choose another prefix');
  expect(await risk(database, 'ArchiveBehind')).toContain('choose another prefix');
  expect(await namesIn(dataset)).toEqual(before);
  await database.change({ backup: { repository: newRepository() } });
  await database.untilConverged();
  await takeBackup(database, 'twin-fourth');
  await untilSafe(database);
});

describe('a damaged bucket, or a wrong wish,', () => {
  const source = new Database('gone');
  const repository = newRepository();
  let dataset, base, segment, between;
  beforeAll(async () => {
    await source.create({ replicas: 1 }, {}, { backup: { repository } });
    await source.untilConverged();
    base = `backups/${(await takeBackup(source, 'only')).id}/base.tar.zst`;
    await onLeader(source, 'create table marks as select 1 as n');
    const name = await untilArchived(source, repository);
    between = await nowOn(source);
    await onLeader(source, 'insert into marks values (2)');
    await untilArchived(source, repository);
    dataset = await datasetFolder(source, repository);
    segment = (await namesIn(dataset)).find((one) => one.includes(name));
    await source.removeWithData();
  });

  const flipped = (bytes) =>
    Buffer.from(bytes).fill(bytes[bytes.length >> 1] ^ 1, bytes.length >> 1, (bytes.length >> 1) + 1);
  const halved = (bytes) => bytes.subarray(0, bytes.length >> 1);
  const clipped = (bytes) => bytes.subarray(0, -2);
  let count = 0;

  test.each([
    ['a corrupt backup', () => base, flipped, /base.tar.zst is corrupt/],
    ['a cut-off backup', () => base, halved, /base.tar.zst is cut off/],
    ['a corrupt segment', () => segment, flipped, /\d.zst is corrupt/],
    ['a cut-off segment', () => segment, halved, /\d.zst is .*cut off/],
    ['a segment without its checksum', () => segment, clipped, /\d.zst is .*cut off/],
    ['a missing segment', () => segment, () => undefined, /the archive has a gap/],
  ])('such as %s, fails the recovery with the cause', async (_, file, damage, cause) => {
    const sound = await dataset.read(file());
    const replace = (bytes) => dataset.remove([file()]).then(() => bytes && dataset.create(file(), bytes));
    await replace(damage(sound));
    onTestFinished(() => replace(sound));
    await expectRecoveryToFail(await recoverInto(`gone-${++count}`, { repository }), cause);
  });

  test('fails the recovery until the spec is put right, also behind a thousand other files', async () => {
    const junk = Array.from({ length: 1100 }, (_, n) => [`backups/0-${n}/base.tar.zst`, `log/0.${n}`]).flat();
    for (let at = 0; at < junk.length; at += 50)
      await Promise.all(junk.slice(at, at + 50).map((name) => dataset.create(name, Buffer.from('x'))));
    const database = await recoverInto('gone-wishful', { repository: newRepository() }, { version: '18' });
    const wish = (recovery) => database.change({ bootstrap: { recovery } });
    await expectRecoveryToFail(database, /holds no backup/);
    await wish({ repository });
    await expectRecoveryToFail(database, /set spec.version to "15"/);
    await database.change({ version: '15' });
    await wish({ backup: 'other' });
    await expectRecoveryToFail(database, /no backup other. The latest are only/);
    await wish({ backup: null, targetTime: '2020-01-01T00:00:00Z' });
    await expectRecoveryToFail(database, /outside the window: the earliest time/);
    await wish({ targetTime: '2100-01-01T00:00:00+02:00' });
    await expectRecoveryToFail(
      database,
      /outside the window: the archive has no commit after it, and its last commit is at 20/,
    );
    await wish({ targetTime: between });
    await database.untilConverged();
    expect(await database.sql(await leaderOf(database), 'select sum(n) from marks')).toBe('1');
  });
});
