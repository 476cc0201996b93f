import { describe, expect, test } from 'vitest';
import { memberSets } from '../../src/api/member-set.ts';
import { LABEL } from '../../src/api/names.ts';
import { faultOf } from '../../src/control/conditions.ts';
import { removePod } from './faults/pods.ts';
import { Scenario } from './tiers/scenario.ts';
import { CORE, EDGE, NAMESPACE } from './tiers/names.ts';
import { UNSTARTABLE_BUFFERS } from './world/kubelet.ts';

const edge = (...numbers) => numbers.map((number) => `${EDGE}-${number}`);
const short = ({ conduct }) => conduct.steps.join(' ').replaceAll('mq-', '');
const versionsOf = (world, set) => world.podsOf(set).map(({ metadata }) => metadata.labels[LABEL.version]);
const BROKEN = { startupParameters: { buffers: UNSTARTABLE_BUFFERS } };

describe('a stateless rollout', () => {
  test.each([
    [{}, '+edge-3 -edge-0 +edge-4 -edge-1 +edge-5 -edge-2'],
    [{ maxSurge: 0, maxUnavailable: '50%' }, '-edge-0 +edge-3 -edge-1 +edge-4 -edge-2 +edge-5'],
  ])('keeps to the budgets %j', async (update, steps) => {
    const world = await Scenario.converged('drain and undrain', { update });
    world.change(EDGE, { restartedAt: 'a' });
    await world.converges();
    expect(short(world)).toBe(steps);
    expect(world.lostSessions).toBe(0);
  });

  test.each(['drain and undrain', 'drain only'])('with a full surge moves each client once: %s', async (flavour) => {
    const world = await Scenario.converged(flavour, { update: { maxSurge: '100%' } });
    world.change(EDGE, { restartedAt: 'a' });
    await world.converges();
    expect(new Set(world.broker.clients.map(({ moves }) => moves))).toEqual(new Set([1]));
  });

  test('with a full surge waits for a replacement that stumbles as it starts', async () => {
    const world = await Scenario.converged('drain only', { update: { maxSurge: '100%' } });
    const [stumbler] = edge(5);
    world.change(EDGE, { restartedAt: 'a' });
    for (let crashes = 0; crashes < 5; crashes++) {
      // At once, since a member that has become ready no longer stumbles: it fails.
      expect(await world.stage.clock.runUntil(() => world.broker.servers.has(stumbler), 30_000)).toBe(true);
      world.driverOf(stumbler).crash('it stumbles');
    }
    await world.converges();
    expect(new Set(world.broker.clients.map(({ moves }) => moves))).toEqual(new Set([1]));
  });

  test('takes the oldest revision first, and keeps a short history', async () => {
    const world = await Scenario.converged('drain and undrain', { update: { revisionHistoryLimit: 1 } });
    world.change(EDGE, { restartedAt: 'a' });
    await world.reaches(() => world.isDraining(`${EDGE}-0`) || !world.podOf(`${EDGE}-0`));
    world.change(EDGE, { restartedAt: 'b' });
    await world.converges();
    expect(short(world)).toMatch(/-edge-0.*-edge-1.*-edge-2.*-edge-3/);
    expect(world.setNamed(EDGE).status.revisions.map(({ inputs }) => inputs.restartedAt)).toEqual(['a', 'b']);
  });

  test('does not count on a member that was overtaken before minReadySeconds had passed', async () => {
    const world = await Scenario.converged('drain and undrain', { replicas: 1 });
    world.change(EDGE, { restartedAt: 'a', update: { minReadySeconds: 60 } });
    await world.passes(10_000);
    world.change(EDGE, { restartedAt: 'b' });
    await world.passes(20_000);
    expect(world.edgeMembers).toEqual(edge(0, 2));
  });

  test('to a revision that fails takes nobody down, replaces a lost pod, and can be repaired', async () => {
    const world = await Scenario.converged('drain and undrain');
    world.change(EDGE, BROKEN);
    await world.reaches(() => world.wait()?.reason === 'RolloutBlocked');
    removePod(world, `${EDGE}-0`);
    await world.passes(30_000);
    expect(world.edgeMembers.filter((name) => world.serves(name))).toEqual(edge(1, 2, 4));
    world.change(EDGE, { startupParameters: undefined });
    await world.converges();
    expect(world.edgeMembers).toEqual(edge(1, 2, 4));
    expect(world.lostSessions).toBe(0);
  });
});

