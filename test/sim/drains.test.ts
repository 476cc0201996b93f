import { expect, test } from 'vitest';
import { faultOf } from '../../src/control/conditions.ts';
import { keepEvicting, refusePods } from './faults/housekeeping.ts';
import { ClusterScenario } from './world/scenario.ts';

const nodeOf = ({ kubelet }, member) => kubelet.disks.get(member).node;

test('a drain takes no second member while Kubernetes still calls a dead one ready (simulated)', async () => {
  const world = await ClusterScenario.converged();
  const [dead, drained] = world.followers;
  world.kubelet.sandboxes.get(dead).container.process.pause();
  await world.passes(5000);
  keepEvicting(world, nodeOf(world, drained), 0);
  await world.passes(10_000);
  expect(world.podOf(drained).metadata.deletionTimestamp).toBeUndefined();
  expect(world.created).toEqual([]);
});

test('with every node cordoned the lead stays, and a rollout strands nobody (simulated)', async () => {
  const world = await ClusterScenario.converged();
  const { epoch } = world.record;
  for (const member of world.wanted) world.kubelet.nodes.close(nodeOf(world, member), 'cordon');
  await world.passes(1000);
  world.change({ restartedAt: 'a' });
  await world.passes(30_000);
  expect([world.record.epoch, world.created]).toEqual([epoch, []]);
  expect(faultOf(world.cluster, 'UpToDate').message).toContain(
    'is not restarted while its volume is on node n1, which is cordoned',
  );
  for (const member of world.wanted) world.kubelet.nodes.open(nodeOf(world, member));
  await world.converges();
});

test('a switchover to a cordoned node is refused (simulated)', async () => {
  const world = await ClusterScenario.converged();
  const [candidate] = world.followers;
  world.kubelet.nodes.close(nodeOf(world, candidate), 'taint');
  await world.passes(1000);
  expect(await world.ends(world.requests.submit({ switchover: { candidate } }))).toMatchObject({
    reason: 'UnfitCandidate',
  });
});

test('a set of one is not restarted while a policy would refuse its new pod (simulated)', async () => {
  const world = await ClusterScenario.converged({ replicas: 1 });
  const lift = refusePods(world);
  world.change({ restartedAt: 'a' });
  await world.passes(30_000);
  expect(faultOf(world.cluster, 'UpToDate')).toMatchObject({
    reason: 'Blocked',
    message: expect.stringContaining('denied'),
  });
  expect(faultOf(world.cluster, 'Available')).toBeUndefined();
  lift();
  await world.converges();
});

test('Rebuild deletes nothing while no leader serves, nor under a pause (simulated)', async () => {
  const world = await ClusterScenario.converged({
    replicas: 5,
    storage: { onNodeLoss: 'Rebuild', rebuildAfterSeconds: 1 },
  });
  const disks = new Map(world.kubelet.disks);
  const isSpare = (member) => !world.operators.some(({ node }) => node === nodeOf(world, member));
  const [first, ...others] = world.wanted.filter(isSpare);
  world.change({ paused: true });
  world.hasSuffered = true;
  world.kubelet.lose(nodeOf(world, first));
  await world.passes(60_000);
  expect(world.cluster.status.message).toContain('rebuilt elsewhere once spec.paused is no longer set');
  for (const member of others) world.kubelet.lose(nodeOf(world, member));
  world.engineOf(world.record.leader)?.freeze();
  await world.passes(10_000);
  world.change({ paused: undefined });
  await world.passes(20_000);
  expect(world.cluster.status.message).toContain('rebuilt elsewhere only once the other members serve');
  expect(world.kubelet.disks).toEqual(disks);
});
