import { expect, test } from 'vitest';
import { VirtualClock } from '../../test/sim/virtual-clock.ts';
import { ObservationFeed } from './observation-feed.ts';
import { Provider } from './provider.ts';

const silence = () => Promise.reject(new Error('no answer'));

test.each([
  ['an objection is told at once', [async () => 'role a: refused'], ['role a: refused']],
  ['one slow answer is no problem', [silence, async () => undefined], []],
  ['a failure that comes again is', [silence, silence], ['roles and databases: no answer']],
])('%s', async (_, answers, told) => {
  const clock = new VirtualClock();
  const feed = ObservationFeed.of(clock, {});
  const problems = [];
  feed.onChange(() => problems.push(feed.current.contentsProblem));
  for (
    const provider = new Provider({ driver: { provide: () => answers.shift()() }, feed, clock });
    answers.length > 0;
  ) {
    provider.keepUp({ version: 'v1' }, new AbortController().signal);
    await clock.run(500);
  }
  expect(problems.filter(Boolean)).toEqual(told);
  expect(feed.current.contentsVersion).toBe('v1');
});
