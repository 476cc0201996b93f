// Simulated: the operator's planners run on stand-ins for which everything works.
import { expect, test } from 'vitest';
import { API_VERSION } from '../../src/api/schema.ts';
import { forecast } from '../../src/cli/forecast/forecast.ts';
import { patched } from '../../src/cli/forecast/merging.ts';
import { Rehearsal } from '../../src/cli/forecast/rehearsal.ts';
import { World } from '../../src/cli/forecast/world.ts';
import { renderReport } from '../../src/cli/status/render.ts';
import { reportOf } from '../../src/cli/status/report.ts';
import { judge } from '../../src/clusters/validation.ts';
import { fieldOf } from '../../src/control/secrets.ts';

const date = new Date('2026-01-01T00:00:00Z');
const runtime = { command: ['broker'], port: 1883, user: 9 };
const engine = {
  apiVersion: API_VERSION,
  kind: 'Engine',
  metadata: { name: 'mq' },
  spec: {
    defaultVersion: '1.0',
    versions: ['1.0', '1.1'].map((version) => ({ version, image: `mq:${version}` })),
    components: {
      core: { ...runtime, driver: 'emqx' },
      edge: { ...runtime, driver: 'emqx-replicant', dependsOn: 'core', parameters: { pool: { type: 'integer' } } },
    },
  },
};
const clusterWith = (components) => ({
  apiVersion: API_VERSION,
  kind: 'Cluster',
  metadata: { name: 'bus', namespace: 'ns' },
  spec: { engine: 'mq', components },
});
const operation = (verb) => ({
  apiVersion: API_VERSION,
  kind: 'Operation',
  metadata: { name: 'asked', namespace: 'ns' },
  spec: { target: { name: 'bus' }, ...verb },
});

function running(components, offered = {}) {
  const world = new World([patched(engine, { spec: { components: offered } })]);
  const rehearsal = new Rehearsal(world, () => ({ contact: 'absent' }), date);
  const { sources } = world;
  const settle = (object) => {
    world.put(object, date);
    expect(rehearsal.run()).toBe(true);
  };
  settle(clusterWith(components));
  const cluster = () => sources.clusters.all()[0];
  const foresee = (edit) => {
    const members = sources.memberSets.all().flatMap((set) => rehearsal.observe(set).members);
    const objects = Object.values(sources).flatMap((source) => source.all());
    const hear = ({ metadata }) => members.find(({ name }) => name === metadata.name);
    const result = forecast({ objects, hear, date }, [edit.kind ? edit : patched(cluster(), { spec: edit })]);
    const steps = result.steps.filter(({ members }) => members.length > 0);
    return {
      ...result,
      lines: steps.map(({ action, members }) => `${action} ${members.join(' ').replaceAll('bus-', '')}`),
    };
  };
  const entry = () => sources.services.get('ns/bus-mq').spec.selector['baton.dev/member-set'];
  return { world, sources, settle, cluster, foresee, entry };
}

const FULL_SURGE = { edge: { update: { maxSurge: '100%' } } };
const REPLACING = ['add edge-3 edge-4 edge-5', 'remove edge-0 edge-1 edge-2'];

test('a version moves through all cores but one, the stateless tier, and the last core', () => {
  const { lines, holds } = running(FULL_SURGE).foresee({ version: '1.1' });
  expect(lines.map((line) => line.replace(/core-\d/, 'core'))).toEqual([
    'restart core',
    'restart core',
    ...REPLACING,
    'restart core',
  ]);
  expect(holds).toEqual([]);
});

test.each([
  [{ restart: { components: ['edge'] } }, REPLACING],
  [{ restart: { components: ['core'] } }, ['restart core-2', 'restart core-1', 'restart core-0']],
  [{ restart: { members: ['bus-edge-1'] } }, ['add edge-3', 'remove edge-1']],
  [{ scale: { component: 'edge', replicas: 0 } }, ['remove edge-0 edge-1 edge-2']],
  [{ scale: { component: 'edge', replicas: 5 } }, ['add edge-3 edge-4']],
  [{ stop: {} }, ['stop core-0 core-1 core-2', 'stop edge-0 edge-1 edge-2']],
  [{ rebalance: {} }, []],
])('%j touches only what it names, and succeeds', (verb, expected) => {
  const { lines, holds, failures } = running(FULL_SURGE).foresee(operation(verb));
  expect(lines.toSorted()).toEqual(expected.toSorted((a, b) => a.localeCompare(b)));
  expect([...holds, ...failures]).toEqual([]);
});

test.each([
  [{ scale: { component: 'edge', replicas: 2 } }, 'runs no edge. List it in spec.components first'],
  [{ scale: { replicas: 0 } }, 'To run no members'],
  [{ switchover: {} }, 'bus-core declares no way to hand over'],
])('without the stateless tier, %j fails', (verb, message) => {
  expect(running({}).foresee(operation(verb)).failures[0].message).toContain(message);
});

