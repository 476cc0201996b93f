import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { kubectl, signalProcesses } from '../../tools/testbed/api.ts';
import { Database } from '../../tools/testbed/database.ts';
import { activeOperator, readyOperators } from '../../tools/testbed/operators.ts';
import { waitFor } from '../../src/check/waiting.ts';
import { operatorWritesFromNow, podsCreated } from './audit-log.ts';
import { expectNothingLost, podUids } from './expectations.ts';
import { ask, expectRefused, rolesOf } from './operating.ts';

const database = new Database('ops');

beforeAll(async () => {
  await database.create();
  await database.untilConverged();
});
afterEach(() => database.stopWriters());
afterAll(async () => {
  await database.removeWithData();
  await kubectl(['delete', 'bop,role,rolebinding', '--all']);
});

test('Operations queue in order, and a restart outlives the operator and replaces each pod once', async () => {
  const { leader } = await rolesOf(database);
  const { metadata } = await database.cluster();
  const writer = await database.startWriter(1);
  const writes = operatorWritesFromNow();
  const restart = await ask(database, { restart: {} });
  const switchover = await ask(database, { switchover: { candidate: leader } });
  const unwanted = await ask(database, { stop: {} });

  expect(await switchover.until('to wait', () => true)).toMatchObject({
    phase: 'Pending',
    message: `Waiting behind ${restart.name} (restart).`,
  });
  await expectRefused(database, { restart: { members: ['ops-postgres-7'] } }, 'UnknownMember', 'or ops-postgres-2');
  await unwanted.cancel();
  expect((await unwanted.ended()).phase).toBe('Cancelled');
  const { status } = await database.until('to show the restart', (cluster) => cluster.status.operations);
  expect(status).toMatchObject({ phase: 'Updating', operations: [{ name: restart.name, verb: 'restart' }] });

  await waitFor('a member to restart', () => podsCreated(writes()).length > 0);
  signalProcesses(await activeOperator(), /operator\.cjs/, 'SIGKILL');
  await kubectl(['wait', '--for=condition=Complete', `bop/${restart.name}`, '--timeout=85s']);
  const order = podsCreated(writes());
  expect(order.toSorted()).toEqual(['ops-postgres-0', 'ops-postgres-1', 'ops-postgres-2']);
  expect(order.at(-1)).toBe(leader);

  const pods = await podUids(database);
  await switchover.succeeded();
  await writer.untilWriting((member) => member === leader);
  await database.untilConverged();
  expect(await podUids(database)).toEqual(pods);
  expect((await database.cluster()).metadata.generation).toBe(metadata.generation);
  await expectNothingLost(database);
  await readyOperators();
});

test('kubectl get shows what matters for every kind', async () => {
  const rows = (await kubectl(['get', 'baton'])).replaceAll(/ +/g, ' ');
  expect(rows).toMatch(/^cluster\S+ops postgres 15\.\d+ Running True ops-postgres-\d/m);
  expect(rows).toMatch(/^memberset\S+ops-postgres ops-postgres-\d 3 True True/m);
  expect(rows).toMatch(/^operation\S+ ops restart Succeeded 3\/3 /m);
  expect(rows).toMatch(/^operation\S+ ops restart Failed UnknownMember /m);
  expect(rows).toMatch(/^engine\S+postgres 15 postgres 5432 /m);
});

const manifest = (name, spec) =>
  JSON.stringify({ apiVersion: 'baton.dev/v1alpha1', kind: 'Operation', metadata: { name }, spec });

test('a user may run, cancel and delete Operations only on what they may edit', async () => {
  const grant = async (name, ...rule) => {
    await kubectl(['create', 'role', name, ...rule]);
    await kubectl(['create', 'rolebinding', name, `--role=${name}`, '--user=tenant']);
  };
  await grant('operates', '--verb=create,get,patch,delete', '--resource=operations.baton.dev,operations/status');
  await grant('edits', '--verb=patch', '--resource=clusters.baton.dev', '--resource-name=own');
  const asTenant = (args, input?) => kubectl([...args, '--as=tenant', '--dry-run=server'], input);
  const restarting = (target) => asTenant(['create', '-f', '-'], manifest('asked', { target, restart: {} }));

  await waitFor('the roles to take effect', () => restarting({ name: 'own' }).catch(() => false));
  await expect(restarting({ name: 'ops' })).rejects.toThrow('you may not edit Cluster ops');
  await expect(restarting({ kind: 'MemberSet', name: 'own' })).rejects.toThrow('you may not edit MemberSet own');
  await database.change({ paused: true });
  const held = await ask(database, { start: {} });
  const patching = (...args) => asTenant(['patch', 'bop', held.name, '--type=merge', ...args]);
  await expect(patching('-p', '{"spec":{"cancel":true}}')).rejects.toThrow('you may not edit Cluster ops');
  await expect(patching('--subresource=status', '-p', '{"status":{"phase":"Failed"}}')).rejects.toThrow('only who may');
  await expect(asTenant(['delete', 'bop', held.name])).rejects.toThrow('before that has ended');
  await database.change({ paused: null });
  await held.succeeded();
  expect(await asTenant(['delete', 'bop', held.name])).toContain('deleted');
});

test('the API server refuses two verbs, none, and any change but a cancel', async () => {
  const target = { name: 'ops' };
  const creating = (spec) => kubectl(['create', '--dry-run=server', '-f', '-'], manifest('refused', spec));
  await expect(creating({ target, stop: {}, start: {} })).rejects.toThrow('give exactly one verb');
  await expect(creating({ target })).rejects.toThrow('The verbs are restart, switchover');

  const operation = await ask(database, { reconfigure: { parameters: { work_mem: '5MB' } } });
  const patching = (spec) => kubectl(['patch', 'bop', operation.name, '--type=merge', '-p', JSON.stringify({ spec })]);
  await expect(patching({ reconfigure: { parameters: { work_mem: '6MB' } } })).rejects.toThrow('cannot change');
  await operation.succeeded();
  await patching({ cancel: true });
  await expect(patching({ cancel: false })).rejects.toThrow('cannot be taken back');
  await kubectl(['wait', '--for=condition=Complete', `bop/${operation.name}`, '--timeout=20s']);
});
