import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fixture } from '../../test/sim/api/fixture.ts';
import type { Fixture } from '../../test/sim/api/fixture.ts';
import { sleep } from '../base/clock.ts';
import { WorkQueue } from './queue.ts';
import { ApiError } from './transport.ts';

interface Outcome {
  takesMs?: number;
  againInMs?: number;
  error?: Error;
}

function queueOf(outcomeOf: (key: string, run: number) => Outcome): Fixture & { queue: WorkQueue; runs: string[] } {
  const world = fixture();
  const runs: string[] = [];
  const queue = new WorkQueue({
    ...world,
    name: 'test',
    concurrency: 1,
    maxBackoffMs: 100,
    async reconcile(key) {
      const { takesMs, againInMs, error } = outcomeOf(key, runs.push(`${key}@${world.clock.now()}`));
      if (takesMs) await sleep(world.clock, takesMs);
      if (error) throw error;
      return { againInMs };
    },
  });
  return { ...world, queue, runs };
}

it('starts paused, and keeps what was added meanwhile, once each and in order', async () => {
  const { queue, clock, runs } = queueOf(() => ({}));
  for (const key of ['a', 'b', 'a']) queue.add(key);
  await clock.run(50);
  queue.resume();
  expect(runs).toEqual([]);
  await clock.run(50);
  expect(runs).toEqual(['a@50', 'b@50']);
});

it('runs a key that was added during its run once more, behind those already waiting', async () => {
  const { queue, clock, runs } = queueOf(() => ({ takesMs: 10 }));
  queue.resume();
  queue.add('a');
  await clock.run(5);
  for (const key of ['a', 'a', 'b']) queue.add(key);
  await clock.run(100);
  expect(runs).toEqual(['a@0', 'b@10', 'a@20']);
});

it('backs a failing key off up to the limit, and runs others meanwhile', async () => {
  const { queue, clock, runs, logged } = queueOf((key) => (key === 'bad' ? { error: new Error('broken') } : {}));
  queue.resume();
  queue.add('bad');
  clock.after(200, () => queue.add('ok'));
  await clock.run(350);
  expect(runs).toEqual(['bad@0', 'bad@10', 'bad@30', 'bad@70', 'bad@150', 'ok@200', 'bad@250', 'bad@350']);
  expect(logged[0]).toMatchObject({ level: 'warn', queue: 'test', key: 'bad', error: 'broken' });
});

it('does not make a fresh add wait for the back-off, and starts the back-off over after a success', async () => {
  const { queue, clock, runs } = queueOf((_, run) => (run === 5 ? { againInMs: 500 } : { error: new Error('broken') }));
  queue.resume();
  queue.add('a');
  clock.after(75, () => queue.add('a'));
  await clock.run(590);
  expect(runs.slice(3)).toEqual(['a@70', 'a@75', 'a@575', 'a@585']);
});

it('waits as long as a throttling server asks', async () => {
  const { queue, clock, runs } = queueOf(() => ({ error: new ApiError(429, 'TooManyRequests', 'slow down', 80) }));
  queue.resume();
  queue.add('a');
  await clock.run(100);
  expect(runs).toEqual(['a@0', 'a@80']);
});

it('holds no timer while paused, and loses no delayed key', async () => {
  const { queue, clock, runs } = queueOf(() => ({ takesMs: 10, againInMs: 1000 }));
  queue.resume();
  queue.add('a');
  queue.add('b');
  await clock.run(15);
  queue.pause();
  await clock.run(85);
  expect(clock.pendingTimers).toBe(0);
  queue.resume();
  await clock.run(50);
  expect(runs).toEqual(['a@0', 'b@10', 'a@100', 'b@110']);
});

it('serves every add and retry within its limits, whatever the timing', async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c', 'd', 'pause', 'resume', 'resume'), fc.nat(30)), {
    maxLength: 80,
    size: 'max',
  });
  const property = fc.asyncProperty(
    fc.nat(),
    fc.integer({ min: 1, max: 3 }),
    steps,
    async (seed, concurrency, script) => {
      const { clock, log, random } = fixture(seed);
      const running = new Set<string>();
      const owed = new Set<string>();
      const violations: string[] = [];
      let paused = true;
      const reconcile = async (key: string): Promise<{ againInMs: number } | undefined> => {
        if (paused) violations.push(`${key} ran while paused`);
        if (running.has(key)) violations.push(`${key} ran twice at once`);
        if (!owed.delete(key)) violations.push(`${key} ran for no reason`);
        if (running.add(key).size > concurrency) violations.push('too many ran at once');
        await sleep(clock, random() * 40);
        running.delete(key);
        if (random() < 0.6) return undefined;
        owed.add(key);
        if (random() < 0.5) throw new Error('failed');
        return { againInMs: random() * 100 };
      };
      const queue = new WorkQueue({ name: 'test', clock, log, concurrency, maxBackoffMs: 100, reconcile });

      for (const [action, thenMs] of [...script, ['resume', 60_000] as const]) {
        if (action === 'pause' || action === 'resume') {
          paused = action === 'pause';
          queue[action]();
        } else {
          owed.add(action);
          queue.add(action);
        }
        await clock.run(thenMs);
      }
      expect({ violations, owed: [...owed], timers: clock.pendingTimers }).toEqual({
        violations: [],
        owed: [],
        timers: 0,
      });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

it('lets timers fire in the middle of a long line of runs that do no I/O', async () => {
  const world = fixture();
  let busyMs = 0;
  const clock = { now: () => world.clock.now() + busyMs, after: (ms, run) => world.clock.after(ms, run) };
  const reconcile = async () => {
    busyMs++;
  };
  const queue = new WorkQueue({ ...world, clock, name: 'test', concurrency: 4, maxBackoffMs: 100, reconcile });
  for (let key = 0; key < 1000; key++) queue.add(String(key));
  queue.resume();
  let busyMsAtTimer;
  world.clock.after(0, () => (busyMsAtTimer = busyMs));
  await world.clock.run(1);
  expect([busyMsAtTimer, busyMs]).toEqual([4, 1000]);
});
