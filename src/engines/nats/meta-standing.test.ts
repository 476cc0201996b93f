import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { DriverContext } from '../../agent/driver.ts';
import { MetaStanding } from './meta-standing.ts';
import { ACCOUNT } from './names.ts';
import type { System } from './system.ts';

const { signal } = new AbortController();

/** A follower, `b`, whose server takes a snapshot when one is provoked only if `takesSnapshots` is set. */
function follower(seen) {
  const dataDirectory = mkdtempSync(join(tmpdir(), 'baton-nats-'));
  onTestFinished(() => rmSync(dataDirectory, { recursive: true }));
  const snapshots = join(dataDirectory, 'jetstream', ACCOUNT.system, '_js_', '_meta_', 'snapshots');
  mkdirSync(snapshots, { recursive: true });
  const replica = { name: 'b', peer: 'b', current: true, offline: false, active: 1, lag: 0, ...seen };
  const server = { provoked: 0, takesSnapshots: false };
  const system = {
    survey: async () => [{ server: 'a', meta: { leader: 'a', replicas: [replica] }, streams: [] }],
    provokeSnapshots: async () => {
      server.provoked++;
      if (server.takesSnapshots) writeFileSync(join(snapshots, `snap.2.${server.provoked}`), '');
    },
  };
  return { server, standing: new MetaStanding({ dataDirectory } as DriverContext, system as unknown as System) };
}

test('a core that lacks one entry has not caught up, and the leader is made to take a snapshot for it', async () => {
  const { server, standing } = follower({ current: false, lag: 1 });
  await expect(standing.confirm('b', signal)).rejects.toThrow('the meta leader does not see it as current');
  expect(server.provoked).toBe(1);
});

test('a current core has caught up once it has taken a snapshot, and again after each time out of touch', async () => {
  const { server, standing } = follower({});
  await expect(standing.confirm('b', signal)).rejects.toThrow('it has yet to take a snapshot');
  server.takesSnapshots = true;
  await standing.confirm('b', signal);
  await standing.confirm('b', signal);
  expect(server.provoked).toBe(2);
  standing.forget();
  await standing.confirm('b', signal);
  expect(server.provoked).toBe(3);
});
