import { describe, expect, test } from 'vitest';
import { memberSets } from '../../src/api/member-set.ts';
import { LABEL } from '../../src/api/names.ts';
import { events, pods } from '../../src/kube/kinds.ts';
import { simulate } from './simulate.ts';
import { UNSTARTABLE_BUFFERS } from './world/kubelet.ts';
import { Stage } from './world/stage.ts';
import { CLUSTER, SET, World } from './world/world.ts';

async function converged(seed, postgres = {}) {
  const world = new World(new Stage(seed), { postgres: { replicas: 3, ...postgres } });
  expect(await world.stage.clock.runUntil(() => world.isConverged, 30_000)).toBe(true);
  return world;
}

test('a seed replays exactly', async () => {
  const first = await simulate(7, true);
  expect(first.timeline.length).toBeGreaterThan(50);
  expect(await simulate(7, true)).toEqual(first);
});

const stall = ({ stage }, { engine }) => {
  engine.disk.stalledUntil = stage.clock.now() + 5000;
  stage.clock.after(5000, engine.freeze());
};

describe.each(['Required', 'Preferred', 'Async'])('under %s, no failover happens', (durability) => {
  test.each([
    ['with 100 ms of latency', (world) => (world.stage.network.latencyMs = 100)],
    [
      "when the leader's disk stalls for 5 s",
      (world) => stall(world, world.kubelet.sandboxes.get(world.record.leader).container),
    ],
    ['when every disk stalls for 5 s', (world) => world.containers.forEach((container) => stall(world, container))],
    [
      'when the API server takes 5 s to answer',
      (world) => world.operators.forEach((operator) => (operator.faults = { request: () => ({ replyDelayMs: 5000 }) })),
    ],
  ])('%s', async (_, slowDown) => {
    for (let seed = 1; seed <= 5; seed++) {
      const world = await converged(seed, { durability });
      const { stage, record, durability: writes } = world;
      await stage.clock.run(stage.between(0, 1000));
      slowDown(world);
      await stage.clock.run(60_000);
      expect([world.record.epoch, stage.violation]).toEqual([record.epoch, undefined]);
      expect(writes.lastAcknowledgedAt).toBeGreaterThan(stage.clock.now() - 2000);
    }
  });
});

test('a failover still happens while the API server takes 5 s to answer', async () => {
  const world = await converged(1);
  const { leader } = world.record;
  for (const operator of world.operators) operator.faults = { request: () => ({ replyDelayMs: 5000 }) };
  await world.stage.clock.run(40_000);
  world.kubelet.powerOff(world.engineOf(leader).disk.node);
  expect(await world.stage.clock.runUntil(() => ![leader, undefined].includes(world.record.leader), 60_000)).toBe(true);
});

test('an engine that hangs just before its order is amended is still seen to hang', async () => {
  const world = await converged(1, { replicas: 1 });
  const [{ engine, member }] = world.containers;
  engine.freeze();
  world.change({}, { parameters: { work_mem: '8MB' } });
  await world.stage.clock.run(10_000);
  expect(member.feed.current.engine).toBe('hung');
});

test('a revision that fails stays on one member, even if that one was down before and others are lost after', async () => {
  const world = await converged(1);
  const { api, clock } = world.stage;
  const [first, second] = api.list(pods).filter(({ metadata }) => metadata.name !== world.record.leader);
  const heal = world.engineOf(first.metadata.name).freeze();
  await clock.run(15_000);
  world.change({}, { parameters: { shared_buffers: UNSTARTABLE_BUFFERS } });
  await clock.run(10_000);
  heal();
  api.remove(pods, { ...CLUSTER, name: second.metadata.name });
  await clock.run(20_000);

  const tried = api
    .list(pods)
    .filter(({ metadata }) => metadata.labels[LABEL.revision] === world.set.status.updateRevision);
  expect(tried.map(({ metadata }) => metadata.name)).toEqual([first.metadata.name]);
  expect(world.durability.lastAcknowledgedAt).toBeGreaterThan(clock.now() - 2000);
});

test('when too few members answer for a failover, status names every one that it lacks', async () => {
  const world = await converged(1, { replicas: 5 });
  const { leader, members } = world.record;
  const lost = [leader, ...members.filter((name) => name !== leader).slice(0, 2)];
  const nodes = lost.map((name) => world.engineOf(name).disk.node);
  for (const node of nodes) world.kubelet.powerOff(node);
  await world.stage.clock.run(15_000);
  const { reason, message } = world.cluster.status.conditions.find(({ type }) => type === 'Available');
  expect(reason).toBe('FailoverUnsafe');
  for (const name of lost) expect(message).toContain(`${name} does not answer`);
});

test('an engine that hangs while it starts is stopped and started again', async () => {
  const world = await converged(1, { replicas: 1 });
  const { clock } = world.stage;
  const [{ engine }] = world.containers;
  engine.crash('killed');
  await clock.runUntil(() => engine.mode === 'standby', 5000);
  engine.freeze();
  expect(await clock.runUntil(() => engine.mode === 'leader', 60_000)).toBe(true);
});

