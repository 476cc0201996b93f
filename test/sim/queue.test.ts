// Simulated: how Operations wait, fail, time out and give way.
import { expect, test } from 'vitest';
import { UNSCHEDULABLE_CPU } from './world/kubelet.ts';
import { ClusterScenario } from './world/scenario.ts';
import { SET } from './world/world.ts';

const resizeTo = (cpu) => ({ resize: { resources: { requests: { cpu } } } });

async function withBlockedResize(limits = {}) {
  const db = await ClusterScenario.converged();
  const blocked = db.requests.submit({ ...resizeTo(UNSCHEDULABLE_CPU), ...limits });
  await db.reaches(() => db.statusOf(blocked)?.reason === 'Blocked');
  return { db, blocked };
}

test('Operations of the same second run in the order of their creation, and say behind what they wait', async () => {
  const db = await ClusterScenario.converged();
  const names = [
    { restart: {} },
    { target: { kind: 'MemberSet', name: SET.name }, switchover: {} },
    { scale: { replicas: 4 } },
  ].map((ask) => db.requests.submit(ask));
  await db.passes(1000);
  expect(names.map((name) => db.statusOf(name))).toMatchObject([
    { phase: 'Running' },
    { phase: 'Pending', reason: 'Queued', message: `Waiting behind ${names[0]} (restart).` },
    { phase: 'Pending', message: `Waiting behind ${names[0]} (restart) and ${names[1]} (switchover).` },
  ]);
  expect(db.cluster.status).toMatchObject({ phase: 'Updating', operations: [{ name: names[0], verb: 'restart' }] });
  await db.ends(names[2]);
  expect(db.operations.endings).toEqual(
    ['restart', 'switchover', 'scale'].map((verb) => ({ verb, ending: 'Succeeded' })),
  );
});

test.each([
  ['UnknownTarget', { target: { name: 'bd' }, restart: {} }, 'Write db.'],
  ['UnknownComponent', { restart: { components: ['postgers'] } }, 'Write postgres.'],
  ['UnknownMember', { restart: { members: ['db-0'] } }, 'Write db-postgres-0, db-postgres-1 or db-postgres-2.'],
  ['InvalidParameter', { reconfigure: { parameters: { max_conections: 5 } } }, 'max_connections'],
  ['VolumeWouldShrink', { expandVolume: { size: '1Gi' } }, 'Write 10Gi or more.'],
  ['InvalidVersion', { upgrade: { version: '14' } }, '15.2'],
  ['Owned', { target: { kind: 'MemberSet', name: SET.name }, stop: {} }, 'Aim the Operation at that Cluster.'],
])('%s does not wait for its turn, names the choices, and holds up nothing', async (reason, ask, choices) => {
  const db = await ClusterScenario.converged();
  const [first, bad, last] = [{ restart: {} }, ask, { switchover: {} }].map((one) => db.requests.submit(one));
  const status = await db.ends(bad, 1000);
  expect(status).toMatchObject({ phase: 'Failed', reason, message: expect.stringContaining(choices) });
  expect(db.statusOf(first).phase).toBe('Running');
  expect((await db.ends(last)).phase).toBe('Succeeded');
  expect(db.cluster.metadata.generation).toBe(1);
});

test('an Operation may name a member that one ahead of it adds', async () => {
  const db = await ClusterScenario.converged();
  db.requests.submit({ scale: { replicas: 4 } });
  const restart = db.requests.submit({ restart: { members: ['db-postgres-3'] } });
  expect((await db.ends(restart)).phase).toBe('Succeeded');
  expect(db.created).toEqual(['db-postgres-3', 'db-postgres-3']);
});

test('a blocked Operation is superseded by a later one that edits the spec, and by no other', async () => {
  const { db, blocked } = await withBlockedResize();
  const [switchover, bad] = [{ switchover: {} }, { scale: { component: 'none' } }].map((ask) =>
    db.requests.submit(ask),
  );
  await db.passes(20_000);
  expect([blocked, switchover, bad].map((name) => db.statusOf(name).reason)).toEqual([
    'Blocked',
    'Queued',
    'UnknownComponent',
  ]);
  const repair = db.requests.submit(resizeTo('2'));
  expect(await db.ends(blocked)).toMatchObject({ reason: 'Superseded', message: expect.stringContaining(repair) });
  expect((await db.ends(repair)).phase).toBe('Succeeded');
});

