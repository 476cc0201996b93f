// Simulated: each forecast is compared with what the real operator and agents then do over a model of an engine.
import { describe, expect, test } from 'vitest';
import { clusters } from '../../src/api/cluster.ts';
import { engines } from '../../src/api/engine.ts';
import { memberSets } from '../../src/api/member-set.ts';
import { operations } from '../../src/api/operation.ts';
import { forecast } from '../../src/cli/forecast/forecast.ts';
import { applied, patched } from '../../src/cli/forecast/merging.ts';
import { faultOf } from '../../src/control/conditions.ts';
import { claims, pods, services } from '../../src/kube/kinds.ts';
import { isPodReady } from '../../src/members/facts.ts';
import { Course, foreseen } from '../course.ts';
import { Scenario } from '../sim/group/scenario.ts';
import { Stage } from '../sim/world/stage.ts';
import { World } from '../sim/world/world.ts';

async function database(postgres = {}) {
  const world = new World(new Stage(1), { postgres: { replicas: 3, ...postgres } });
  expect(await world.until(() => world.isConverged, 300_000)).toBe(true);
  return world;
}

function presentOf(world, { isDeaf = false } = {}) {
  const { api, clock } = world.stage;
  const hear = (pod) => {
    const sandbox = world.kubelet.sandboxes.get(pod.metadata.name);
    const observation = sandbox?.container?.member?.feed.current;
    if (isDeaf) return { contact: 'absent' };
    return observation && isPodReady(pod) ? { contact: 'heard', observation } : { contact: 'silent' };
  };
  const objects = [engines, clusters, memberSets, pods, claims, services].flatMap((kind) => api.list(kind));
  return { objects, hear, date: clock.date() };
}

const edit = (spec) => (world) => patched(world.target, { spec });
const component = (postgres, spec) => edit({ ...spec, components: { postgres } });
const operation = (verb) => (world) => ({
  apiVersion: operations.apiVersion,
  kind: 'Operation',
  metadata: { name: 'asked', namespace: 'ns' },
  spec: { target: { kind: world.target.kind, name: world.target.metadata.name }, ...verb },
});
const restart = edit({ restartedAt: 'now' });
const cpu = (amount) => ({ resources: { requests: { cpu: amount } } });
const retireLeader = (world) => ({ retire: [world.set.status.leader] });

/** Forecasts the edit, makes it, and checks that pods and the lead moved as foreseen. */
async function expectToComeTrue(world, makeEdit) {
  const { api } = world.stage;
  const object = makeEdit(world);
  const result = forecast(presentOf(world), [object]);
  expect(forecast(presentOf(world, { isDeaf: true }), [object]).steps).toEqual(result.steps);

  const course = new Course(api.list(pods), world.set);
  api.onWrite(({ kind, before, after }) => [pods, memberSets].includes(kind) && course.saw(after ?? before, !after));
  const kind = [operations, clusters, memberSets].find((one) => one.kind === object.kind);
  if (kind === operations) api.create(kind, object);
  else api.execute({ verb: 'replace', kind, ...object.metadata, body: object });
  await world.until(() => false, 150_000);

  expect(course.inStepsOf(result.steps)).toEqual(foreseen(result.steps));
  expect(result.holds.length > 0).toBe(faultOf(world.target, 'UpToDate') !== undefined);
  expect(result.memberSets[0].leaderAfter).toBe(world.set.status.leader);
  return result;
}

const actionsOf = ({ steps }) =>
  steps.map(({ action, members }) => action + (members.length > 1 ? members.length : ''));
const ROLLING = ['restart', 'restart', 'handOver', 'restart'];

