import { expect, test } from 'vitest';
import { faultOf, remarksIn } from '../../src/control/conditions.ts';
import { claims, pods, secrets } from '../../src/kube/kinds.ts';
import { deleteClaim, keepEvicting, refusePods } from './faults/housekeeping.ts';
import { Scenario } from './group/scenario.ts';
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

test.each([{ replicas: 1 }, { replicas: 2 }, { update: { strategy: 'Parallel' } }])(
  'with %j, a policy that would refuse the new pods costs nothing (simulated)',
  async (spec) => {
    const world = await ClusterScenario.converged(spec);
    const [lift, { record }] = [refusePods(world), world];
    world.change({ restartedAt: 'a' });
    await world.passes(30_000);
    expect(faultOf(world.cluster, 'UpToDate')).toMatchObject({
      reason: 'Blocked',
      message: expect.stringContaining('denied'),
    });
    expect([faultOf(world.cluster, 'Ready'), world.record]).toEqual([undefined, record]);
    lift();
    await world.converges();
  },
);

test('a rollout does not hand the lead to a cordoned node, from where it would come straight back (simulated)', async () => {
  const world = await ClusterScenario.converged();
  const { epoch } = world.record;
  for (const member of world.followers) world.kubelet.nodes.close(nodeOf(world, member), 'cordon');
  keepEvicting(world, nodeOf(world, world.followers[0]), 0);
  await world.passes(5000);
  world.change({ restartedAt: 'a' });
  await world.passes(30_000);
  expect(world.record.epoch).toBe(epoch);
});

test.each([
  [1, 'Blocked'],
  [3, undefined],
])(
  'a stop of %i members waits for as long as it would take a deleted claim along (simulated)',
  async (replicas, reason) => {
    const world = await ClusterScenario.converged({ replicas });
    world.hasLostADisk = true;
    for (const member of world.wanted) deleteClaim(world, member);
    await world.passes(500);
    world.change({ stopped: true });
    await world.passes(60_000);
    expect(faultOf(world.cluster, 'UpToDate')?.reason).toBe(reason);
    world.change({ stopped: undefined });
    await world.reaches(() => !faultOf(world.cluster, 'Available'));
    expect(world.record.lineage.length).toBeGreaterThan(1);
  },
);

test('a deleted claim in a set with no member to spare asks for a restart, which mends it (simulated)', async () => {
  const world = await ClusterScenario.converged({ replicas: 2, durability: 'Required' });
  const [follower] = world.followers;
  world.hasLostADisk = true;
  deleteClaim(world, follower);
  await world.passes(30_000);
  const [{ message }] = remarksIn(world.cluster.status);
  expect(message).toContain('add a member, or restart it');
  expect(message).not.toContain('gets a new claim');
  await world.ends(world.requests.submit({ restart: { members: [follower] } }));
  await world.converges();
});

test.each([
  [{ replicas: 1 }, []],
  [{ update: { strategy: 'Parallel' } }, [0, 1, 2]],
])('with %j, a file system that needs a remount causes no outage (simulated)', async (spec, restarted) => {
  const world = await ClusterScenario.converged(spec);
  world.kubelet.provisioner.needsRemount = true;
  world.restartsOwed.push(...world.wanted);
  world.change({}, { storage: { size: '20Gi' } });
  await world.passes(230_000);
  expect(world.created.toSorted()).toEqual(restarted.map((index) => `db-postgres-${index}`));
  expect(world.record.change.cause).not.toBe('Halt');
});

test.each(['stays unbound', 'is bound elsewhere'])(
  'a pod that was sent to its old volume, while the new claim %s, is made again (simulated)',
  async (fate) => {
    const world = await ClusterScenario.converged();
    const { kubelet, stage, followers } = world;
    const [member, other] = followers;
    kubelet.staleHomes.set(member, nodeOf(world, member));
    deleteClaim(world, member);
    await world.passes(8000);
    const claim = stage.api.get(claims, { name: `data-${member}`, namespace: kubelet.namespace });
    expect([kubelet.staleHomes.size, claim.spec.volumeName]).toEqual([0, undefined]);
    if (fate === 'is bound elsewhere') kubelet.provisioner.bind(claim, nodeOf(world, other));
    await world.converges();
    expect(world.created).toEqual([member, member]);
  },
);

async function afterApiOutage(ms) {
  const world = await ClusterScenario.converged();
  for (const operator of world.operators) operator.faults = { request: () => ({ refuseWith: new Error('refused') }) };
  await world.passes(ms);
  for (const operator of world.operators) operator.faults = {};
  await world.passes(4000);
  return world;
}