test('a blocked Operation is superseded by an edit of the spec, but not by a pause', async () => {
  const { db, blocked } = await withBlockedResize();
  db.change({ paused: true });
  await db.passes(5000);
  db.change({ paused: undefined });
  await db.passes(15_000);
  expect(db.statusOf(blocked).reason).toBe('Blocked');
  db.change({}, { parameters: { work_mem: '8MB' } });
  expect(await db.ends(blocked, 1000)).toMatchObject({ phase: 'Failed', reason: 'Superseded' });
  expect(db.intent.postgres.resources.requests.cpu).toBe(UNSCHEDULABLE_CPU);
});

test('a cancel takes the edit back, and ends only once the members run the old spec', async () => {
  const { db, blocked } = await withBlockedResize();
  db.requests.cancel(blocked);
  expect((await db.ends(blocked)).phase).toBe('Cancelled');
  expect(db.intent.postgres).toEqual({ replicas: 3 });
  expect(db.wanted.filter((name) => !db.serves(name))).toEqual([]);
});

test('a rebuild does not wait for its turn', async () => {
  const db = await ClusterScenario.converged();
  const [member] = db.followers;
  db.change({ paused: true });
  db.engineOf(member).disk.isFull = true;
  await db.reaches(() => db.cluster.status.phase === 'Degraded');
  const held = db.requests.submit({ restart: {} });
  const rebuild = db.requests.submit({ rebuild: { member } });
  expect((await db.ends(rebuild)).phase).toBe('Succeeded');
  expect(db.statusOf(held)).toMatchObject({ phase: 'Pending', reason: 'TargetPaused' });
});

test('a timeout limits the wait and the run, keeps the edit, and says what held it up', async () => {
  const { db, blocked } = await withBlockedResize({ timeoutSeconds: 60 });
  const waiting = db.requests.submit({ restart: {}, timeoutSeconds: 5 });
  await db.passes(4500);
  expect(db.statusOf(waiting).phase).toBe('Pending');
  expect(await db.ends(waiting, 2000)).toMatchObject({
    reason: 'Timeout',
    message: `It did not start within 5 s. Waiting behind ${blocked} (resize).`,
  });
  expect(await db.ends(blocked, 60_000)).toMatchObject({
    reason: 'Timeout',
    message: expect.stringMatching(/^It did not finish within 60 s\..*requests\.cpu was unset\..*no node fits/),
  });
  expect(db.intent.postgres.resources.requests.cpu).toBe(UNSCHEDULABLE_CPU);
});

test('a TTL outlives the operator, holds for a failure too, and without one an Operation stays', async () => {
  const db = await ClusterScenario.converged();
  const names = [
    { start: {}, ttlSecondsAfterFinished: 30 },
    { restart: { members: ['none-0'] }, ttlSecondsAfterFinished: 30 },
    { start: {} },
  ].map((ask) => db.requests.submit(ask));
  const phases = () => names.map((name) => db.statusOf(name)?.phase);
  await db.passes(10_000);
  for (const { process } of db.operators) process.kill();
  await db.passes(19_000);
  expect(phases()).toEqual(['Succeeded', 'Failed', 'Succeeded']);
  await db.passes(3000);
  expect(phases()).toEqual([undefined, undefined, 'Succeeded']);
});

test('nothing is written while Operations have ended, are blocked or wait', async () => {
  const { db } = await withBlockedResize();
  db.requests.submit({ restart: {} });
  db.requests.submit({ restart: { members: ['none-0'] } });
  await db.passes(60_000);
  const { writes } = db.conduct;
  await db.passes(120_000);
  expect([db.conduct.writes, db.requests.open.length]).toEqual([writes, 2]);
});
