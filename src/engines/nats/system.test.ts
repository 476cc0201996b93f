import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { DriverContext } from '../../agent/driver.ts';
import { System } from './system.ts';

const { signal } = new AbortController();

async function systemThatRefuses(description) {
  const keyringDirectory = mkdtempSync(join(tmpdir(), 'baton-nats-'));
  writeFileSync(join(keyringDirectory, 'shared.key'), 'key');
  const reply = JSON.stringify({ error: { description } });
  const server = createServer((socket) => socket.resume().end(`MSG inbox 1 ${reply.length}\r\n${reply}\r\n`));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    rmSync(keyringDirectory, { recursive: true });
  });
  return new System({ keyringDirectory, port: (server.address() as AddressInfo).port } as DriverContext);
}

test('a move that is already under way counts as begun', async () => {
  const system = await systemThatRefuses('stream move already in progress: total peers: 4, current peers: 3');
  await expect(system.moveOff('S', 'a_1f', signal)).resolves.toBeUndefined();
});

test("any other refusal is given in JetStream's words", async () => {
  const system = await systemThatRefuses('no suitable peers');
  await expect(system.moveOff('S', 'a_1f', signal)).rejects.toThrow('refuses to move stream S: no suitable peers');
});
