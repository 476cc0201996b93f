import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { expose } from '../base/exposition.ts';
import { countConnections } from './connections.ts';
import { memberSamples } from './metrics.ts';

const linesOf = (observation, replication) =>
  expose(memberSamples({ name: 'a', observation, replication, space: { usedBytes: 1, freeBytes: 3 } })).split('\n');

test("a leader tells each follower's lag once, and nobody else's, exactly also past 2^53", () => {
  const at = (behind) => String(2n ** 60n - behind);
  const followers = [
    { name: 'b', position: at(3n) },
    { name: 'b', position: at(3n) },
    { name: 'c', position: at(-5n) },
    { name: 'subscriber', position: at(9n) },
  ];
  const lines = linesOf(
    { engine: 'up', state: 'leader', record: { volumes: { a: '', b: '', c: '', d: '' } } },
    { unit: 'bytes', position: at(0n), followers },
  );
  expect(lines.filter((line) => /^baton_member_(lag|role)/.test(line))).toEqual([
    'baton_member_role{role="leader"} 1',
    'baton_member_lag_bytes{member="b"} 3',
    'baton_member_lag_bytes{member="c"} 0',
  ]);
});

test('what is unknown has no series, and a crashed leader has no role', () => {
  const lines = linesOf({ engine: 'crashed', state: 'leader', ready: false }, { unit: 'bytes' });
  expect(lines.filter((line) => line.startsWith('baton'))).toEqual([
    'baton_member_role{role="none"} 1',
    'baton_member_ready 0',
    'baton_member_volume_used_bytes 1',
    'baton_member_volume_size_bytes 4',
  ]);
});

test("a role's name cannot end its label", () => {
  expect(linesOf({ engine: 'up', state: 'running', role: 'a"\\\n} 7' }, { unit: 'entries' })).toContain(
    String.raw`baton_member_role{role="a\"\\\n} 7"} 1`,
  );
});

test.runIf(process.platform === 'linux')(
  "connections from another address count, and the pod's own do not",
  async () => {
    const server = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address();
    const sockets = ['127.0.0.1', '127.0.0.2', '127.0.0.3'].map((localAddress) =>
      connect({ host: '127.0.0.1', port, localAddress }),
    );
    onTestFinished(() => {
      for (const socket of sockets) socket.destroy();
      server.close();
    });
    await Promise.all(sockets.map((socket) => once(socket, 'connect')));
    expect([await countConnections([port]), await countConnections([])]).toEqual([2, undefined]);
  },
);