test('a member that dies as it joins does not keep the next one out of the rule', async () => {
  const world = await converged(1, { replicas: 1, durability: 'Required' });
  const { clock } = world.stage;
  world.change({}, { replicas: 3 });
  await clock.runUntil(() => world.record.members.length > 1, 30_000);
  expect(world.record.members).toHaveLength(2);
  world.engineOf(world.record.members[1]).freeze();
  world.engineOf(world.record.members[1]).inbound.closeAtLeader(false);
  await clock.run(20_000);
  expect(world.durability.lastAcknowledgedAt).toBeGreaterThan(clock.now() - 2000);
});

test('an operator that hears the failed leader but too few others lets the standby fail over', async () => {
  const world = await converged(1);
  const { clock, network } = world.stage;
  const { leader, members } = world.record;
  const { node } = world.activeOperator;
  const unheard = members
    .map((name) => world.engineOf(name))
    .find(({ name, disk }) => name !== leader && disk.node !== node);
  network.cut((from, to) => from === node && to === unheard.disk.node);
  network.cut((from, to) => to === node && from === unheard.disk.node);
  await clock.run(5000);
  const hasFailedOver = () => (
    world.engineOf(leader).crash('killed'),
    ![leader, undefined].includes(world.record.leader)
  );
  expect(await clock.runUntil(hasFailedOver, 20_000)).toBe(true);
});

test('a set of two says when it writes alone, whom it then depends on, and when it has recovered', async () => {
  const world = await converged(1, { replicas: 2 });
  const { clock, api } = world.stage;
  const { leader, members } = world.record;
  const killFor = (name, ms) => clock.runUntil(() => world.kubelet.sandboxes.get(name).container?.process.kill(), ms);
  const thaw = world.engineOf(members.find((name) => name !== leader)).freeze();
  await clock.run(12_000);
  expect(world.cluster.status.message).toContain(`${leader} writes alone`);

  await killFor(leader, 5000);
  expect(world.cluster.status.message).toContain(`bring back ${leader}, which wrote alone`);
  thaw();
  await clock.run(30_000);
  const reasons = api.list(events).map(({ reason }) => reason);
  expect(reasons).toEqual(expect.arrayContaining(['WritingAlone', 'FailoverUnsafe', 'Recovered']));
});

test('repeated failovers back off', async () => {
  const world = await converged(1);
  const { clock } = world.stage;
  const times = [];
  for (let round = 0; round < 6; round++) {
    await clock.runUntil(() => world.engineOf(world.record.leader)?.mode === 'leader', 60_000);
    const { epoch } = world.record;
    // It dies as often as it comes back.
    const kill = () => (world.engineOf(world.record.leader)?.crash('killed'), world.record.epoch > epoch);
    await clock.runUntil(kill, 120_000);
    times.push(clock.now());
  }
  const delays = times.slice(1).map((time, index) => Math.round((time - times[index]) / 1000));
  expect(delays[0]).toBeLessThan(5);
  expect(delays.slice(2)).toEqual([10, 20, 40]);
});

test.each([
  ['Required', 'stopped'],
  ['Async', 'stopped'],
  ['Required', 'Parallel'],
  ['Async', 'Parallel'],
])('under %s, taking all members down with %s raises no warning', async (durability, how) => {
  for (let seed = 1; seed <= 5; seed++) {
    const world = await converged(seed, { durability, update: { strategy: 'Parallel' } });
    const { stage, record } = world;
    world.change(how === 'stopped' ? { stopped: true } : { restartedAt: 'now' });
    await stage.clock.run(10_000);
    world.change({ stopped: undefined });
    await stage.clock.run(20_000);
    expect([world.isConverged, world.record.epoch, stage.violation]).toEqual([true, record.epoch + 1, undefined]);
    expect(
      stage.api
        .list(events)
        .filter(({ type }) => type === 'Warning')
        .map(({ message }) => message),
    ).toEqual([]);
  }
});

test('a member that copies its leader no longer reports that it once had to wait for it', async () => {
  const world = new World(new Stage(1), { postgres: { replicas: 3 } });
  const problems = { before: new Set(), copying: new Set() };
  for (let step = 0; step < 500; step++) {
    await world.stage.clock.run(10);
    for (const { activity, problem } of world.containers.flatMap(({ member }) => member?.feed.current ?? []))
      problems[activity === 'copying the data' ? 'copying' : 'before'].add(problem);
  }
  expect([problems.before.size > 1, [...problems.copying]]).toEqual([true, [undefined]]);
});

test('a size that was set on the MemberSet outlives it, unless the Cluster sets one, and then it has no effect', async () => {
  const world = await converged(1);
  const { api, clock } = world.stage;
  const scale = async (replicas) => {
    api.patch(memberSets, SET, { spec: { replicas } });
    await clock.run(15_000);
  };
  const { serial } = world.record;
  await scale(1);
  expect([world.set.spec.replicas, world.record.serial]).toEqual([3, serial]);
  expect(api.list(events).at(-1).message).toMatch('the Cluster sets spec.components.postgres.replicas');

  world.change({}, { replicas: undefined });
  await clock.run(1000);
  await scale(5);
  api.remove(memberSets, SET);
  await clock.run(40_000);
  expect(world.set.status.readyReplicas).toBe(5);
});
