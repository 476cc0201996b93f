import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Connection } from '../../test/sim/api/connection.ts';
import { fixture } from '../../test/sim/api/fixture.ts';
import type { Fixture } from '../../test/sim/api/fixture.ts';
import type { Clock } from '../base/clock.ts';
import { Client } from './client.ts';
import { leases } from './kinds.ts';
import { LeaseElector } from './lease.ts';
import { Outages } from './outages.ts';
import { ApiError } from './transport.ts';

const ref = { namespace: 'ns', name: 'operator' };
const unreachable = (): { requestDelayMs: number } => ({ requestDelayMs: Infinity });

interface Contender {
  elector: LeaseElector;
  connection: Connection;
  changes: boolean[];
  holds: () => boolean;
  stop: () => Promise<void>;
}

function contend(world: Fixture, identity: string, clock: Clock = world.clock): Contender {
  const connection = world.api.connect(identity);
  const client = new Client({ transport: connection, clock, timeoutMs: 2000 });
  const changes: boolean[] = [];
  const onChange = (isHolder: boolean): void => void changes.push(isHolder);
  const outages = new Outages(clock);
  const elector = new LeaseElector({ ...world, ...ref, clock, client, identity, durationMs: 3000, onChange, outages });
  const running = new AbortController();
  const done = elector.run(running.signal);
  const stop = (): Promise<void> => {
    running.abort();
    return world.clock.settle(done);
  };
  return { elector, connection, changes, holds: () => changes.at(-1) === true, stop };
}

async function pair(): Promise<Fixture & { holder: Contender; standby: Contender }> {
  const world = fixture();
  const holder = contend(world, 'first');
  const standby = contend(world, 'second');
  await world.clock.run(10_000);
  return { ...world, holder, standby };
}

it('elects one of two that start together, and keeps it', async () => {
  const { api, holder, standby } = await pair();
  expect([holder.changes, standby.changes]).toEqual([[true], []]);
  expect(api.get(leases, ref)?.spec).toMatchObject({ holderIdentity: 'first', leaseDurationSeconds: 3 });
});

it('passes to the standby just after a holder that is cut off has stood by, which later contends again', async () => {
  const { api, clock, holder, standby } = await pair();
  holder.connection.faults.request = unreachable;
  expect(await clock.runUntil(() => !holder.holds(), 3000)).toBe(true);
  expect(standby.holds()).toBe(false);
  expect(await clock.runUntil(standby.holds, 300)).toBe(true);
  expect(api.get(leases, ref)?.spec?.leaseTransitions).toBe(1);

  holder.connection.faults = {};
  await clock.run(10_000);
  await standby.stop();
  await clock.run(300);
  expect(holder.changes).toEqual([true, false, true]);
});

it('passes on promptly at a shutdown, which leaves no timer', async () => {
  const { clock, holder, standby } = await pair();
  await holder.stop();
  expect(holder.changes).toEqual([true, false]);
  expect(await clock.runUntil(standby.holds, 300)).toBe(true);
  await standby.stop();
  expect(clock.pendingTimers).toBe(0);
});

it('releases a Lease whose renewal was in flight at the shutdown', async () => {
  const { api, clock, holder, standby } = await pair();
  await standby.stop();
  holder.connection.faults.request = () => ({ replyDelayMs: 700 });
  await clock.run(800);
  await holder.stop();
  expect(holder.changes).toEqual([true, false]);
  expect(api.get(leases, ref)?.spec?.holderIdentity).toBe('');
});

it('steps aside for a standby', async () => {
  const { clock, holder, standby } = await pair();
  holder.elector.stepAside();
  expect(holder.holds()).toBe(false);
  expect(await clock.runUntil(standby.holds, 300)).toBe(true);
  await clock.run(20_000);
  expect([holder.changes, standby.changes]).toEqual([[true, false], [true]]);
});

it('takes the Lease back one duration after stepping aside for nobody', async () => {
  const { clock, holder, standby } = await pair();
  await standby.stop();
  holder.elector.stepAside();
  expect(await clock.runUntil(holder.holds, 2999)).toBe(false);
  expect(await clock.runUntil(holder.holds, 301)).toBe(true);
});

