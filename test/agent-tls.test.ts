import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { createControlServer } from '../src/agent/control-server.ts';
import { issueKeyring } from '../src/operator/certificates.ts';
import { tlsDial } from '../src/operator/tls-dial.ts';

const host = 'a-0.a-members.ns.svc';
const log = { debug() {}, warn() {} };
const [own, other] = [await issueKeyring(['*.a-members.ns.svc']), await issueKeyring(['*.a-members.ns.svc'])];
const directory = mkdtempSync(join(tmpdir(), 'baton-keyring-'));
const member = { receive: vi.fn(), feed: { subscribe: (send) => (send({ type: 'heartbeat' }), () => {}) } };
let server;

beforeAll(async () => {
  const files = { 'ca.crt': own.authority.certificate, 'tls.crt': own.member.certificate, 'tls.key': own.member.key };
  for (const [name, pem] of Object.entries(files)) writeFileSync(join(directory, name), pem);
  server = createControlServer(member, directory, log).listen(0, '127.0.0.1');
  await once(server, 'listening');
});
afterAll(() => {
  server.close();
  rmSync(directory, { recursive: true });
});

async function call(keys, name = host, authority = own.authority.certificate) {
  let connection;
  const outcome = await new Promise((resolve) => {
    const address = { ip: '127.0.0.1', host: name, credentials: { authority, ...keys } };
    const listeners = { onMessage: () => resolve('heard'), onClose: () => resolve('closed') };
    connection = tlsDial(server.address().port, log)(address, listeners);
  });
  connection.close();
  return outcome;
}

test("an agent talks to its own set's operator certificate, and to no other", async () => {
  expect(await call(own.operator)).toBe('heard');
  expect(await call(other.operator)).toBe('closed');
  expect(await call(own.member)).toBe('closed');
  expect(await call({ certificate: '', key: '' })).toBe('closed');
  expect(await call({ certificate: 'garbage', key: 'garbage' })).toBe('closed');
});

test('the operator does not listen to an agent of another name or authority', async () => {
  expect(await call(own.operator, 'b-0.b-members.ns.svc')).toBe('closed');
  expect(await call(own.operator, host, other.authority.certificate)).toBe('closed');
});

test('an agent takes named actions only, and hangs up on anything else', async () => {
  const { certificate: cert, key } = own.operator;
  const socket = connect({
    host: '127.0.0.1',
    port: server.address().port,
    servername: host,
    ca: own.authority.certificate,
    cert,
    key,
  });
  socket.on('error', () => {}).resume();
  socket.write('{"type":"prepare","epoch":1}\n{"type":"exec","command":"id"}\n{"type":"prepare","epoch":2}\n');
  await new Promise((resolve) => socket.on('close', resolve));
  expect(member.receive.mock.calls).toEqual([[{ type: 'prepare', epoch: 1 }]]);
});
