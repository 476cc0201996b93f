import { expect, test } from 'vitest';
import { backups } from '../../src/api/backup.ts';
import { clusters } from '../../src/api/cluster.ts';
import { remarksIn } from '../../src/control/conditions.ts';
import { secrets } from '../../src/kube/kinds.ts';
import { ClusterScenario } from './world/scenario.ts';
import { CLUSTER } from './world/world.ts';

async function backedUp(schedule?: string) {
  const world = await ClusterScenario.converged();
  const { api } = world.stage;
  const metadata = { name: 'keys', namespace: 'ns', labels: { 'baton.dev/watch': '' } };
  const data = { AWS_ACCESS_KEY_ID: 'aWQ=', AWS_SECRET_ACCESS_KEY: 'a2V5' };
  api.create(secrets, { apiVersion: 'v1', kind: 'Secret', metadata, data });
  api.patch(clusters, CLUSTER, {
    spec: { backup: { repository: { s3: { bucket: 'b', secretName: 'keys' } }, schedule } },
  });
  const ask = (name, target = CLUSTER.name) =>
    api.create(backups, {
      apiVersion: backups.apiVersion,
      kind: 'Backup',
      metadata: { name, namespace: 'ns' },
      spec: { target: { name: target } },
    });
  const reasons = () => api.list(backups).map(({ status }) => status?.reason);
  const risk = () => remarksIn(world.cluster.status)[0]?.reason;
  return { world, api, ask, reasons, risk };
}

test('a schedule takes the first backup at once, and is then quiet and restarts nobody (simulated)', async () => {
  const { world, reasons, risk } = await backedUp('0 3 29 2 *');
  await world.passes(15_000);
  const { writes } = world.conduct;
  await world.passes(120_000);
  expect([reasons(), risk(), world.conduct.writes, world.created]).toEqual([['Stored'], undefined, writes, []]);
  expect(world.cluster.status.backup).toMatchObject({ count: 1, lastGood: { name: world.bucket.backups[0].name } });
});

test('a failed backup is tried again, less and less often (simulated)', async () => {
  const { world, reasons, risk } = await backedUp('0 3 29 2 *');
  world.bucket.isDown = true;
  await world.passes(200_000);
  expect([reasons(), risk()]).toEqual([['CopyFailed', 'CopyFailed'], 'RepositoryUnusable']);
  world.bucket.isDown = false;
  await world.passes(80_000);
  expect([reasons().at(-1), risk()]).toEqual(['Stored', undefined]);
});

test('Backups run one at a time, each once, through a change of operator (simulated)', async () => {
  const { world, ask, reasons } = await backedUp();
  for (const name of ['a', 'b']) ask(name);
  ask('c', 'nobody');
  await world.reaches(() => reasons()[0] === 'Copying');
  expect(reasons()[1]).toBe('Queued');
  world.activeOperator.process.kill();
  await world.passes(30_000);
  expect(reasons()).toEqual(['Stored', 'Stored', 'TargetNotFound']);
  expect(world.bucket.backups.map(({ name }) => name)).toEqual(['a', 'b']);
});

test('a Backup fails with the agent that took it, and the next agent does not take it up (simulated)', async () => {
  const { world, api, ask, reasons, risk } = await backedUp();
  ask('a');
  await world.reaches(() => reasons()[0] === 'Copying');
  world.hasSuffered = true;
  world.kubelet.sandboxes.get(api.list(backups)[0].status.member).container.process.kill();
  await world.passes(40_000);
  expect([reasons(), world.bucket.backups, risk()]).toEqual([['MemberLost'], [], 'LastBackupFailed']);
});

test('a memory limit that leaves a backup no room is refused (simulated)', async () => {
  const { world, api } = await backedUp();
  api.patch(clusters, CLUSTER, { spec: { components: { postgres: { resources: { limits: { memory: '255Mi' } } } } } });
  await world.passes(15_000);
  expect([world.cluster.status.message, world.created]).toEqual([expect.stringContaining('at least 256Mi'), []]);
});
