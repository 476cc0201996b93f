import { expect, test } from 'vitest';
import { renderMemberSet } from '../src/clusters/member-set.ts';
import { judge } from '../src/clusters/validation.ts';
import { etcdEngine } from '../src/engines/etcd/definition.ts';
import { postgresEngine } from '../src/engines/postgres/definition.ts';
import { valkeyEngine } from '../src/engines/valkey/definition.ts';
import { revisionOf } from '../src/members/revision.ts';

const clusterOf = (spec, status?) => ({
  metadata: { name: 'orders', namespace: 'shop', uid: 'u', generation: 1 },
  spec: { engine: 'postgres', ...spec },
  status,
});
const withComponent = (postgres) => clusterOf({ components: { postgres } });
const engineWith = (spec) => ({ ...postgresEngine, spec: { ...postgresEngine.spec, ...spec } });
const faultsOf = (cluster, engine = postgresEngine) => judge(cluster, [engine]).faults?.join(' ');

function render(cluster, engine = postgresEngine, current?) {
  const { image, components } = judge(cluster, [engine]).pinned;
  const catalogue = engine.spec.components.postgres.parameters;
  return renderMemberSet(
    { cluster, name: 'postgres', image, runtime: components.postgres, catalogue, dependents: [] },
    current,
  );
}

test('a pinned Cluster keeps its revision under every version of Baton', () => {
  const runtime = { driver: 'postgres', command: ['postgres'], port: 5432, user: 999 };
  const pinned = { requested: '', version: '15.1', image: 'postgres:15.1', components: { postgres: runtime } };
  const postgres = { resources: { limits: { memory: '1Gi' } }, parameters: { max_connections: 50 } };
  // If this fails, upgrading the operator would restart every member of every Cluster.
  expect(revisionOf(render(clusterOf({ components: { postgres } }, { pinned })).spec)).toMatchInlineSnapshot(
    `"64c2202d9f"`,
  );
});

test.each([
  [{ replicas: 5, storage: { size: '1Ti' }, durability: 'Async', parameters: { work_mem: '1MB' } }, false],
  [{ parameters: { shared_buffers: '1GB' } }, true],
  [{ resources: { requests: { cpu: 1 } } }, true],
  [{ scheduling: { priorityClassName: 'high' } }, true],
])('%j restarts the members: %s', (component, restarts) => {
  expect(revisionOf(render(withComponent(component)).spec) !== revisionOf(render(clusterOf({})).spec)).toBe(restarts);
});

test('editing the Engine changes nothing for a Cluster that is pinned', () => {
  const cluster = withComponent({ parameters: { work_mem: '1MB' } });
  const before = render(cluster);
  const postgres = {
    ...postgresEngine.spec.components.postgres,
    user: 26,
    parameters: { work_mem: { type: 'string', restart: true } },
  };
  const edited = engineWith({ versions: [{ version: '15.99', image: 'other' }], components: { postgres } });
  const status = { pinned: judge(cluster, [postgresEngine]).pinned };
  expect(render({ ...cluster, status }, edited, before).spec).toEqual(before.spec);
});

const versions = ['15.2', '15.10', '15.9', '16.1'].map((version) => ({ version, image: `pg:${version}` }));

test.each([
  ['15', undefined, '15.10'],
  ['15.2', undefined, '15.2'],
  ['15.1', undefined, 'has no version "15.1". Write "15.2", "15.9", "15.10" or "16.1"'],
  ['15.9', '15.9', '15.9'],
  ['15.2', '15.9', 'is a downgrade'],
  ['16', '15.9', 'cannot be reached from 15.9'],
])('version %s, after members have run %s, gives %s', (version, highestVersionRun, outcome) => {
  const pinned = { requested: '15.10', version: '15.10', image: 'pg:15.10' };
  const verdict = judge(clusterOf({ version }, { highestVersionRun, pinned }), [engineWith({ versions })]);
  expect(verdict.pinned?.version ?? verdict.faults[0]).toContain(outcome);
});

test.each([
  [{ parameters: { fsync: false } }, 'left out on purpose'],
  [{ parameters: { constructor: 1 } }, 'has no such parameter'],
  [{ parameters: { max_connections: 1.5 } }, 'Write a whole number from 10 to 262143'],
  [{ parameters: { max_connections: [1] } }, 'Write a string, a number or a boolean'],
  [{ parameters: { shared_buffers: '1Gi' } }, 'Write a value such as "256MB"'],
  [{ parameters: { log_statement: 'some' } }, 'Write "none", "ddl", "mod" or "all"'],
  [{ parameters: { timezone: 'UTC\nfsync = off' } }, 'Write one line'],
  [{ resources: { requests: { cpu: '1500m' }, limits: { cpu: 1 } } }, 'requests.cpu: 1500m is above the limit'],
  [{ resources: { limits: { memory: '512m' } } }, 'Write at least 128Mi'],
  [{ storage: { size: 10 } }, 'storage.size: 10 is too small'],
  [{ retire: ['orders-1'] }, "Write a pod's name, such as orders-postgres-1"],
])('%j is refused with advice', (component, advice) => {
  expect(faultsOf(withComponent(component))).toContain(advice);
});

test.each([
  [valkeyEngine, { durability: 'Required' }, 'does not offer Required. Remove it, or write Async'],
  [etcdEngine, { failover: { mode: 'Manual' } }, "Baton does not elect this engine's leader"],
])('what an engine lacks is refused (%#)', (engine, component, advice) => {
  const { name } = engine.metadata;
  expect(faultsOf(clusterOf({ engine: name, components: { [name]: component } }), engine)).toContain(advice);
});

test('a bare off, which YAML reads as false, is a choice like any other', () => {
  const { parameters } = render(withComponent({ parameters: { wal_compression: false, jit: false } })).spec;
  expect(parameters).toEqual({ wal_compression: 'off', jit: 'false' });
});
