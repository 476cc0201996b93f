import { expect, test } from 'vitest';
import { VirtualClock } from '../../test/sim/virtual-clock.ts';
import { Turns } from './turns.ts';

function crowd() {
  const clock = new VirtualClock();
  const turns = new Turns(clock, { atOnce: 3, turnMs: 200 });
  const begun = [];
  const take = (name, place = 'usual') => turns.take(() => begun.push(name), place);
  const first = Array.from({ length: 3 }, () => take('first'));
  begun.length = 0;
  return { clock, turns, begun, take, first };
}

test('a turn that ends goes to one that is hurried, then to any other, and then to one that is to be last', () => {
  const { begun, take, first } = crowd();
  take('last', 'last');
  take('usual');
  take('gone').end();
  take('hurried').hurry();
  expect(begun).toEqual([]);
  first[0].end();
  first[0].end();
  expect(begun).toEqual(['hurried']);
  for (const turn of first) turn.end();
  expect(begun).toEqual(['hurried', 'usual', 'last']);
});

test('work that cannot wait goes past the limit, and the rest wait until it is kept again', () => {
  const { begun, take, first } = crowd();
  take('usual');
  const urgent = take('urgent', 'now');
  first[0].end();
  expect(begun).toEqual(['urgent']);
  urgent.end();
  expect(begun).toEqual(['urgent', 'usual']);
});

test('work that hangs holds no turn for long', async () => {
  const { clock, begun, take } = crowd();
  take('alive');
  await clock.run(200);
  expect(begun).toEqual(['alive']);
});

test('work that fails gives up its turn', async () => {
  const { turns, begun, take, first } = crowd();
  const failing = turns.run(() => Promise.reject(new Error('refused')), 'usual');
  take('next');
  first[0].end();
  expect(begun).toEqual([]);
  await expect(failing).rejects.toThrow('refused');
  expect(begun).toEqual(['next']);
});
