// Simulated: what a cancel takes back, and what it leaves, at each moment of an Operation's first steps.
import { expect, test } from 'vitest';
import { operations } from '../../src/api/operation.ts';
import { claims } from '../../src/kube/kinds.ts';
import { ClusterScenario } from './world/scenario.ts';

test.each([0, 4, 8, 12, 16, 20, 30])('expandVolume cancelled after %i ms leaves spec and claims agreed', async (ms) => {
  const db = await ClusterScenario.converged();
  const name = db.requests.submit({ expandVolume: { size: '20Gi' } });
  db.stage.clock.after(ms, () => db.requests.cancel(name));
  expect((await db.ends(name)).phase).toBe('Cancelled');
  await db.converges();
  const size = db.intent.postgres.storage?.size ?? '10Gi';
  expect(db.stage.api.list(claims).map(({ spec }) => spec.resources.requests.storage)).toEqual([size, size, size]);
});

/** Acts once, between an Operation's start and its edit. */
function beforeEdit(db, act) {
  let hasActed = false;
  db.stage.api.onWrite(({ kind, after }) => {
    if (hasActed || kind !== operations || !after?.status?.work) return;
    hasActed = true;
    db.stage.clock.after(0, () => act(after.metadata.name));
  });
}

test.each([{ expandVolume: { size: '20Gi' } }, { stop: {} }])('%j is not made after its cancel', async (ask) => {
  const db = await ClusterScenario.converged();
  beforeEdit(db, (name) => {
    db.activeOperator.process.kill();
    db.requests.cancel(name);
  });
  expect((await db.ends(db.requests.submit(ask))).phase).toBe('Cancelled');
  await db.passes(10_000);
  expect(db.cluster.metadata.generation).toBe(1);
});

test("an edit that comes just before the Operation's own does not fail it", async () => {
  const db = await ClusterScenario.converged();
  beforeEdit(db, () => db.change({}, { podMetadata: { labels: { team: 'a' } } }));
  expect((await db.ends(db.requests.submit({ scale: { replicas: 4 } }))).phase).toBe('Succeeded');
  expect(db.intent.postgres).toEqual({ replicas: 4, podMetadata: { labels: { team: 'a' } } });
});

test('a cancel does not take back what a later edit depends on', async () => {
  const db = await ClusterScenario.converged({ resources: { requests: { memory: '1Gi' }, limits: { memory: '1Gi' } } });
  const name = db.requests.submit({ resize: { resources: { limits: { memory: '4Gi' } } } });
  await db.reaches(() => db.cluster.metadata.generation === 2);
  const resources = { requests: { memory: '2Gi' }, limits: { memory: '4Gi' } };
  db.change({}, { resources });
  db.requests.cancel(name);
  expect(await db.ends(name)).toMatchObject({ phase: 'Cancelled', message: expect.stringContaining('stays') });
  expect(db.intent.postgres.resources).toEqual(resources);
});

test('a cancelled scale leaves the size to an autoscaler again', async () => {
  const db = await ClusterScenario.converged({ durability: 'Required' });
  db.change({}, { replicas: undefined });
  const name = db.requests.submit({ scale: { replicas: 5 } });
  await db.reaches(() => db.set.spec.replicas === 5);
  db.requests.cancel(name);
  expect((await db.ends(name)).phase).toBe('Cancelled');
  expect([db.intent.postgres, db.set.spec.replicas]).toEqual([{ durability: 'Required' }, 3]);
});
