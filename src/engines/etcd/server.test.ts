import { expect, test } from 'vitest';
import { causeIn } from './server.ts';

const line = (level: string, msg: string, error?: string) =>
  JSON.stringify({ level, ts: '2026-01-01T00:00:00.000Z', msg, error, stacktrace: 'main.main\n\tmain.go:28' });

test.each([
  ['a fatal error', line('fatal', 'discovery failed', 'member count is unequal'), ': member count is unequal'],
  ['a panic', `${line('panic', 'tocommit is out of range')}\npanic: again`, ': tocommit is out of range'],
  ['flags that disagree', line('warn', 'failed to verify flags', 'too short'), ': too short'],
  ['an unknown flag', 'flag provided but not defined: -x\nUsage:', ': flag provided but not defined: -x'],
  ['warnings alone', line('warn', 'lost a peer', 'EOF'), ''],
])('an exit after %s is explained without times or stack traces', (_, log, cause) => {
  expect(causeIn(`half a line"}\n${line('info', 'starting')}\n${log}\n`, 'exited with 1')).toBe(cause);
});
