import { expect, test } from 'vitest';
import { VirtualClock } from '../../test/sim/virtual-clock.ts';
import { DialTurns } from './dial-turns.ts';

function crowd() {
  const clock = new VirtualClock();
  const turns = new DialTurns(clock);
  const dialled = [];
  const take = (name, wasSilent = false) => turns.take(() => dialled.push(name), wasSilent);
  const first = Array.from({ length: 16 }, () => take('first'));
  dialled.length = 0;
  return { clock, dialled, take, first };
}

test('a turn that ends goes to a hurried link, then to any other, and last to one that was silent', () => {
  const { dialled, take, first } = crowd();
  take('silent', true);
  take('usual');
  take('closed').end();
  take('hurried').hurry();
  expect(dialled).toEqual([]);
  first[0].end();
  first[0].end();
  expect(dialled).toEqual(['hurried']);
  for (const turn of first) turn.end();
  expect(dialled).toEqual(['hurried', 'usual', 'silent']);
});

test('dead addresses hold no turn for long', async () => {
  const { clock, dialled, take } = crowd();
  take('alive');
  await clock.run(200);
  expect(dialled).toEqual(['alive']);
});