describe('a drain', () => {
  async function draining(flavour, update = {}) {
    const world = await Scenario.converged(flavour, { update });
    world.lies.drainNeverEnds = true;
    world.change(EDGE, { restartedAt: 'a' });
    await world.reaches(() => world.isDraining(`${EDGE}-0`));
    return world;
  }

  test('is undone with the change', async () => {
    const world = await draining('drain and undrain');
    world.change(EDGE, { restartedAt: undefined });
    await world.reaches(() => world.serves(`${EDGE}-0`));
    world.lies = {};
    await world.converges();
    expect(world.edgeMembers).toEqual(edge(0, 1, 2));
    expect(world.lostSessions).toBe(0);
  });

  test('that cannot be undone is finished, and its member replaced', async () => {
    const world = await draining('drain only');
    world.change(EDGE, { restartedAt: undefined });
    await world.passes(2000);
    world.lies = {};
    await world.converges();
    expect(world.edgeMembers).toEqual(edge(1, 2, 4));
    expect(world.lostSessions).toBe(0);
  });

  test('that fails to be undone says why', async () => {
    const world = await draining('drain and undrain');
    world.lies.undrainFails = true;
    world.change(EDGE, { restartedAt: undefined });
    await world.passes(5000);
    expect(world.wait().message).toBe(`${EDGE}-0 is to stay, but its drain is not undone yet: undrain exited with 1.`);
  });

  test('of a member with a volume, which cannot be undone, ends in a new pod in spite of a pause', async () => {
    const world = await Scenario.converged('cores that drain only', { replicas: 0 });
    world.lies.drainNeverEnds = true;
    world.change(CORE, { restartedAt: 'a' });
    await world.reaches(() => [...world.broker.servers.values()].some(({ isDraining }) => isDraining));
    world.change(CORE, { paused: true });
    await world.passes(2000);
    world.lies = {};
    await world.passes(20_000);
    expect(short(world)).toMatch(/^-core-\d \+core-\d$/);
  });

  test('keeps its deadline through a restart of the operator', async () => {
    const world = await draining('drain and undrain', { drainDeadlineSeconds: 30 });
    await world.passes(10_000);
    for (const { process } of world.operators) process.kill();
    await world.passes(13_000);
    expect(world.isDraining(`${EDGE}-0`)).toBe(true);
    await world.reaches(() => !world.podOf(`${EDGE}-0`), 5000);
    expect(world.eventsOf('DrainTimedOut')).toEqual([expect.stringContaining(`${EDGE}-0 was not seen to be drained`)]);
  });

  test('of a member whose API is silent lasts until the deadline, and says why', async () => {
    const world = await Scenario.converged('drain and undrain', { update: { drainDeadlineSeconds: 30 } });
    world.driverOf(`${EDGE}-0`).isSilent = true;
    world.change(EDGE, { replicas: 2 });
    await world.passes(25_000);
    expect(world.wait().message).toBe(
      `${EDGE}-0 may still hold sessions, so it stays for up to 30 s: its API does not answer.`,
    );
    await world.converges();
    expect(world.eventsOf('DrainTimedOut')).toHaveLength(1);
  });

  test('saves the sessions of a pod that somebody else deletes', async () => {
    const world = await Scenario.converged('drain and undrain');
    removePod(world, `${EDGE}-1`);
    await world.converges();
    expect(world.lostSessions).toBe(0);
  });

  test('that is called off and asked for again goes on, although the pod is not Ready in between', async () => {
    const world = await Scenario.converged('emqx', { replicas: 0 }, { replicas: 1 });
    world.lies.drainNeverEnds = true;
    world.change(CORE, { restartedAt: 'a' });
    await world.reaches(() => world.isDraining(`${CORE}-0`));
    world.change(CORE, { paused: true });
    world.stage.clock.after(5, () => world.change(CORE, { paused: false }));
    await world.passes(10_000);
    expect(world.eventsOf('DrainCancelled').length).toBeLessThan(2);
  });

  test('of a core that is scaled away is not called off for a rollout', async () => {
    const world = await Scenario.converged('emqx', { replicas: 0 });
    world.lies.drainNeverEnds = true;
    world.change(CORE, { replicas: 2 });
    await world.reaches(() => world.isDraining(`${CORE}-2`));
    world.change(CORE, { restartedAt: 'a' });
    await world.passes(2000);
    world.lies = {};
    await world.converges();
    expect(world.eventsOf('DrainCancelled')).toEqual([]);
  });

  test('does not begin while the engine objects', async () => {
    const world = await Scenario.converged('emqx', { replicas: 0 }, { update: { drainDeadlineSeconds: 10 } });
    world.lies.objects = world.stage.clock.now();
    world.change(CORE, { restartedAt: 'a' });
    await world.passes(30_000);
    expect(world.wait(CORE)).toMatchObject({ reason: 'Vetoed', message: expect.stringContaining('catching up') });
    expect(world.serves(`${CORE}-2`)).toBe(true);
    world.lies = {};
    await world.converges();
    expect(world.lostSessions).toBe(0);
  });
});

