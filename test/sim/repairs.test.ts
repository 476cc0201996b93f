// Simulated: nothing that is stuck holds up its own repair, and no repair makes things worse.
import { expect, onTestFinished, test, vi } from 'vitest';
import { operations } from '../../src/api/operation.ts';
import { sleep } from '../../src/base/clock.ts';
import { faultOf } from '../../src/control/conditions.ts';
import { claims, pods } from '../../src/kube/kinds.ts';
import { Scenario } from './group/scenario.ts';
import { ModelDriver } from './world/driver.ts';
import { ClusterScenario } from './world/scenario.ts';
import { Stage } from './world/stage.ts';

const nodeOf = (db, member) => db.podOf(member).spec.nodeName;
const loseNodesOf = (db, ...members) => members.forEach((member) => db.kubelet.powerOff(nodeOf(db, member)));

test.each(['restart', 'switchover'])('a %s in an outage is blocked, and gives way to a stop', async (verb) => {
  const db = await ClusterScenario.converged();
  const stuck = db.requests.submit({ [verb]: {} });
  await db.reaches(() => db.statusOf(stuck)?.work);
  loseNodesOf(db, db.record.leader, db.followers[0]);
  db.requests.submit({ stop: {} });
  expect(await db.ends(stuck)).toMatchObject({ reason: 'Superseded' });
});

test('a blocked rotateCredentials can be cancelled', async () => {
  const db = await ClusterScenario.converged();
  loseNodesOf(db, db.followers[0]);
  const name = db.requests.submit({ rotateCredentials: {} });
  await db.reaches(() => db.statusOf(name)?.reason === 'Blocked');
  db.requests.cancel(name);
  expect((await db.ends(name)).phase).toBe('Cancelled');
});

test('a forced failover whose candidate is lost does not hold off a safe election', async () => {
  const db = await ClusterScenario.converged({ failover: { mode: 'Manual' } });
  const { leader, epoch } = db.record;
  const [candidate] = db.followers;
  const leadersNode = nodeOf(db, leader);
  db.kubelet.powerOff(leadersNode);
  await db.passes(20_000);
  const name = db.requests.submit({ failover: { candidate, acceptDataLoss: true } });
  await db.reaches(() => db.record.epoch > epoch);
  loseNodesOf(db, candidate);
  // Until it is missed, the candidate can still be chosen.
  await db.reaches(() => db.statusOf(name)?.message.includes(`${candidate} does not answer`));
  db.kubelet.powerOn(leadersNode);
  expect(await db.ends(name)).toMatchObject({ phase: 'Failed', reason: 'OtherLeader' });
  expect(faultOf(db.cluster, 'Available')).toBeUndefined();
});

test('a switchover does not take the credit for a failover', async () => {
  const db = await ClusterScenario.converged({ durability: 'Async' });
  const name = db.requests.submit({ switchover: {} });
  await db.reaches(() => db.statusOf(name)?.work);
  loseNodesOf(db, db.record.leader);
  expect(await db.ends(name)).toMatchObject({ reason: 'OtherLeader', message: expect.stringContaining('are lost') });
});

test.each([
  ['its candidate', true, 2],
  ['every follower', false, 1],
])('a switchover ends when a scale-in removes %s', async (_, isNamed, replicas) => {
  const db = await ClusterScenario.converged();
  const name = db.requests.submit({ switchover: { candidate: isNamed ? db.followers.at(-1) : undefined } });
  await db.reaches(() => db.statusOf(name)?.work);
  db.change({}, { replicas });
  expect(await db.ends(name)).toMatchObject({ phase: 'Failed', reason: 'Superseded' });
  await db.converges();
});

async function withFailedGrowth() {
  const db = await ClusterScenario.converged();
  db.kubelet.provisioner.largest = '1Ti';
  const growth = db.requests.submit({ expandVolume: { size: '20Ti' } });
  await db.reaches(() => db.statusOf(growth)?.reason === 'Blocked');
  return { db, growth };
}

test('a size that the storage refuses is corrected by a smaller one', async () => {
  const { db, growth } = await withFailedGrowth();
  expect((await db.ends(db.requests.submit({ expandVolume: { size: '20Gi' } }))).phase).toBe('Succeeded');
  expect(db.statusOf(growth).reason).toBe('Superseded');
  expect(db.stage.api.list(claims).map(({ status }) => status.capacity.storage)).toEqual(['20Gi', '20Gi', '20Gi']);
});

test.each(['restart', 'switchover'])('volumes that do not grow hold up no %s', async (verb) => {
  const { db, growth } = await withFailedGrowth();
  db.requests.cancel(growth);
  expect((await db.ends(db.requests.submit({ [verb]: {} }))).phase).toBe('Succeeded');
});

