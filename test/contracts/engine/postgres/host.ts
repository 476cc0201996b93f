// Runs in a member's pod in place of the agent. It empties the volume, carries out the calls that come on stdin,
// and stops the engine when stdin closes.
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { messageOf } from '../../../../src/base/logger.ts';
import { PostgresDriver } from '../../../../src/engines/postgres/driver.ts';
import { ENV, PATH } from '../../../../src/protocol/pod-layout.ts';
import { rows, write } from './client.ts';
import type { Reply, Request } from './wire.ts';
import { decode, encode } from './wire.ts';

const note = (fields: object, message: string): void => console.error(message, fields);
const send = (reply: Reply): void => void process.stdout.write(encode(reply));

const dataDirectory = process.env[ENV.dataDirectory];
rmSync(dataDirectory, { recursive: true, force: true });

const driver = new PostgresDriver({
  member: process.env[ENV.member],
  command: ['postgres'],
  port: Number(process.env[ENV.port]),
  dataDirectory,
  runDirectory: PATH.run,
  keyringDirectory: PATH.mountedKeyring,
  tlsMode: 'Preferred',
  startupParameters: {},
  log: { debug: note, info: note, warn: note, error: note },
});
driver.onExit(({ message }) => send({ exit: message }));

const client = { write, rows };

async function carryOut({ id, method, args }: Request): Promise<void> {
  try {
    send({ id, value: await (method in client ? client : driver)[method](...args) });
  } catch (error) {
    send({ id, error: messageOf(error) });
  }
}

createInterface(process.stdin)
  .on('line', (line) => void carryOut(decode<Request>(line)))
  .on('close', () => void driver.stop().then(() => process.exit(0)));
