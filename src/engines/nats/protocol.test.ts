import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { framesIn, logIn } from './protocol.ts';

test('frames are the same wherever the bytes are cut', async () => {
  const bytes = Buffer.from('INFO {}\r\nMSG inbox 1 5\r\né\r\nx\r\nPONG\r\n');
  for (let cut = 0; cut < bytes.length; cut++) {
    const frames: object[] = [];
    for await (const frame of framesIn([bytes.subarray(0, cut), bytes.subarray(cut)])) frames.push(frame);
    expect(frames).toEqual([{ line: 'INFO {}' }, { line: 'MSG inbox 1 5', payload: 'é\r\nx' }, { line: 'PONG' }]);
  }
});

test.each([
  ["-ERR 'Authorization Violation'\r\n", "nats-server refused the agent: 'Authorization Violation'"],
  ['', 'nats-server did not answer within 2 s'],
])('a login that is answered with %j fails', async (answer, message) => {
  const server = createServer((socket) => socket.resume().write(`INFO {}\r\n${answer}`)).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const login = { server: { port: (server.address() as AddressInfo).port }, user: 'app', password: 'secret' };
  await expect(logIn(login, new AbortController().signal)).rejects.toThrow(message);
});
