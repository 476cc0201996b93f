import { expect, it } from 'vitest';
import { fixture, podNamed } from '../../test/sim/api/fixture.ts';
import type { Fixture } from '../../test/sim/api/fixture.ts';
import { EventRecorder } from './events.ts';
import { events } from './kinds.ts';
import { ApiError } from './transport.ts';

const pod = podNamed('db-0', { uid: 'u1' });
const lost = { type: 'Warning', reason: 'Lost', message: 'it stopped answering' } as const;

function recording(): Fixture & { recorder: EventRecorder } {
  const world = fixture();
  return { ...world, recorder: new EventRecorder({ ...world, component: 'operator' }) };
}

it('writes one Event and one log line for each record', async () => {
  const { api, clock, logged, recorder } = recording();
  recorder.record(pod, lost);
  recorder.record(pod, lost);
  await clock.run(1);
  const event = {
    ...lost,
    involvedObject: { kind: 'Pod', name: 'db-0', uid: 'u1' },
    source: { component: 'operator' },
  };
  const line = { level: 'warn', kind: 'Pod', object: 'ns/db-0', reason: 'Lost', message: lost.message };
  expect(api.list(events)).toMatchObject([event, event]);
  expect(logged).toEqual([line, line]);
});

it('fits a cluster-scoped object with the longest name, and a long message', async () => {
  const { api, clock, recorder } = recording();
  recorder.record(podNamed(`${'a-'.repeat(126)}a`, { namespace: undefined }), { ...lost, message: 'x'.repeat(5000) });
  await clock.run(1);
  expect(api.list(events, { namespace: 'default' })[0]?.message).toHaveLength(1024);
});

it('makes no second Event after a lost reply', async () => {
  const { api, clock, connection, recorder } = recording();
  const faults = [{ replyDelayMs: Infinity }];
  connection.faults.request = () => faults.pop();
  recorder.record(pod, lost);
  await clock.run(30_000);
  expect(api.list(events)).toHaveLength(1);
  expect(clock.pendingTimers).toBe(0);
});

it('goes past an Event that a terminating namespace refuses', async () => {
  const { api, clock, connection, recorder } = recording();
  connection.faults.request = ({ namespace }) =>
    namespace === 'ending' ? { refuseWith: new ApiError(403, 'Forbidden', 'being terminated') } : undefined;
  recorder.record(podNamed('a', { namespace: 'ending' }), lost);
  recorder.record(pod, lost);
  await clock.run(1);
  expect(api.list(events).map((event) => event.involvedObject.name)).toEqual(['db-0']);
});

it('keeps a bounded number of the newest through an outage, and says how many it dropped', async () => {
  const { api, clock, connection, logged, recorder } = recording();
  let attempts = 0;
  connection.faults.request = () => (attempts++, { refuseWith: new Error('connection refused') });
  for (let serial = 1; serial <= 3000; serial++) recorder.record(pod, { ...lost, message: String(serial) });
  await clock.run(10_000);
  expect(attempts).toBe(11);
  connection.faults = {};
  await clock.run(1000);
  expect(api.list(events)).toHaveLength(1001);
  expect(api.list(events).at(-1)?.message).toBe('3000');
  expect(logged.at(-1)).toMatchObject({ dropped: 1999 });
});

it('gives up on an outage that lasts', async () => {
  const { clock, connection, logged, recorder } = recording();
  connection.faults.request = () => ({ requestDelayMs: Infinity });
  for (let serial = 0; serial < 50; serial++) recorder.record(pod, lost);
  await clock.run(75_000);
  expect(clock.pendingTimers).toBe(0);
  expect(logged.at(-1)).toMatchObject({ dropped: 50 });
});