describe('where Baton elects', () => {
  test.each([
    ['nothing', {}, edit({}), []],
    ['a restart', {}, restart, ROLLING],
    ['a version', {}, edit({ version: '15.2' }), ROLLING],
    ['a restart of one', { replicas: 1 }, restart, ['restart']],
    ['a restart of two', { replicas: 2 }, restart, ['restart', 'handOver', 'restart']],
    [
      'waves',
      { replicas: 5, update: { strategy: 'BestEffortParallel' } },
      restart,
      ['restart2', 'restart2', 'handOver', 'restart'],
    ],
    ['all at once', { update: { strategy: 'Parallel' } }, restart, ['restart3']],
    ['a soak', { update: { minReadySeconds: 20 } }, restart, ROLLING],
    ['a reloadable parameter', {}, component({ parameters: { work_mem: '8MB' } }), ['reload3']],
    ['a first request', {}, component(cpu('200m')), ROLLING],
    ['metadata', {}, component({ podMetadata: { labels: { team: 'shop' } } }), ['relabel3']],
    ['a larger volume', {}, component({ storage: { size: '20Gi' } }), ['growVolume3']],
    ['more members', {}, component({ replicas: 5 }), ['add2']],
    ['fewer members', { replicas: 5 }, component({ replicas: 3 }, { retention: { whenScaled: 'Delete' } }), undefined],
    ['a leader that retires', {}, (world) => component(retireLeader(world))(world), undefined],
    ['a stop', {}, edit({ stopped: true }), ['stop3']],
    ['a restart Operation', {}, operation({ restart: {} }), ROLLING],
    ['a switchover', {}, operation({ switchover: {} }), ['handOver']],
    ['a new password', {}, operation({ rotateCredentials: {} }), ['changePassword3']],
  ])('%s', async (_, spec, makeEdit, actions) => {
    const result = await expectToComeTrue(await database(spec), makeEdit);
    expect(actionsOf(result)).toEqual(actions ?? expect.arrayContaining([expect.stringMatching(/^remove/)]));
    expect([result.holds, result.failures]).toEqual([[], []]);
  });

  test.each([
    ['restart', ROLLING],
    ['switchover', ['handOver']],
  ])('a %s while a rollout waits for its window', async (verb, actions) => {
    const world = await database();
    const start = new Date(world.stage.clock.date().getTime() + 36_000_000).toISOString().slice(11, 16);
    world.change({ maintenanceWindow: { start, durationMinutes: 1 }, restartedAt: 'a' });
    await world.until(() => false, 5000);
    expect(actionsOf(await expectToComeTrue(world, operation({ [verb]: {} })))).toEqual(actions);
  });

  test('a pause holds a restart, and lets a volume grow', async () => {
    const paused = component({ storage: { size: '20Gi' } }, { paused: true, restartedAt: 'now' });
    const result = await expectToComeTrue(await database(), paused);
    expect([actionsOf(result), result.holds]).toEqual([['growVolume3'], [expect.stringContaining('spec.paused')]]);
  });

  test.each([
    [1, [expect.stringContaining('does not serve during the restart')]],
    [3, []],
  ])('a restart of %d warns only of an outage', async (replicas, warnings) => {
    const world = await database({ replicas });
    expect(forecast(presentOf(world), [restart(world)]).warnings).toEqual(warnings);
  });

  test('an edit that costs backups warns of it', async () => {
    const world = await database();
    const backup = { repository: { s3: { bucket: 'b', secretName: 'keys' } }, retention: '14d' };
    world.stage.api.patch(clusters, world.target.metadata, { spec: { backup } });
    await world.until(() => false, 10_000);
    const warningsOf = (change) => forecast(presentOf(world), [edit({ backup: change })(world)]).warnings.join();
    expect(warningsOf({ retention: '3w' })).toBe('');
    expect(warningsOf({ retention: '1w' })).toContain('removed from the bucket at once');
    expect(warningsOf({ repository: { s3: { prefix: 'new' } } })).toContain('The repository changes');
    expect(warningsOf(null)).toContain('Backups stop');
  });

  test('a restart says what it is for', async () => {
    const world = await database();
    const { steps } = forecast(presentOf(world), [component({ parameters: { shared_buffers: '1GB' } })(world)]);
    expect(steps[0].detail).toBe('shared_buffers changed');
  });

  test('where the kubelet reports resources, they change in place, the leader last', async () => {
    const world = await database(cpu('100m'));
    const present = presentOf(world);
    const status = { containerStatuses: [{ name: 'engine', ...cpu('100m') }] };
    const objects = present.objects.map((object) => (object.kind === 'Pod' ? patched(object, { status }) : object));
    const result = forecast({ ...present, objects }, [component(cpu('200m'))(world)]);
    expect([actionsOf(result), result.holds]).toEqual([['resize', 'resize', 'resize'], []]);
    expect(result.steps[2]).toMatchObject({ members: [world.set.status.leader], detail: 'requests.cpu to 200m' });
  });

  test('an Operation that would fail says why, and nothing moves', async () => {
    const result = await expectToComeTrue(await database(), operation({ restart: { members: ['db-postgres-7'] } }));
    expect([result.steps, result.failures[0].message]).toEqual([[], expect.stringContaining('has no member')]);
  });
});