describe('a core that is scaled away', () => {
  const LAST = `${CORE}-3`;
  const fourCores = () => Scenario.converged('emqx', { replicas: 0 }, { replicas: 4 });

  /** Scales it away while its engine objects, which has to keep it in the group. */
  async function expectItIsAsked(world) {
    world.lies.objects = world.stage.clock.now();
    world.change(CORE, { replicas: 3 });
    await world.passes(30_000);
    expect(world.consensus.voters).toContain(LAST);
    expect(world.wait(CORE).message).toContain(`The engine keeps ${LAST} from going`);
    world.lies = {};
    await world.converges();
    expect(world.consensus.voters).not.toContain(LAST);
  }

  test.each([
    ['is stopping', (world) => world.podOf(LAST)?.metadata.deletionTimestamp],
    ['is starting', (world) => world.conduct.steps.includes(`+${LAST}`)],
  ])('while it %s for a restart comes back to be asked', async (_, isThere) => {
    const world = await fourCores();
    world.change(CORE, { restartedAt: 'a' });
    expect(await world.stage.clock.runUntil(() => isThere(world), 120_000)).toBe(true);
    await expectItIsAsked(world);
  });

  test('once it is cleared for a restart is asked again', async () => {
    const world = await fourCores();
    const { feed } = world.kubelet.sandboxes.get(LAST).container.member;
    // While its eviction hangs, the stored departure stays that of a restart.
    for (const operator of world.operators)
      operator.faults = { request: ({ verb }) => (verb === 'evict' ? { requestDelayMs: Infinity } : undefined) };
    const server = Object.assign(world.broker.servers.get(LAST), { shards: 3 });
    world.change(CORE, { restartedAt: 'a' });
    await world.reaches(() => feed.current.clearance?.drain === 'drained');
    await world.passes(100);
    world.change(CORE, { replicas: 3 });
    await world.reaches(() => !world.consensus.voters.includes(LAST));
    expect(server.shards).toBe(0);
  });

  test('and fails to come back goes unasked', async () => {
    const world = await fourCores();
    world.change(CORE, BROKEN);
    await world.reaches(() => world.conduct.steps.includes(`+${LAST}`));
    world.change(CORE, { replicas: 3 });
    await world.reaches(() => !world.consensus.voters.includes(LAST), 30_000);
  });
});

test('a rebalance that is cancelled ends', async () => {
  const world = await Scenario.converged('emqx', { replicas: 2 }, { replicas: 1 });
  const name = world.requests.submit({ rebalance: {} });
  world.stage.clock.after(100, () => world.requests.cancel(name));
  await world.reaches(() => world.requests.named(name).status?.phase === 'Cancelled', 3000);
  expect(world.rebalances).toBe(0);
});

test('a stateless member refuses the order of an operator that knows only an earlier spec', async () => {
  const world = await Scenario.converged('emqx', { replicas: 1 }, { replicas: 1 });
  const { member } = world.kubelet.sandboxes.get(`${EDGE}-0`).container;
  const { assignment } = world.kubelet.sandboxes.get(`${EDGE}-0`).disk.state;
  world.change(EDGE, { parameters: { rate: '2' } });
  await world.converges();
  member.receive({ type: 'assign', assignment });
  expect(member.feed.current.orderId).not.toBe(assignment.id);
});