test.each(['Serial', 'Parallel'])('the only healthy follower is not rebuilt under %s', async (strategy) => {
  const db = await ClusterScenario.converged({ update: { strategy } });
  const [down, member] = db.followers;
  loseNodesOf(db, down);
  await db.reaches(() => db.cluster.status.phase === 'Degraded');
  const status = await db.ends(db.requests.submit({ rebuild: { member } }));
  expect(status).toMatchObject({ reason: 'UnfitMember', message: expect.stringContaining(down) });
});

test('two rebuilds take turns even under Parallel', async () => {
  const db = await ClusterScenario.converged({ update: { strategy: 'Parallel' } });
  const names = db.followers.map((member) => db.requests.submit({ rebuild: { member } }));
  let fewest = 3;
  db.stage.api.onWrite(() => (fewest = Math.min(fewest, db.set.status.readyReplicas)));
  for (const name of names) expect((await db.ends(name)).phase).toBe('Succeeded');
  expect(fewest).toBe(2);
});

test('a voter keeps its claim while the rest of a self-electing group are no majority', async () => {
  const group = await Scenario.converged();
  const [member, other] = group.followers;
  const uidOf = () => group.stage.api.list(claims).find(({ metadata }) => metadata.name.endsWith(member)).metadata.uid;
  const [uid, node] = [uidOf(), nodeOf(group, other)];
  const name = group.requests.submit({ rebuild: { member } });
  // The pod is gone in less time than `reaches` leaves between two looks.
  expect(await group.stage.clock.runUntil(() => group.podOf(member).metadata.deletionTimestamp, 60_000)).toBe(true);
  group.stage.api.remove(pods, group.podOf(other).metadata);
  group.kubelet.powerOff(node);
  await group.passes(20_000);
  expect(uidOf()).toBe(uid);
  group.kubelet.powerOn(node);
  await group.reaches(() => group.requests.named(name).status.phase === 'Succeeded');
});

test('a rebuild of a member that serves is refused while paused', async () => {
  const db = await ClusterScenario.converged();
  db.change({ paused: true });
  const status = await db.ends(db.requests.submit({ rebuild: { member: db.followers[0] } }));
  expect(status).toMatchObject({ phase: 'Failed', reason: 'TargetPaused' });
});

test("a newer operator's Operation can be cancelled, and then holds up nothing", async () => {
  const db = await ClusterScenario.converged();
  const name = db.requests.submit({ restart: {} });
  const status = { phase: 'Running', reason: 'Running', message: 'It has started.', work: { format: 2 } };
  db.stage.api.patchStatus(operations, db.requests.named(name).metadata, { status });
  const next = db.requests.submit({ switchover: {} });
  await db.passes(10_000);
  expect(db.statusOf(next).reason).toBe('Queued');
  db.requests.cancel(name);
  expect((await db.ends(next)).phase).toBe('Succeeded');
});

test('a failover that is cancelled while the Cluster stops comes to an end', async () => {
  const db = await ClusterScenario.converged({ failover: { mode: 'Manual' } });
  db.hasSuffered = true;
  db.engineOf(db.record.leader).freeze();
  await db.reaches(() => db.cluster.status.phase === 'Failed');
  const name = db.requests.submit({ failover: {} });
  db.stage.api.onWrite(({ kind, before, after }) => {
    if (kind !== operations || !after?.status?.work || before.status?.work) return;
    db.stage.clock.after(0, () => db.requests.cancel(name));
    db.stage.clock.after(10, () => db.change({ stopped: true }));
  });
  expect(await db.ends(name)).toMatchObject({ phase: 'Cancelled', message: 'It was cancelled.' });
});

test('an edit ends although the engine refuses a declared database', async () => {
  const db = await ClusterScenario.converged();
  for (const { driver } of db.containers) driver.provide = async () => 'database shop: it has another owner';
  db.change({ databases: [{ name: 'shop' }] });
  await db.reaches(() => faultOf(db.cluster, 'UpToDate')?.reason === 'ContentsRejected');
  const edit = db.requests.submit({ reconfigure: { parameters: { work_mem: '8MB' } } });
  expect((await db.ends(edit)).phase).toBe('Succeeded');
});

test('a first start that is only slow is no failure', async () => {
  const stage = new Stage(1, true);
  const slow = vi.spyOn(ModelDriver.prototype, 'initialize').mockImplementation(async function (signal) {
    slow.mockRestore();
    await sleep(stage.clock, 20_000);
    await this.initialize(signal);
  });
  onTestFinished(() => slow.mockRestore());
  const [db, phases] = [new ClusterScenario(stage, { postgres: { replicas: 3 } }), new Set()];
  await db.reaches(() => phases.add(db.cluster.status?.phase ?? 'Creating') && db.isConverged);
  expect([stage.clock.now() > 20_000, ...phases]).toEqual([true, 'Creating', 'Running']);
});
