import { expect, test } from 'vitest';
import { clusters } from '../../src/api/cluster.ts';
import { operations } from '../../src/api/operation.ts';
import { claims, secrets } from '../../src/kube/kinds.ts';
import { ClusterScenario } from './world/scenario.ts';
import { CLUSTER } from './world/world.ts';

const FLUX = { labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' } };
const ARGO = { annotations: { 'argocd.argoproj.io/tracking-id': 'apps:baton.dev/Operation:ns/restart' } };

/** What Flux makes of an object. */
function verdictOn({ metadata, status }) {
  const is = (type, value = 'True') => status?.conditions?.some((one) => one.type === type && one.status === value);
  if (status?.observedGeneration !== metadata.generation || is('Reconciling')) return 'InProgress';
  return is('Stalled') ? 'Failed' : is('Ready', 'False') ? 'InProgress' : 'Current';
}

test.each([FLUX, ARGO])(
  'an Operation from Git outlasts its TTL, and does not run again if it is deleted (%#)',
  async (marks) => {
    const world = await ClusterScenario.converged();
    const { apiVersion, kind } = operations;
    const spec = { target: { name: CLUSTER.name }, restart: {}, ttlSecondsAfterFinished: 1 };
    const apply = () =>
      world.stage.api.create(operations, {
        apiVersion,
        kind,
        metadata: { name: 'restart', namespace: 'ns', ...marks },
        spec,
      });
    apply();
    await world.reaches(() => world.statusOf('restart')?.phase === 'Running');
    expect(verdictOn(world.requests.named('restart'))).toBe('InProgress');
    await world.ends('restart');
    await world.passes(10_000);
    expect(world.statusOf('restart').phase).toBe('Succeeded');

    world.requests.remove('restart');
    apply();
    expect(await world.ends('restart')).toMatchObject({ phase: 'Cancelled', reason: 'AlreadyRun' });
    expect([verdictOn(world.requests.named('restart')), world.created.length]).toEqual(['Current', 3]);
  },
);

test('an Operation from Git that has nothing to do is remembered before it ends', async () => {
  const world = await ClusterScenario.converged();
  const { apiVersion, kind } = operations;
  const request = ({ kind, verb }) => (kind === clusters && verb !== 'get' ? { requestDelayMs: 2000 } : {});
  for (const operator of world.operators) operator.faults = { request };
  const spec = { target: { name: CLUSTER.name }, switchover: { candidate: world.set.status.record.leader } };
  world.stage.api.create(operations, { apiVersion, kind, metadata: { name: 'pass', namespace: 'ns', ...FLUX }, spec });
  expect(await world.ends('pass')).toMatchObject({ phase: 'Succeeded' });
  expect(world.cluster.status.begunFromGit).toMatchObject([{ name: 'pass' }]);
});

test('Flux sees a rollout as in progress until its last pod, and a refused spec as failed', async () => {
  const world = await ClusterScenario.converged();
  world.change({ restartedAt: 'now' });
  await world.stage.clock.runUntil(() => verdictOn(world.cluster) === 'Current', 120_000);
  expect(world.created).toHaveLength(3);
  world.change({}, { parameters: { no_such: 1 } });
  await world.reaches(() => verdictOn(world.cluster) === 'Failed');
});

test('Baton changes nothing that Git holds, and passes no mark of a tool on', async () => {
  const world = await ClusterScenario.converged();
  const { api } = world.stage;
  api.patch(clusters, CLUSTER, { metadata: { ...FLUX, ...ARGO }, spec: { restartedAt: 'now' } });
  const { spec, metadata } = world.cluster;
  await world.converges();
  expect(world.cluster).toMatchObject({ spec, metadata: { ...FLUX, ...ARGO, generation: metadata.generation } });
  const unowned = [...api.list(claims), ...api.list(secrets)];
  expect(JSON.stringify([world.set, unowned])).not.toMatch(/fluxcd|tracking-id/);
  expect(new Set(unowned.map((one) => one.metadata.annotations['argocd.argoproj.io/sync-options']))).toEqual(
    new Set(['Prune=false,Delete=false']),
  );
});