it.each([-3_600_000, 3_600_000])('ignores a holder’s wall clock that is off by %i ms', async (skewMs) => {
  const world = fixture();
  const { clock } = world;
  const skewed = contend(world, 'skewed', {
    now: () => clock.now(),
    date: () => new Date(clock.date().getTime() + skewMs),
    after: (delayMs, run) => clock.after(delayMs, run),
  });
  const standby = contend(world, 'standby');
  expect(await clock.runUntil(standby.holds, 20_000)).toBe(false);
  skewed.connection.faults.request = unreachable;
  expect(await clock.runUntil(standby.holds, 3300)).toBe(true);
});

it.each([
  ['stalls', { requestDelayMs: Infinity }],
  ['loses its reply', { replyDelayMs: Infinity }],
  ['is throttled', { refuseWith: new ApiError(429, 'TooManyRequests', 'slow down', 1000) }],
])('keeps the Lease when one renewal %s', async (_, fault) => {
  const { clock, holder, standby } = await pair();
  const faults = [fault];
  holder.connection.faults.request = () => faults.pop();
  await clock.run(20_000);
  expect([faults, holder.changes, standby.changes]).toEqual([[], [true], []]);
});

it.each([{ requestDelayMs: 5000 }, { replyDelayMs: 5000 }])(
  'is held steadily under a slow server: %o',
  async (fault) => {
    const { api, clock, holder, standby } = await pair();
    holder.connection.faults.request = standby.connection.faults.request = () => fault;
    await clock.run(40_000);
    const changesSoFar = holder.changes.length + standby.changes.length;
    expect(await clock.runUntil(() => holder.holds() === standby.holds(), 120_000)).toBe(false);
    expect(holder.changes.length + standby.changes.length).toBe(changesSoFar);

    holder.connection.faults = standby.connection.faults = {};
    await clock.run(20_000);
    expect(api.get(leases, ref)?.spec?.leaseDurationSeconds).toBe(3);
  },
);

it('says how late its timers were when a blocked event loop cost it the Lease', async () => {
  const world = fixture();
  const { clock, logged } = world;
  const frozen = contend(world, 'frozen', {
    now: () => clock.now(),
    date: () => clock.date(),
    after: (delayMs, run) => clock.after(clock.now() < 10_000 ? 10_000 - clock.now() : delayMs, run),
  });
  const standby = contend(world, 'standby');
  await clock.run(10_001);
  expect([frozen.changes, standby.changes]).toEqual([[true, false], [true]]);
  expect(logged).toContainEqual(expect.objectContaining({ level: 'warn', timerLagMs: 7000 }));
});

it('creates the Lease again when it is deleted', async () => {
  const { api, clock, holder, standby } = await pair();
  api.remove(leases, ref);
  await clock.run(2000);
  expect(holder.holds()).not.toBe(standby.holds());
  expect(api.get(leases, ref)?.spec?.holderIdentity).toBe(holder.holds() ? 'first' : 'second');
});

it('never has two holders under faults, and has one after them', async () => {
  const property = fc.asyncProperty(fc.nat(), fc.constantFrom(100, 1000, 6000), async (seed, maxDelayMs) => {
    const world = fixture(seed);
    const { clock, random } = world;
    const contenders = ['a', 'b', 'c'].map((identity) => contend(world, identity));
    const holders = (): number => contenders.filter((contender) => contender.holds()).length;
    const delayMs = (): number => (random() < 0.1 ? Infinity : random() ** 3 * maxDelayMs);
    for (const { connection, elector } of contenders) {
      connection.faults.request = () => ({ requestDelayMs: delayMs(), replyDelayMs: delayMs() });
      clock.after(random() * 60_000, () => elector.stepAside());
    }
    expect(await clock.runUntil(() => holders() > 1, 60_000)).toBe(false);
    for (const { connection } of contenders) connection.faults = {};
    expect(await clock.runUntil(() => holders() > 1, 60_000)).toBe(false);
    expect(holders()).toBe(1);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