describe('the version interlock', () => {
  test.each(['emqx', 'nats'])('moves all cores but one, the stateless tier, and the last core: %s', async (flavour) => {
    const world = await Scenario.converged(flavour, { replicas: 2, update: { maxSurge: '100%' } });
    world.changeAll({ version: '2' });
    await world.converges();
    expect(short(world).replaceAll(/-\d/g, '')).toBe('-core +core -core +core +edge +edge -edge -edge -core +core');
    expect(world.lostSessions).toBe(0);
  });

  test('brings a lost keeper back on its version', async () => {
    const world = await Scenario.converged('emqx', { replicas: 1 }, { replicas: 2 });
    world.change(CORE, { version: '2' });
    await world.reaches(() => world.wait(CORE)?.reason === 'WaitingForDependents');
    removePod(world, world.setNamed(CORE).status.keepers[0].member);
    await world.passes(20_000);
    expect(versionsOf(world, CORE).toSorted()).toEqual(['1', '2']);
    expect(world.serves(`${EDGE}-0`)).toBe(true);
  });

  test.each([
    ['crashes', (world, keeper) => world.driverOf(keeper).crash('killed')],
    ['loses its pod', removePod],
  ])('keeps a retired keeper that %s', async (_, harm) => {
    const world = await Scenario.converged('nats', { replicas: 1 });
    world.change(CORE, { version: '2' });
    await world.reaches(() => world.wait(CORE)?.reason === 'WaitingForDependents');
    const [{ member }] = world.setNamed(CORE).status.keepers;
    world.change(CORE, { retire: [member] });
    await world.passes(8000);
    harm(world, member);
    await world.passes(12_000);
    expect(world.broker.servers.get(member)?.version).toBe('1');
  });

  test('goes on holding the stateless tier while a core that is still to move is not Ready for a moment', async () => {
    const world = await Scenario.converged('emqx', { replicas: 1 });
    world.changeAll({ version: '2' });
    await world.reaches(() => versionsOf(world, CORE).includes('2'));
    await world.reaches(() => world.setNamed(CORE).status.departures);
    const [{ member }] = world.setNamed(CORE).status.departures;
    world.lies.drainNeverEnds = true;
    for (const client of world.broker.clients) client.server = world.broker.servers.get(member);
    await world.reaches(() => world.isDraining(member));
    world.change(CORE, { paused: true });
    await world.passes(5000);
    expect(versionsOf(world, EDGE)).toEqual(['1']);
  });

  test('holds with two cores when versions overtake each other', async () => {
    const world = await Scenario.converged('emqx', { replicas: 2 }, { replicas: 2 });
    world.changeAll({ version: '2' });
    await world.reaches(() => world.isDraining(`${EDGE}-0`));
    world.changeAll({ version: '3' });
    await world.converges();
    expect(world.lostSessions).toBe(0);
  });

  test('cannot hold with one core, and status warns of that', async () => {
    const world = await Scenario.ofCluster({ core: { replicas: 1 }, edge: { replicas: 1 } });
    const warning = () => world.cluster.status.conditions.find(({ type }) => type === 'VersionChangeIsOutage');
    expect(warning()).toMatchObject({ status: 'True', message: expect.stringContaining('will be an outage') });
    world.changeCluster({ components: { core: { replicas: 2 } } });
    await world.converges();
    expect(warning()).toBeUndefined();
  });
});

