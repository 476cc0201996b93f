import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { LABEL } from '../../src/api/names.ts';
import { claims } from '../../src/kube/kinds.ts';
import { api, kubectl } from '../../tools/testbed/api.ts';
import { Database } from '../../tools/testbed/database.ts';
import { waitFor } from '../../src/check/waiting.ts';
import { operatorWritesFromNow } from './audit-log.ts';
import { eventWith, expectNothingLost, notUpToDate, podUids } from './expectations.ts';

const database = new Database('life');
const claimUids = async () =>
  (await api().list(claims, { labelSelector: `${LABEL.cluster}=life` })).map(({ metadata }) => metadata.uid);

beforeAll(async () => {
  await kubectl(['label', '--overwrite', 'namespace', 'default', 'pod-security.kubernetes.io/enforce=restricted']);
  await database.create();
  await database.untilConverged();
});
afterAll(async () => {
  await kubectl(['label', 'namespace', 'default', 'pod-security.kubernetes.io/enforce-']);
  await database.removeWithData();
});

test('a Cluster with only an engine has three members on three nodes, with the documented Services', async () => {
  const pods = await database.pods();
  const leader = (await database.leader()).metadata.name;
  expect(new Set(pods.map(({ spec }) => spec.nodeName)).size).toBe(3);

  const endpoints = async (service) => {
    const path = '{.items[*].endpoints[?(@.conditions.ready==true)].targetRef.name}';
    const names = await kubectl([
      'get',
      'endpointslices',
      '-l',
      `kubernetes.io/service-name=${service}`,
      '-o',
      `jsonpath=${path}`,
    ]);
    return names.split(' ').toSorted();
  };
  const all = pods.map(({ metadata }) => metadata.name);
  await expect.poll(() => endpoints('life-postgres'), { timeout: 30_000 }).toEqual([leader]);
  await expect
    .poll(() => endpoints('life-postgres-read'), { timeout: 30_000 })
    .toEqual(all.filter((name) => name !== leader));
  await expect.poll(() => endpoints('life-postgres-members'), { timeout: 30_000 }).toEqual(all);
});

test("the Secret's URI logs in as an ordinary user, and nobody logs in as the superuser over the network", async () => {
  const uri = atob(await kubectl(['get', 'secret', 'life-postgres-app', '-o', 'jsonpath={.data.uri}']));
  const psql = (target) =>
    kubectl(['exec', '-i', 'life-postgres-0', '--', 'sh', '-c', 'psql -XAtw "$(cat)" -c "show is_superuser"'], target);
  expect(await psql(uri)).toBe('off');
  await expect(psql(uri.replace('//app:', '//postgres:'))).rejects.toThrow('rejects connection');
  await expect(psql(uri.replace(/:[^:]+@/, ':wrong@'))).rejects.toThrow('password authentication failed');
});

test('a converged Cluster causes no API write in 30 s of database writes, the Lease aside', async () => {
  const writer = await database.startWriter(1);
  const writes = operatorWritesFromNow();
  await sleep(30_000);
  await writer.stop();
  expect([...new Set(writes().map(({ resource }) => resource))]).toEqual(['leases']);
});

test.each([
  [{ version: '14' }, 'has no version "14". Write "15.20"'],
  [{ components: { postgress: { replicas: 1 } } }, 'no such component. Write postgres'],
  [{ components: { postgres: { parameters: { max_conections: 50 } } } }, 'Did you mean max_connections?'],
  [{ components: { postgres: { parameters: { max_connections: 'many' } } } }, 'Write a whole number'],
])('%j is refused in status, and the members stay as they are', async (spec, advice) => {
  const before = await podUids(database);
  await database.change(spec);
  expect(await notUpToDate(database, 'InvalidSpec')).toContain(advice);
  await waitFor('its Event', async () => (await eventWith(database, 'InvalidSpec')).message.includes(advice));

  await database.change({ version: null, components: null });
  await database.untilConverged();
  expect(await podUids(database)).toEqual(before);
});