describe('where the engine elects', () => {
  test.each([
    ['a restart', {}, 'built in', restart, ROLLING],
    [
      'waves',
      { replicas: 5, update: { strategy: 'BestEffortParallel' } },
      'every action',
      restart,
      ['restart2', 'restart2', 'handOver', 'restart'],
    ],
    ['more members', {}, 'built in', edit({ replicas: 5 }), ['add2']],
    ['more members that vote at once', {}, 'no learners', edit({ replicas: 4 }), ['add']],
    ['fewer members', { replicas: 5 }, 'built in', edit({ replicas: 3 }), undefined],
    [
      'a leader that retires',
      {},
      'built in',
      (world) => edit(retireLeader(world))(world),
      ['add', 'handOver', 'remove'],
    ],
    ['no roles', {}, 'no roles', restart, ['restart', 'restart', 'restart']],
    ['a stop', {}, 'built in', edit({ stopped: true }), ['stop3']],
  ])('%s', async (_, spec, abilities, makeEdit, actions) => {
    const result = await expectToComeTrue(await Scenario.converged(spec, abilities), makeEdit);
    expect(actionsOf(result)).toEqual(actions ?? expect.arrayContaining(['remove']));
    expect(result.holds).toEqual([]);
  });

  test('a rebuild', async () => {
    const group = await Scenario.converged({}, 'built in');
    const result = await expectToComeTrue(group, operation({ rebuild: { member: group.followers[0] } }));
    expect(actionsOf(result)).toEqual(['rebuild', 'deleteClaims']);
  });

  test('with no way to hand over, the leader goes last and no successor is named', async () => {
    const group = await Scenario.converged({}, 'no handover');
    const { steps, memberSets: sets, notes } = forecast(presentOf(group), [restart(group)]);
    expect(steps.map(({ members }) => members).at(-1)).toEqual([group.leader]);
    expect([sets[0].leaderAfter, notes]).toEqual([undefined, [expect.stringContaining('An election decides')]]);
  });

  test('with a node lost, no member can be spared', async () => {
    const group = await Scenario.converged();
    await group.loses(group.followers[0]);
    await group.passes(60_000);
    const { steps, holds } = forecast(presentOf(group), [restart(group)]);
    const course = new Course(group.stage.api.list(pods), group.set);
    group.stage.api.onWrite(({ kind, before, after }) => kind === pods && course.saw(after ?? before, !after));
    group.change({ restartedAt: 'now' });
    await group.passes(120_000);
    expect(course.inStepsOf(steps)).toEqual(foreseen(steps));
    expect(holds).toEqual([group.fault('UpToDate').message]);
  });
});

test('as with kubectl apply, a field goes only if it was applied before, or is null', () => {
  const last = { spec: { paused: true, components: { a: { replicas: 3 } } } };
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(last) };
  const spec = { paused: true, stopped: true, version: '1', components: { a: { replicas: 5, retire: ['a-0'] } } };
  const manifest = { spec: { version: null, components: { a: {} } } };
  expect(applied({ metadata: { annotations }, spec }, manifest).spec).toEqual({
    stopped: true,
    components: { a: { retire: ['a-0'] } },
  });
});
