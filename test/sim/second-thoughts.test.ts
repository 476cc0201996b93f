// What was decided about a member of a tier, when the facts change afterwards.
import { describe, expect, test } from 'vitest';
import { disruptionBudgets } from '../../src/kube/kinds.ts';
import { CORE, EDGE, NAMESPACE } from './tiers/names.ts';
import { Scenario } from './tiers/scenario.ts';
import { UNSTARTABLE_BUFFERS } from './world/kubelet.ts';

const edge = (...numbers) => numbers.map((number) => `${EDGE}-${number}`);
const departing = (world, set = EDGE) => world.setNamed(set).status.departures?.map(({ member }) => member) ?? [];
const FULL_SURGE = { update: { maxSurge: '100%', drainDeadlineSeconds: 40 } };

test('drains are called off when the members that replace them fail', async () => {
  const world = await Scenario.converged('drain and undrain', FULL_SURGE);
  world.change(EDGE, { restartedAt: 'a' });
  await world.reaches(() => departing(world).length === 3);
  world.hasSuffered = true;
  world.harmedAt = world.stage.clock.now();
  for (const name of edge(3, 4, 5)) {
    world.kubelet.sandboxes.get(name).cannotStart = true;
    world.driverOf(name).crash('a bug');
  }
  await world.passes(90_000);
  expect(world.edgeMembers.filter((name) => world.serves(name))).toEqual(edge(0, 1, 2));
  expect([world.lostSessions, world.wait().reason]).toEqual([0, 'RolloutBlocked']);
});

test('a pause in mid-drain undoes the drain, and keeps the surge', async () => {
  const world = await Scenario.converged('drain and undrain', FULL_SURGE);
  world.lies.drainNeverEnds = true;
  world.change(EDGE, { restartedAt: 'a' });
  await world.reaches(() => world.isDraining(`${EDGE}-0`));
  world.change(EDGE, { paused: true });
  await world.passes(90_000);
  expect(world.edgeMembers.filter((name) => !world.isDraining(name))).toEqual(edge(0, 1, 2, 3, 4, 5));
});

test('a rollout that its parent holds up keeps its surge', async () => {
  const world = await Scenario.converged('emqx', FULL_SURGE);
  world.lies.drainNeverEnds = true;
  world.change(EDGE, { restartedAt: 'a' });
  await world.reaches(() => world.isDraining(`${EDGE}-0`));
  world.change(EDGE, { version: '2' });
  await world.passes(20_000);
  expect([world.wait().reason, departing(world)]).toEqual(['WaitingForParent', []]);
  expect(world.edgeMembers).toEqual(edge(0, 1, 2, 3, 4, 5));
});

test('a cancelled restart gives up its surge, and not the members that it was to replace', async () => {
  const world = await Scenario.converged('drain and undrain', FULL_SURGE);
  world.lies.drainNeverEnds = true;
  const name = world.requests.submit({ restart: {} });
  await world.reaches(() => world.isDraining(`${EDGE}-0`));
  world.requests.cancel(name);
  await world.reaches(() => !world.isDraining(`${EDGE}-0`));
  world.lies = {};
  await world.converges();
  expect(world.edgeMembers).toEqual(edge(0, 1, 2));
});

test('a set shrinks although its new revision fails', async () => {
  const world = await Scenario.converged('drain and undrain', { replicas: 6 });
  world.change(EDGE, { startupParameters: { buffers: UNSTARTABLE_BUFFERS } });
  await world.reaches(() => world.wait()?.reason === 'RolloutBlocked');
  world.change(EDGE, { replicas: 2 });
  await world.passes(120_000);
  expect(world.edgeMembers.filter((name) => world.serves(name))).toHaveLength(2);
});

describe.each(['nats', 'emqx'])('a veto of %s', (flavour) => {
  test('outlasts a moment of silence, and uses up none of the deadline', async () => {
    const update = flavour === 'emqx' ? { drainDeadlineSeconds: 30 } : {};
    const world = await Scenario.converged(flavour, { replicas: 0 }, { update });
    world.lies.objects = world.stage.clock.now();
    world.change(CORE, { restartedAt: 'a' });
    await world.reaches(() => world.wait(CORE)?.reason === 'Vetoed');
    const driver = world.driverOf(departing(world, CORE)[0]);
    world.hasSuffered = driver.isSilent = true;
    await world.passes(4000);
    driver.isSilent = false;
    await world.passes(45_000);
    expect([world.conduct.steps, world.wait(CORE).reason]).toEqual([[], 'Vetoed']);
    world.lies = {};
    await world.converges();
    expect(world.eventsOf('DrainTimedOut')).toEqual([]);
  });
});

test('no node drain takes a core while the last of a version is kept', async () => {
  const world = await Scenario.ofCluster({ edge: {} });
  const spare = () =>
    3 - world.stage.api.get(disruptionBudgets, { name: CORE, namespace: NAMESPACE }).spec.minAvailable;
  world.changeCluster({ version: '1.1' });
  await world.reaches(() => world.isDraining(`${EDGE}-0`));
  expect(spare()).toBe(0);
  await world.converges();
  expect(spare()).toBe(1);
});

test('clients are sent to the cores when the tier in front empties, even under a refused spec', async () => {
  const world = await Scenario.ofCluster({ edge: {} });
  world.changeCluster({ components: { misspelt: {} } });
  await world.passes(3000);
  world.change(EDGE, { replicas: 0 });
  await world.reaches(() => world.edgeMembers.length === 0);
  expect(world.entry).toBe(CORE);
});

test('the drain of a retired member goes on while the cores are down', async () => {
  const world = await Scenario.converged('nats');
  world.lies.drainNeverEnds = true;
  // With no floor, it is not recalled because the others happen to notice the outage first.
  world.change(EDGE, { retire: edge(1), update: { maxUnavailable: '100%' } });
  await world.reaches(() => departing(world).length === 1);
  world.change(CORE, { stopped: true });
  await world.passes(5000);
  expect(world.eventsOf('DrainCancelled')).toEqual([]);
});

test('status names a core that was drained in vain, while it waits to be replaced', async () => {
  const world = await Scenario.converged('cores that drain only', { replicas: 0 });
  world.lies.drainNeverEnds = true;
  world.change(CORE, { retire: [`${CORE}-1`] });
  await world.reaches(() => world.isDraining(`${CORE}-1`));
  world.change(CORE, { retire: [`${CORE}-0`] });
  await world.reaches(() => world.isDraining(`${CORE}-0`));
  expect(world.wait(CORE).message).toContain(`${CORE}-1 has been drained, and takes no clients`);
});
