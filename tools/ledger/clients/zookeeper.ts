// Just enough of ZooKeeper's protocol, one request at a time. npm's clients reconnect and resend on their own.
import { createConnection, type Socket } from 'node:net';
import type { Connection, Credentials } from '../../../src/check/client.ts';

const ROOT = '/ledger';
const SESSION_MS = 10_000;
const OPERATION = { create: 1, getChildren: 8, sync: 9 };
const NODE_EXISTS = -110;
const ALL_PERMISSIONS = 31;
const REPLY = { error: 12, body: 16 };

function int(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}

const sized = (bytes: Buffer): Buffer => Buffer.concat([int(bytes.length), bytes]);
const string = (text: string): Buffer => sized(Buffer.from(text));
const long0 = Buffer.alloc(8);

async function* framesOf(socket: Socket): AsyncGenerator<Buffer, never> {
  let unread = Buffer.alloc(0);
  for await (const chunk of socket) {
    unread = Buffer.concat([unread, chunk as Buffer]);
    while (unread.length >= 4 && unread.length >= 4 + unread.readInt32BE()) {
      const end = 4 + unread.readInt32BE();
      yield unread.subarray(4, end);
      unread = unread.subarray(end);
    }
  }
  throw new Error('ZooKeeper closed the connection');
}

function stringsIn(body: Buffer): string[] {
  let end = 4;
  return Array.from({ length: body.readInt32BE() }, () => {
    const start = end + 4;
    end = start + body.readInt32BE(end);
    return body.toString('utf8', start, end);
  });
}

export async function connect({ host, port }: Credentials, signal: AbortSignal): Promise<Connection> {
  const socket = createConnection({ host, port: Number(port), noDelay: true, signal }).on('error', () => {});
  const frames = framesOf(socket);
  let xid = 0;

  async function exchange(...fields: Buffer[]): Promise<Buffer> {
    socket.write(sized(Buffer.concat(fields)));
    return (await frames.next()).value;
  }

  async function call(operation: keyof typeof OPERATION, fields: Buffer[], tolerated = 0): Promise<Buffer> {
    const reply = await exchange(int(++xid), int(OPERATION[operation]), ...fields);
    const error = reply.readInt32BE(REPLY.error);
    if (error !== 0 && error !== tolerated) throw new Error(`ZooKeeper answered ${operation} with error ${error}`);
    return reply.subarray(REPLY.body);
  }

  // The protocol version, the last transaction seen, the timeout, and the id and password of no earlier session.
  await exchange(int(0), long0, int(SESSION_MS), long0, sized(Buffer.alloc(16)));
  const emptyNode = [string(''), int(1), int(ALL_PERMISSIONS), string('world'), string('anyone'), int(0)];
  return {
    prepare: () => call('create', [string(ROOT), ...emptyNode], NODE_EXISTS),
    async write(id) {
      await call('create', [string(`${ROOT}/${id}`), ...emptyNode]);
    },
    async readAll() {
      // A follower may lag until it is told to catch up.
      await call('sync', [string(ROOT)]);
      return stringsIn(await call('getChildren', [string(ROOT), Buffer.of(0)]));
    },
  };
}
