import { expect, test } from 'vitest';
import { VirtualClock } from '../../test/sim/virtual-clock.ts';
import { ObservationFeed } from '../agent/observation-feed.ts';
import { Turns } from '../base/turns.ts';
import { Link } from './link.ts';

/** A real feed behind a wire that can be cut. */
async function linked(facts) {
  const clock = new VirtualClock();
  const feed = ObservationFeed.of(clock, { podUid: 'pod', volumeId: 'volume', data: 'intact' });
  feed.update(facts);
  const wire = { isCut: false, carried: [] };
  const carry = (listeners) => (message) => {
    if (wire.isCut) return;
    wire.carried.push(message);
    clock.after(0, () => listeners.onMessage(message));
  };
  const dial = (_, listeners) => ({ send() {}, close: feed.subscribe(carry(listeners)) });
  const turns = new Turns(clock, { atOnce: 1, turnMs: 200 });
  const link = new Link({ podUid: 'pod', address: {}, detectionMs: 2000, dial, turns, clock, onChange() {} });
  await clock.run(1);
  const contactAfter = (ms) => clock.run(ms).then(() => link.hearing.contact);
  return { clock, feed, link, wire, contactAfter };
}

const FOLLOWING = { state: 'follower', streaming: true };

test('a leader is silent after the detection', async () => {
  const { wire, contactAfter } = await linked({ state: 'leader' });
  wire.isCut = true;
  expect([await contactAfter(1990), await contactAfter(20)]).toEqual(['heard', 'silent']);
});

test('a follower is not relied on after the detection either, and is reported lost a second later', async () => {
  const { link, wire, contactAfter } = await linked(FOLLOWING);
  wire.isCut = true;
  expect([await contactAfter(1990), await contactAfter(20)]).toEqual(['heard', 'dialling']);
  expect(link.hearing.observation).toBeUndefined();
  expect(await contactAfter(1000)).toBe('silent');
});

test('a follower sends a third of the heartbeats, and is heard throughout', async () => {
  const [leader, follower] = [await linked({ state: 'leader' }), await linked(FOLLOWING)];
  await leader.clock.run(30_200);
  for (let ms = 0; ms < 30_200; ms += 100) expect(await follower.contactAfter(100)).toBe('heard');
  expect([leader, follower].map(({ wire }) => wire.carried.length - 1)).toEqual([60, 20]);
});

test('a step is told only if it lasts, and anything else at once', async () => {
  const { clock, feed, wire } = await linked({ activity: 'first' });
  const told = () => wire.carried.flatMap(({ observation }) => observation?.activity ?? []);
  feed.update({ activity: 'brief' });
  feed.update({ activity: 'long' });
  expect(told()).toEqual(['first']);
  await clock.run(250);
  feed.update({ activity: 'fenced', fenced: true });
  expect(told()).toEqual(['first', 'long', 'fenced']);
});