test.each([
  ['a'.repeat(41), { engine: 'postgres' }, 'at most 40 characters'],
  ['1st', { engine: 'postgres' }, 'start it with a letter'],
  ['life', { engine: 'valkey' }, 'engine cannot change'],
  ['typed', { engine: 'postgres', version: 15.2 }, 'spec.version in body must be of type string'],
  ['typed', { engine: 'postgres', components: { postgres: { replicas: 'three' } } }, 'must be of type integer'],
  ['typed', { engine: 'postgres', components: { 'a-b': {} } }, "with no '-'"],
  ['typed', { engine: 'postgres', components: { postgres: { storage: { size: '10GB' } } } }, 'such as 10Gi'],
  ['typed', { engine: 'postgres', replicas: 3 }, 'unknown field "spec.replicas"'],
])('%s with %j is refused at apply', async (name, spec, advice) => {
  const manifest = { apiVersion: 'baton.dev/v1alpha1', kind: 'Cluster', metadata: { name }, spec };
  await expect(kubectl(['apply', '-f', '-'], JSON.stringify(manifest))).rejects.toThrow(advice);
});

test('an unknown engine is refused in status, with those that exist', async () => {
  const unknown = new Database('unknown');
  const manifest = {
    apiVersion: 'baton.dev/v1alpha1',
    kind: 'Cluster',
    metadata: unknown.ref,
    spec: { engine: 'postgre' },
  };
  await kubectl(['apply', '-f', '-'], JSON.stringify(manifest));
  expect(await notUpToDate(unknown, 'InvalidSpec')).toMatch(/no Engine named "postgre".*create it with .*postgres/);
  await unknown.remove();
});

test("another's Service of the same name is reported and left alone", async () => {
  const clash = new Database('clash');
  await kubectl(['create', 'service', 'clusterip', 'clash-postgres-read', '--tcp=80']);
  const version = () =>
    kubectl(['get', 'service', 'clash-postgres-read', '-o', 'jsonpath={.metadata.resourceVersion}']);
  const before = await version();
  await clash.create({ replicas: 1 });
  expect(await notUpToDate(clash, 'Blocked')).toContain('Service clash-postgres-read already exists');
  expect(await version()).toBe(before);

  await kubectl(['delete', 'service', 'clash-postgres-read']);
  await clash.untilConverged();
  await clash.removeWithData();
});

test("an edit that would empty the leader's Service is undone", async () => {
  const selector = () => kubectl(['get', 'service', 'life-postgres', '-o', 'jsonpath={.spec.selector}']);
  const before = await selector();
  await kubectl(['patch', 'service', 'life-postgres', '--type=merge', '-p', '{"spec":{"selector":{"x":"y"}}}']);
  await expect.poll(selector, { timeout: 30_000 }).toBe(before);
});

test('a misspelt storage class is named in status, and repaired by the next spec', async () => {
  const typo = new Database('typo');
  await typo.create({ replicas: 1, storage: { storageClassName: 'locl' } });
  await typo.until('to name the class', ({ status }) => status.message?.includes('the storage class "locl"'));
  await typo.changeComponent({ storage: { storageClassName: 'local' } });
  expect((await typo.untilConverged()).status.components.postgres.readyReplicas).toBe(1);
  await typo.removeWithData();
});

test('deleting a Cluster keeps its claims and credentials, and creating it again brings the data back', async () => {
  await database.startWriter(1);
  const before = [await claimUids(), await database.credentials(), (await database.setStatus()).record.datasetId];
  await database.remove();
  expect([await claimUids(), await database.credentials()]).toEqual(before.slice(0, 2));

  await database.create();
  await database.untilConverged();
  expect([await claimUids(), await database.credentials(), (await database.setStatus()).record.datasetId]).toEqual(
    before,
  );
  await database.startWriter(2);
  await expectNothingLost(database);
});
