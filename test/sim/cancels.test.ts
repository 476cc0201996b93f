// Simulated: a cancel at each moment of an Operation's first steps.
import { expect, test } from 'vitest';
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
