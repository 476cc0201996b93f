import { expect, test } from 'vitest';
import { memberSets } from '../../src/api/member-set.ts';
import { faultOf } from '../../src/control/conditions.ts';
import { pods } from '../../src/kube/kinds.ts';
import { ABILITIES, GROUP, GroupWorld, templateWith } from './group/world.ts';
import { UNSCHEDULABLE_CPU } from './world/kubelet.ts';
import { ClusterScenario } from './world/scenario.ts';
import { Stage } from './world/stage.ts';

const reasonOf = (object) => faultOf(object, 'UpToDate')?.reason;
const openingIn = ({ stage }, minutes) => ({
  start: new Date(stage.clock.date().getTime() + minutes * 60_000).toISOString().slice(11, 16),
  durationMinutes: 1,
});

test('a rollout waits for its window, a failover does not, and one that has begun outlasts it (simulated)', async () => {
  const world = await ClusterScenario.converged({ update: { minReadySeconds: 50 } });
  world.change({ maintenanceWindow: openingIn(world, 3), restartedAt: 'a' });
  await world.passes(10_000);
  expect([world.cluster.status.phase, reasonOf(world.cluster)]).toEqual(['Running', 'OutsideWindow']);
  const { leader } = world.record;
  world.engineOf(leader).crash('killed');
  await world.reaches(() => world.record.leader && world.record.leader !== leader, 1000);
  await world.passes(100_000);
  // The one that crashed may be down for long enough to be replaced, which waits for no window.
  expect(world.created.filter((name) => name !== leader)).toEqual([]);
  await world.reaches(() => world.isConverged, 300_000);
  expect(world.created.toSorted()).toEqual(world.wanted);
});

test.each([
  ['its window', (world) => ({ maintenanceWindow: openingIn(world, 600) })],
  ['a pause', () => ({ paused: true })],
])('a rollout that waits for %s is announced once, when it begins (simulated)', async (_, holding) => {
  const world = await ClusterScenario.converged();
  world.change({ ...holding(world), restartedAt: 'a' });
  await world.passes(10_000);
  world.change({}, { parameters: { work_mem: '8MB' } });
  await world.passes(10_000);
  expect(world.eventsOf('RolloutStarted')).toEqual([]);
  world.change({ maintenanceWindow: undefined, paused: undefined });
  await world.converges();
  expect(world.eventsOf('RolloutStarted')).toHaveLength(1);
});

test('a restart needs no window, and a switchover begins no rollout (simulated)', async () => {
  const world = await ClusterScenario.converged();
  world.change({ maintenanceWindow: openingIn(world, 600), restartedAt: 'a' });
  expect((await world.ends(world.requests.submit({ switchover: {} }))).phase).toBe('Succeeded');
  expect(world.created).toEqual([]);
  expect((await world.ends(world.requests.submit({ restart: {} }))).phase).toBe('Succeeded');
  expect(world.created.toSorted()).toEqual(world.wanted);
});

/** Sets of members that only have to run, under a limit of two. The models' checks are for one set, so none is asked. */
async function fleetOf(names) {
  const world = new GroupWorld(new Stage(1), ABILITIES['no roles']);
  const { api, clock } = world.stage;
  for (const operator of world.operators) Object.assign(operator, { maxRollouts: 2 }).process.kill();
  const refOf = (name) => ({ ...GROUP, name });
  for (const name of names)
    api.create(memberSets, {
      ...memberSets,
      metadata: refOf(name),
      spec: { ...world.spec, update: { minReadySeconds: 3 } },
    });
  await clock.run(20_000);
  const restarted = [];
  api.onWrite(
    ({ kind, before, after }) => kind === pods && !before && restarted.push(after.metadata.name.slice(0, -2)),
  );
  const edit = (name, spec) => api.patch(memberSets, refOf(name), { spec });
  return { world, restarted, edit, reason: (name) => reasonOf(api.get(memberSets, refOf(name))) };
}

test('no more sets roll at once than the limit, also across a change of operator (simulated)', async () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const { world, restarted, edit, reason } = await fleetOf(names);
  for (const name of names) edit(name, { restartedAt: 'now' });
  const underWay = () => names.filter((name) => restarted.filter((one) => one === name).length % 3 > 0).length;
  let most = 0;
  for (let step = 0; step < 240; step++) {
    await world.stage.clock.run(500);
    if (step === 6) expect(names.map(reason).filter((one) => one === 'WaitingForTurn')).toHaveLength(3);
    if (step === 8) world.activeOperator.process.kill();
    most = Math.max(most, underWay());
  }
  expect([most, restarted.length, names.map(reason)]).toEqual([2, 15, names.map(() => undefined)]);
});

test('rollouts that are stuck hold up no other (simulated)', async () => {
  const { world, edit, reason } = await fleetOf(['a', 'b', 'c']);
  for (const name of ['a', 'b']) edit(name, { template: templateWith({ requests: { cpu: UNSCHEDULABLE_CPU } }) });
  edit('c', { restartedAt: 'now' });
  await world.stage.clock.run(2000);
  expect(reason('c')).toBe('WaitingForTurn');
  await world.stage.clock.run(60_000);
  expect(['a', 'b', 'c'].map(reason)).toEqual(['RolloutBlocked', 'RolloutBlocked', undefined]);
});
