import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { DriverContext } from '../../agent/driver.ts';
import { causeIn, Server } from './server.ts';

/** Logs as nats-server does, and refuses any file with "bad" in it. */
const STAND_IN = `
  const log = (text) => console.error('[7] 2026/01/01 00:00:00.000001 ' + text);
  const path = process.argv.at(-1);
  process.on('SIGUSR2', () => process.exit()).on('SIGHUP', () => {
    log('[ERR] 10.0.0.1:5 - cid:9 - User "[INF] Reloaded server configuration');
    log(require('fs').readFileSync(path, 'utf8').includes('bad')
      ? '[ERR] Failed to reload server configuration: ' + path + ':2:1: unknown field "bad"'
      : '[INF] Reloaded server configuration');
  });
  log('[INF] Server is ready');
  setTimeout(() => {}, 30000);`;

test('a refused reload gives the reason and keeps the old configuration, and a lame duck is no crash', async () => {
  const runDirectory = mkdtempSync(join(tmpdir(), 'baton-nats-'));
  onTestFinished(() => rmSync(runDirectory, { recursive: true }));
  const context = { runDirectory, command: [process.execPath, '-e', STAND_IN, '--'] } as DriverContext;
  const [onExit, { signal }] = [vi.fn<() => void>(), new AbortController()];
  const server = new Server(context, 'nats.conf', { good: 1 }, onExit);

  await expect.poll(() => server.reload({ good: 2 }, signal), { timeout: 20_000 }).toBeUndefined();
  expect(await server.reload({ bad: 1 }, signal)).toBe('unknown field "bad"');
  expect(server.runsOn({ good: 2 })).toBe(true);
  await server.stop();
  expect(onExit).not.toHaveBeenCalled();
});

test.each([
  ['nats-server: /run/baton/nats.conf:3:1: unknown field "x"\n', 'exited with 1', ': unknown field "x"'],
  [
    "[7] 2026/01/01 00:00:00.1 [FTL] Can't start JetStream: no space\n",
    'exited with 1',
    ": Can't start JetStream: no space",
  ],
  [
    '[7] 2026/01/01 00:00:00.1 [INF] Server is ready\n',
    'was killed by SIGKILL',
    ', perhaps for exceeding its memory limit',
  ],
])('the cause in %j', (log, how, cause) => {
  expect(causeIn(log, how)).toBe(cause);
});