describe('a Cluster with tiers', () => {
  test('sends no early client to the cores, and is available only once its tier is', async () => {
    const world = Scenario.ofNewCluster({ edge: {} });
    const seen = new Set();
    await world.stage.clock.runUntil(() => {
      const { status } = world.cluster;
      const isAvailable = status?.conditions?.some((one) => one.type === 'Available' && one.status === 'True');
      if (world.entry) seen.add(world.entry);
      if (isAvailable && !status.components.edge?.availableReplicas) seen.add('nobody');
      return status?.phase === 'Running';
    }, 120_000);
    expect([world.cluster.status.phase, ...seen]).toEqual(['Running', EDGE]);
  });

  test('falls back to the cores if its tier cannot start', async () => {
    const world = Scenario.ofNewCluster({ edge: { resources: { requests: { cpu: 1000 } } } });
    await world.reaches(() => world.entry === CORE, 600_000);
  });

  test('sends clients to the stateless tier for as long as it has one, and drains it when it is removed', async () => {
    const world = await Scenario.ofCluster({ core: { replicas: 2 } });
    expect(world.entry).toBe(CORE);
    world.changeCluster({ components: { edge: { replicas: 2 } } });
    await world.converges();
    expect(world.entry).toBe(EDGE);
    for (const client of world.broker.clients) world.broker.redirect(client);
    world.changeCluster({ components: { edge: null } });
    await world.reaches(() => !world.setNamed(EDGE));
    expect(world.entry).toBe(CORE);
    expect(world.lostSessions).toBe(0);
  });

  test('leaves the size to an autoscaler, even through an upgrade, and drains what that scales away', async () => {
    const world = await Scenario.ofCluster({ core: { replicas: 2 }, edge: {} });
    const scale = (replicas) =>
      world.stage.api.patch(memberSets, { name: EDGE, namespace: NAMESPACE }, { spec: { replicas } });
    scale(1);
    await world.converges();
    expect(world.edgeMembers).toEqual(edge(2));
    world.changeCluster({ version: '1.1' });
    await world.passes(3000);
    scale(2);
    await world.converges();
    expect(versionsOf(world, EDGE)).toEqual(['1.1', '1.1']);
    expect(world.eventsOf('ScaleUndone')).toEqual([]);
    expect(world.lostSessions).toBe(0);
  });

  test.each([
    ['edge', '+edge-1 -edge-0'],
    ['core', expect.stringMatching(/^-(core-\d) \+\1 -(?!\1)(core-\d) \+\2$/)],
  ])('restarts the %s tier alone', async (component, steps) => {
    const world = await Scenario.ofCluster({ core: { replicas: 2 }, edge: { replicas: 1 } }, `mq-${component}`);
    const name = world.requests.submit({ target: { name: 'mq' }, restart: { components: [component] } });
    await world.reaches(() => world.requests.named(name).status?.phase === 'Succeeded');
    expect(short(world)).toEqual(steps);
    expect(world.lostSessions).toBe(0);
  });
});

test('a single core sends its sessions to the stateless tier', async () => {
  const world = await Scenario.converged('emqx', { replicas: 0 }, { replicas: 1 });
  world.change(EDGE, { replicas: 2 });
  await world.converges();
  world.change(CORE, { restartedAt: 'a' });
  await world.reaches(() => world.isDraining(`${CORE}-0`));
  expect(world.setNamed(CORE).status.departures[0].recipients).toEqual([`${EDGE}-0`, `${EDGE}-1`]);
  await world.converges();
  expect(world.eventsOf('DrainTimedOut')).toEqual([]);
});

test('an Operation says that a drain ran out of time, and the next does not', async () => {
  const world = await Scenario.converged('drain and undrain', { update: { drainDeadlineSeconds: 15 } });
  const resultOf = async (verb) => {
    const name = world.requests.submit(verb);
    await world.reaches(() => world.requests.named(name).status?.phase === 'Succeeded');
    return world.requests.named(name).status.message;
  };
  world.lies.drainNeverEnds = true;
  expect(await resultOf({ scale: { replicas: 2 } })).toContain(`Sessions may be lost: ${EDGE}-0 went`);
  await world.passes(2000);
  expect(await resultOf({ scale: { replicas: 3 } })).toBe('The members run the spec.');
});

test('a surge that fails does not make a set Degraded', async () => {
  const world = await Scenario.converged('drain and undrain');
  world.change(EDGE, { startupParameters: { buffers: UNSTARTABLE_BUFFERS } });
  await world.reaches(() => world.wait()?.reason === 'RolloutBlocked');
  await world.passes(20_000);
  expect(faultOf(world.setNamed(EDGE), 'Degraded')).toBeUndefined();
});