test('a switchover waits for the proxies after an outage of the API server, and says so (simulated)', async () => {
  const world = await afterApiOutage(10_000);
  const { epoch } = world.record;
  const operation = world.requests.submit({ switchover: {} });
  await world.passes(50_000);
  expect(world.record.epoch).toBe(epoch);
  expect(faultOf(world.cluster, 'UpToDate').message).toContain('The API server was down');
  await world.passes(10_000);
  expect(world.record.epoch).toBe(epoch + 1);
  expect(await world.ends(operation)).toMatchObject({ reason: 'Succeeded' });
});

test('a leader whose pod is deleted does not wait for the proxies (simulated)', async () => {
  const world = await afterApiOutage(30_000);
  const { leader } = world.record;
  world.stage.api.remove(pods, world.podOf(leader).metadata);
  await world.passes(4000);
  expect(world.record.change).toMatchObject({ kind: 'Handover', from: leader });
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

test('a leader that fails with some room left is not replaced by followers that have none (simulated)', async () => {
  const world = await ClusterScenario.converged();
  const { epoch, leader } = world.record;
  for (const member of world.followers) world.kubelet.disks.get(member).isFull = true;
  await world.passes(3000);
  world.engineOf(leader).crash('killed');
  await world.passes(10_000);
  expect(world.record.epoch).toBe(epoch);
});

test('followers that fill up first are named as the cause, and growth says what it asks for (simulated)', async () => {
  const world = await ClusterScenario.converged();
  for (const member of world.followers) world.kubelet.disks.get(member).isFull = true;
  await world.passes(10_000);
  expect(faultOf(world.cluster, 'Available')).toEqual({
    reason: 'DiskFull',
    message: expect.stringMatching(/^There is no room on the volume of \S+ and \S+ Raise the size of the volumes\.$/),
  });
  world.careForStorage({ autoGrow: { limit: '12Gi' } });
  await world.converges();
  expect(world.eventsOf('GrowingVolume')).toContain('autoGrow raises data-db-postgres-0 from 10Gi to 12Gi.');
});

test('members that a rebuild has put on one node say so until one is rebuilt elsewhere (simulated)', async () => {
  const world = await ClusterScenario.converged();
  const { nodes } = world.kubelet;
  const remark = (type) => remarksIn(world.cluster.status).find((one) => one.type === type)?.message;
  const [host, guest] = world.followers;
  const shared = nodeOf(world, host);
  const others = nodes.all.filter((node) => node !== shared);
  const rebuild = async () => {
    await world.ends(world.requests.submit({ rebuild: { member: guest } }));
    await world.passes(5000);
  };
  for (const node of others) nodes.close(node, 'cordon');
  await rebuild();
  for (const node of others) nodes.open(node);
  world.change({ restartedAt: 'a' });
  await world.passes(60_000);
  expect(remark('NodeShared')).toContain(`${host} and ${guest} share node ${shared}`);
  expect(world.eventsOf('QuorumOnOneNode')).toHaveLength(1);

  nodes.close(shared, 'cordon');
  const stop = keepEvicting(world, shared, 0);
  await world.passes(30_000);
  expect(remark('DrainBlocked')).toContain('is on that node too: rebuild it elsewhere');
  stop();
  nodes.open(shared);
  await world.converges();
  await rebuild();
  expect(remark('NodeShared')).toBeUndefined();
});

test('a group that has lost its leader for good raises an Event (simulated)', async () => {
  const group = await Scenario.converged();
  group.hasSuffered = true;
  for (const member of [group.leader, group.followers[0]])
    group.kubelet.sandboxes.get(member).container.process.pause();
  await group.passes(30_000);
  expect(group.eventsOf('NoLeader')).not.toEqual([]);
});

test('a keyring that is edited while no operator watches is reported, and serves again once restored (simulated)', async () => {
  const world = await ClusterScenario.converged();
  const { api } = world.stage;
  const keyring = { name: 'db-postgres-keyring', namespace: world.kubelet.namespace };
  const { data } = api.get(secrets, keyring);
  for (const { process } of world.operators) process.kill();
  api.patch(secrets, keyring, { data: { 'ca.crt': 'AAAA' } });
  await world.passes(30_000);
  expect(faultOf(world.cluster, 'UpToDate')).toMatchObject({
    reason: 'Blocked',
    message: expect.stringContaining('db-postgres-keyring is damaged'),
  });
  expect([faultOf(world.cluster, 'Ready'), world.created]).toEqual([undefined, []]);
  api.patch(secrets, keyring, { data });
  await world.converges();
});