test('a forecast says that a tier goes with its Services', () => {
  const { warnings } = running({ edge: {} }).foresee({ components: { edge: null } });
  expect(warnings).toEqual(['MemberSet bus-edge is deleted, and its Services with it.']);
});

test('cores that join by themselves are scaled in', () => {
  const { foresee } = running({}, { core: { driver: 'nats' }, edge: { driver: 'nats-leaf' } });
  const { lines, holds, notes } = foresee({ components: { core: { replicas: 2 } } });
  expect(notes.join()).toContain('objections are not forecast');
  expect({ lines, holds }).toEqual({ lines: ['remove core-2'], holds: [] });
});

test('an Operation that empties the entry of a stateless tier does not remove the tier', () => {
  const { settle, cluster, sources } = running({ edge: { parameters: { pool: 2 } } });
  settle(operation({ reconfigure: { component: 'edge', reset: ['pool'] } }));
  expect(sources.operations.all()[0].status.phase).toBe('Succeeded');
  expect(cluster().spec.components).toEqual({ edge: {} });
});

test('one address and one Secret serve, with or without the stateless tier', () => {
  const { settle, cluster, entry, sources } = running({});
  const change = (edge) => settle(patched(cluster(), { spec: { components: { edge } } }));
  expect(entry()).toBe('bus-core');
  change({});
  expect(entry()).toBe('bus-edge');
  expect(sources.memberSets.all().map(({ spec }) => spec.credentials.secretName)).toEqual(['bus-mq-app', 'bus-mq-app']);
  expect(fieldOf(sources.secrets.get('ns/bus-mq-app'), 'host')).toBe('bus-mq.ns.svc');
  change(null);
  expect(entry()).toBe('bus-core');
  expect(Object.keys(cluster().status.components)).toEqual(['core']);
  change({});
  expect(cluster().status).toMatchObject({ phase: 'Running', components: { edge: { availableReplicas: 3 } } });
});

test('a full surge of a large tier spreads the sessions, and keeps status small', () => {
  const { settle, cluster, sources, world } = running({ edge: { replicas: 20, update: { maxSurge: '100%' } } });
  const lists = [];
  const apply = world.apply.bind(world);
  world.apply = (effect, at) => {
    if (effect.object.metadata.name === 'bus-edge') lists.push(...(effect.object.status?.departures ?? []));
    return apply(effect, at);
  };
  settle(patched(cluster(), { spec: { restartedAt: 'now' } }));
  const { members } = sources.memberSets.get('ns/bus-edge').status.pool;
  expect(new Set(lists.flatMap(({ recipients }) => recipients))).toEqual(new Set(members));
  expect(Math.max(...lists.map(({ recipients }) => recipients.length))).toBe(16);
});

test('a single core draws a warning', () => {
  const { cluster, foresee } = running({ core: { replicas: 1 }, edge: {} });
  expect(cluster().status.conditions.at(-1)).toMatchObject({ type: 'VersionChangeIsOutage', status: 'True' });
  expect(foresee({ version: '1.1' }).warnings.join()).toContain('a change of version will be an outage');
  expect(foresee({ restartedAt: 'now' }).warnings.join()).not.toContain('a change of version');
});

test.each([
  [{ core: { replicas: 0 } }, 'core.replicas: write 1 to 15'],
  [{ core: { update: { maxSurge: 1 } } }, 'core.update.maxSurge: only a stateless component has it'],
  [{ edge: { update: { strategy: 'Serial' } } }, 'edge.update.strategy: this component is stateless'],
  [{ edge: { storage: { size: '1Gi' } } }, 'edge.storage: this component is stateless'],
])('%j is refused', (components, fault) => {
  expect(judge(clusterWith(components), [engine]).faults).toEqual([expect.stringContaining(fault)]);
});

test('status shows sessions and the progress of a drain, and never takes unknown for none', () => {
  const { sources, cluster } = running({ edge: {} });
  const edge = sources.memberSets.get('ns/bus-edge');
  const departing = (member) => ({ member, recipients: [], drainingSince: '2025-12-31T23:59:30Z' });
  const sets = [patched(edge, { status: { departures: ['bus-edge-0', 'bus-edge-1'].map(departing) } })];
  const reading = { observation: { clearance: { sessions: 200 } }, replication: { load: { sessions: 120 } } };
  const target = { kind: 'Cluster', name: 'bus', cluster: cluster(), sets };
  const report = reportOf(
    { target, pods: sources.pods.all(), operations: [], readings: new Map([['bus-edge-0', reading]]) },
    {},
  );
  const text = renderReport(report, { width: 100, isWide: false, now: date }).join('\n');
  expect(text).toMatch(/1\/3 ready[^]*SESSIONS[^]*bus-edge-0 .* draining .* 120 [^]*bus-edge-1 .* unknown /);
  expect(text).toContain('bus-edge-0: draining for 30s, 120 of 200 sessions left');
  expect(text).toContain('bus-edge-1: draining for 30s, sessions unknown');
});
