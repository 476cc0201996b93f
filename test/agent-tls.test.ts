import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { createControlServer } from '../src/agent/control-server.ts';
import { Keyring } from '../src/agent/keyring.ts';
import { podFilesOf, readingOf } from '../src/members/keyring/contents.ts';
import { tlsDial } from '../src/operator/tls-dial.ts';
import { keyringFor } from '../tools/testbed/keyrings.ts';

const host = 'a-0.a-members.ns.svc';
const log = { debug() {}, warn() {} };
const newKeyring = () => keyringFor(['a'], { name: 'a', namespace: 'ns' });
const [own, other] = [await newKeyring(), await newKeyring()];
const [files, operator] = [podFilesOf(own), readingOf(own).credentials];
const directory = mkdtempSync(join(tmpdir(), 'baton-keyring-'));
const keyring = new Keyring(join(directory, 'keyring'));
const member = { receive: vi.fn(), feed: { subscribe: (send) => (send({ type: 'heartbeat' }), () => {}) } };
let server;

beforeAll(async () => {
  keyring.take(files);
  server = createControlServer(member, keyring, log).listen(0, '127.0.0.1');
  await once(server, 'listening');
});
afterAll(() => {
  server.close();
  rmSync(directory, { recursive: true });
});

async function call(credentials, name = host) {
  let connection;
  const outcome = await new Promise((resolve) => {
    const address = { ip: '127.0.0.1', host: name, credentials: { ...operator, ...credentials } };
    const listeners = { onMessage: () => resolve('heard'), onClose: () => resolve('closed') };
    connection = tlsDial(server.address().port, log)(address, listeners);
  });
  connection.close();
  return outcome;
}

/** Ends with a message that makes the agent hang up, so that all before it have been read. */
async function say(...messages) {
  const { authority: ca, certificate: cert, key } = operator;
  const socket = connect({ host: '127.0.0.1', port: server.address().port, servername: host, ca, cert, key });
  socket.on('error', () => {}).resume();
  socket.write(
    [...messages, { type: 'exec', command: 'id' }, { type: 'prepare', epoch: 2 }]
      .map((one) => `${JSON.stringify(one)}\n`)
      .join(''),
  );
  await new Promise((resolve) => socket.on('close', resolve));
}

test("an agent talks to its own set's operator certificate, and to no other", async () => {
  expect(await call({})).toBe('heard');
  expect(await call({ ...readingOf(other).credentials, authority: operator.authority })).toBe('closed');
  expect(await call({ certificate: files['tls.crt'], key: files['tls.key'] })).toBe('closed');
  expect(await call({ certificate: files['serving.crt'], key: files['serving.key'] })).toBe('closed');
  expect(await call({ certificate: '', key: '' })).toBe('closed');
  expect(await call({ certificate: 'garbage', key: 'garbage' })).toBe('closed');
});

test('the operator does not listen to an agent of another name or authority', async () => {
  expect(await call({}, 'b-0.b-members.ns.svc')).toBe('closed');
  expect(await call({ authority: readingOf(other).credentials.authority })).toBe('closed');
});

test('an agent takes named actions only, and hangs up on anything else', async () => {
  await say({ type: 'prepare', epoch: 1 });
  expect(member.receive.mock.calls).toEqual([[{ type: 'prepare', epoch: 1 }]]);
});

test('an agent takes a keyring that is whole and newer, also after its own restart', async () => {
  const rekey = (change) =>
    say({ type: 'rekey', files: { ...podFilesOf(other), serial: String(keyring.serial + 1), ...change } });
  await rekey({ serial: '1' });
  await rekey({ 'tls.key': '' });
  expect(await call({})).toBe('heard');
  await rekey({});
  expect([await call({}), await call(readingOf(other).credentials)]).toEqual(['closed', 'heard']);
  const restarted = new Keyring(keyring.directory);
  restarted.take(files);
  expect(restarted.serial).toBe(keyring.serial);
});
