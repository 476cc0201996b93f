// BATON_UPGRADE_FROM names the commit to upgrade from. Run this with the last release's before each new one.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { awaitOperator } from '../../../tools/lab/chart.ts';
import { operatorImage } from '../../../tools/lab/images/build.ts';
import { loadImages } from '../../../tools/lab/images/load.ts';
import { down } from '../../../tools/lab/lab.ts';
import { baton, kubectl } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { failedWrites, podUids } from '../expectations.ts';
import { helm } from '../security.ts';

const commit = process.env.BATON_UPGRADE_FROM ?? 'HEAD';
const folder = mkdtempSync(join(tmpdir(), 'baton-upgrade-'));
const databases = ['postgres', 'valkey', 'etcd'].map((engine) => new Database(`old-${engine}`, engine));
const each = (work) => Promise.all(databases.map(work));
const restarts = async (database) =>
  (await database.pods()).map(({ status }) => status.containerStatuses[0].restartCount);
let writers, before, image;

async function expectUndisturbed() {
  await Promise.all(writers.map((writer) => writer.untilWriting()));
  expect(await each(podUids)).toEqual(before);
  expect(new Set((await each(restarts)).flat())).toEqual(new Set([0]));
  expect(writers.flatMap(({ entries }) => failedWrites(entries))).toEqual([]);
}

async function installThis() {
  const values = [`image.repository=${image.repository}`, 'image.tag=next'].flatMap((one) => ['--set-string', one]);
  await helm('upgrade', '--install', 'baton', 'charts/baton', '-n', 'baton-system', '--force-conflicts', ...values);
  await awaitOperator();
  await each((database) => database.untilConverged());
}

beforeAll(async () => {
  await down();
  // That commit's own lab builds its image and installs its chart.
  const script = 'git archive "$0" | tar -x -C "$1" && cd "$1" && npm run -s lab -- up';
  execFileSync('sh', ['-ec', script, commit, folder], { stdio: 'pipe' });
  image = await operatorImage(() => {});
  await Promise.all([1, 2, 3].map((node) => loadImages(node, [{ ...image, name: `${image.repository}:next` }])));
  await each((database) => database.create());
  await each((database) => database.untilConverged());
  before = await each(podUids);
  writers = await each((database) => database.startWriter());
}, 600_000);
afterAll(async () => {
  await each((database) => database.stopWriters());
  await down();
  rmSync(folder, { recursive: true });
});

test(`helm upgrade from ${commit} brings the CRDs up to date, restarts no member and fails no write`, async () => {
  const stale = [
    { op: 'remove', path: '/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/restartedAt' },
  ];
  await kubectl(['patch', 'crd/clusters.baton.dev', '--type=json', '-p', JSON.stringify(stale)]);
  await installThis();
  expect(await kubectl(['get', 'crd/clusters.baton.dev', '-o', 'yaml'])).toContain('restartedAt:');
  await expectUndisturbed();
  expect((await baton(['list', '--outdated'])).match(/ 3\/3 +\S+$/gm)).toHaveLength(3);
});

test('helm uninstall leaves the members serving, and a new install takes them up', async () => {
  await helm('uninstall', 'baton', '-n', 'baton-system', '--wait');
  await expectUndisturbed();
  await installThis();
  await expectUndisturbed();
});

test('old and new agents work together, and a restart replaces the old', async () => {
  for (const { ref } of databases) await baton(['restart', ref.name]);
  expect(await each((database) => database.audit())).toMatchObject(databases.map(() => ({ lost: [] })));
  expect(await baton(['list', '--outdated'])).toBe('');
});
