import { expect, test } from 'vitest';
import { interruption } from './interruption.ts';

test('once a display has ended, Ctrl-C ends the program again, as at a question that follows', () => {
  const listeners = () => process.listenerCount('SIGINT') + process.listenerCount('SIGTERM');
  const [before, display] = [listeners(), new AbortController()];
  interruption(display.signal);
  expect(listeners()).toBe(before + 2);
  display.abort();
  expect(listeners()).toBe(before);
});
