import { expect, test } from 'vitest';
import { VirtualClock } from '../../../test/sim/virtual-clock.ts';
import { ObservationFeed } from '../observation-feed.ts';
import { Tenure } from './tenure.ts';

test('the failure of a memberList ends when that action is taken out of the spec', async () => {
  const clock = new VirtualClock();
  const feed = ObservationFeed.of(clock, {});
  const assignment = { roles: [], roster: { seats: { a: { volumeId: 'v' } } } };
  const volume = { state: { volumeId: 'v', data: 'intact', assignment } };
  const nothing = async () => undefined;
  const driver = {
    probeEveryMs: 1000,
    hasData: async () => true,
    start: nothing,
    probe: async () => ({}),
    confirmCaughtUp: nothing,
    listPeers: () => Promise.reject(new Error('memberList exited with 1')),
  };
  void new Tenure({ name: 'a', driver, volume, feed, clock, assignment: () => assignment }).run();
  await clock.run(2000);
  expect(feed.current.listProblem).toBe('memberList exited with 1');
  driver.listPeers = nothing;
  await clock.run(2000);
  expect(feed.current.listProblem).toBeUndefined();
});
