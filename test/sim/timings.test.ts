import { expect, test } from 'vitest';
import { LEADER_CHANGED } from '../../src/members/leadership/stopwatch.ts';
import { Stage } from './world/stage.ts';
import { World } from './world/world.ts';

test('each change of leader is logged once, with steps that add up to the time it took', async () => {
  const stage = new Stage(1);
  const timings = [];
  const logger = stage.logger.bind(stage);
  stage.logger = (who) => ({ ...logger(who), info: (fields, text) => text === LEADER_CHANGED && timings.push(fields) });
  const world = new World(stage, { postgres: { replicas: 3 } });
  await stage.clock.runUntil(() => world.isConverged, 30_000);
  timings.length = 0;

  const crashedAt = stage.clock.date().getTime();
  world.kubelet.sandboxes.get(world.record.leader).container.engine.crash('it was killed');
  await stage.clock.runUntil(() => timings.length > 0, 30_000);
  const loggedAt = stage.clock.date().getTime();
  await stage.clock.run(60_000);

  expect(timings).toMatchObject([{ epoch: world.record.epoch, cause: 'EngineCrashed' }]);
  const [{ decidedAt, bumped, sealed, recorded, promoted, attached }] = timings;
  const steps = [0, bumped, sealed, recorded, promoted, attached];
  expect(steps).toEqual([...new Set(steps)].toSorted((a, b) => a - b));
  expect(Date.parse(decidedAt)).toBeGreaterThanOrEqual(crashedAt);
  expect(Date.parse(decidedAt) + attached).toBe(loggedAt);
});
