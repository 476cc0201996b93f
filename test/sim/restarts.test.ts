// Simulated: the restart Operation, judged by the pods that are really made.
import { expect, test } from 'vitest';
import { clusters } from '../../src/api/cluster.ts';
import { pods } from '../../src/kube/kinds.ts';
import { ClusterScenario } from './world/scenario.ts';
import { CLUSTER } from './world/world.ts';

test('a restart replaces each member once, the leader last, and edits no spec', async () => {
  const db = await ClusterScenario.converged();
  const { leader } = db.record;
  expect(await db.ends(db.requests.submit({ restart: {} }))).toMatchObject({ phase: 'Succeeded', progress: '3/3' });
  expect([db.created.toSorted(), db.created.at(-1)]).toEqual([db.wanted, leader]);
  expect([db.cluster, db.set].map(({ metadata }) => metadata.generation)).toEqual([1, 1]);
});

test('two restarts within a second are two restarts', async () => {
  const db = await ClusterScenario.converged();
  const [member] = db.followers;
  const [, second] = [1, 2].map(() => db.requests.submit({ restart: { members: [member] } }));
  expect((await db.ends(second)).phase).toBe('Succeeded');
  expect(db.created).toEqual([member, member]);
});

test.each([3, 4, 7, 10, 12])(
  'each member restarts once although operators crash after every %i steps',
  async (steps) => {
    const db = await ClusterScenario.converged({}, steps);
    const doomed = new Set();
    let crashes = 0;
    const name = db.requests.submit({ restart: {} });
    await db.reaches(() => {
      for (const { process } of db.operators.filter((operator) => !doomed.has(operator.process))) {
        doomed.add(process);
        process.crashAfter(crashes < 12 ? steps * 2 : Infinity, () => (crashes++, process.kill()));
      }
      return db.statusOf(name)?.phase === 'Succeeded';
    }, 300_000);
    expect(crashes).toBeGreaterThan(3);
    expect(db.created.toSorted()).toEqual(db.wanted);
  },
);

test('a member that is not asked for does not hold a restart open', async () => {
  const db = await ClusterScenario.converged({ replicas: 5 });
  const [down, asked] = db.followers;
  db.engineOf(down).disk.isFull = true;
  db.engineOf(down).crash('killed');
  await db.reaches(() => db.cluster.status.phase === 'Degraded');
  expect((await db.ends(db.requests.submit({ restart: { members: [asked] } }))).phase).toBe('Succeeded');
  expect([db.created, db.cluster.status.phase]).toEqual([[asked], 'Degraded']);
});

test('a pod that someone else replaces meanwhile counts as restarted', async () => {
  const db = await ClusterScenario.converged({ replicas: 5 });
  const name = db.requests.submit({ restart: {} });
  await db.reaches(() => db.created.length === 1);
  db.stage.api.remove(pods, db.podOf(db.followers[0]).metadata);
  expect((await db.ends(name)).phase).toBe('Succeeded');
  expect(db.created.toSorted()).toEqual(db.wanted);
});

test.each([
  ['Degraded', (db) => db.followers.slice(0, 1)],
  ['Failed', (db) => db.wanted],
])('a restart mends a %s Cluster, starting with what is broken', async (phase, choose) => {
  const db = await ClusterScenario.converged();
  const broken = choose(db);
  for (const name of broken) db.kubelet.sandboxes.get(name).cannotStart = true;
  for (const name of broken) db.kubelet.sandboxes.get(name).container.process.kill();
  await db.passes(60_000);
  expect(db.cluster.status.phase).toBe(phase);
  expect((await db.ends(db.requests.submit({ restart: {} }))).phase).toBe('Succeeded');
  expect([db.created.slice(0, broken.length).toSorted(), db.created.toSorted()]).toEqual([broken, db.wanted]);
  await db.converges();
});

test('a restart of a Stopped Cluster fails at once, unless a start is ahead of it', async () => {
  const db = await ClusterScenario.converged();
  await db.ends(db.requests.submit({ stop: {} }));
  expect(await db.ends(db.requests.submit({ restart: {} }), 1000)).toMatchObject({
    reason: 'TargetStopped',
    message: 'Cluster db is Stopped, so restart cannot run. Start it first.',
  });
  expect(db.created).toEqual([]);
  db.requests.submit({ start: {} });
  expect((await db.ends(db.requests.submit({ restart: {} }))).phase).toBe('Succeeded');
  expect(db.created).toHaveLength(6);
});

test('a restart waits for a rollout that is under way, and says so', async () => {
  const db = await ClusterScenario.converged();
  db.change({ restartedAt: 'now' });
  const name = db.requests.submit({ restart: {} });
  await db.passes(2000);
  expect(db.statusOf(name)).toMatchObject({ phase: 'Pending', reason: 'TargetUpdating' });
  expect((await db.ends(name)).phase).toBe('Succeeded');
  expect(db.created).toHaveLength(6);
});

test.each(['cancel', 'remove'])('after a %s, a restart spares the members that it has not reached', async (how) => {
  const db = await ClusterScenario.converged();
  const name = db.requests.submit({ restart: {} });
  await db.reaches(() => db.set.status.replacing);
  db.requests[how](name);
  await db.passes(60_000);
  expect(db.statusOf(name)?.phase).toBe(how === 'cancel' ? 'Cancelled' : undefined);
  expect([db.created.length, db.isConverged]).toEqual([1, true]);
});

test('a pause holds a restart, and neither holds up the deletion of the Cluster', async () => {
  const db = await ClusterScenario.converged();
  const name = db.requests.submit({ restart: {} });
  await db.reaches(() => db.created.length === 1);
  db.change({ paused: true });
  await db.passes(30_000);
  expect([db.statusOf(name).phase, db.created.length]).toEqual(['Running', 1]);
  db.hasSuffered = true;
  db.stage.api.remove(clusters, CLUSTER);
  expect((await db.ends(name, 1000)).reason).toBe('TargetDeleting');
  await db.reaches(() => !db.cluster && db.stage.api.list(pods).length === 0);
});
