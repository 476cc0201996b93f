import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { DriverContext } from '../../agent/driver.ts';
import type { Roster } from '../../api/roster.ts';
import { Companion } from './companion.ts';
import { peerIdOf } from './names.ts';
import type { System } from './system.ts';

const NAME = 'a_1f_2e';
const replica = (name, peer = peerIdOf(name)) => ({ name, peer, current: true, offline: false, active: 1, lag: 0 });

test('a companion that the leader knows only by its id is removed before its store is deleted', async () => {
  const home = mkdtempSync(join(tmpdir(), 'baton-nats-'));
  const store = join(home, 'companion', NAME);
  mkdirSync(store, { recursive: true });
  writeFileSync(join(home, 'shared.key'), 'key');
  const directories = { dataDirectory: home, runDirectory: home, keyringDirectory: home };
  const command = [process.execPath, '-e', 'setTimeout(() => {}, 30000)', '--'];
  const context = { member: 'a', domain: 'test', command, ...directories } as DriverContext;
  const meta = { leader: 'b_3d', replicas: [replica('a_1f'), replica('Server name unknown', peerIdOf(NAME))] };
  const removePeer = vi.fn<System['removePeer']>(async () => {});
  const system = { survey: async () => [{ server: 'b_3d', meta, streams: [] }], removePeer } as unknown as System;
  const companion = new Companion(context, system);
  onTestFinished(async () => {
    await companion.stop();
    rmSync(home, { recursive: true });
  });
  const { signal } = new AbortController();
  const look = () => {
    companion.keepUp('a_1f', { seats: { a: {}, b: {} } } as unknown as Roster, meta.leader, signal);
    return { isKept: existsSync(store), removed: removePeer.mock.lastCall?.[0] };
  };

  await expect.poll(look, { timeout: 10_000 }).toEqual({ isKept: true, removed: peerIdOf(NAME) });
  meta.replicas.pop();
  await expect.poll(look, { timeout: 10_000 }).toHaveProperty('isKept', false);
});
