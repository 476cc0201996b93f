/** The little of NATS's client protocol that the agent needs: one login and one request on a connection. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { connect } from 'node:net';
import { addAbortSignal } from 'node:stream';
import { connect as secure } from 'node:tls';
import type { DriverContext } from '../../agent/driver.ts';

const DEADLINE_MS = 2000;
const END = '\r\n';

export interface Login {
  server: Pick<DriverContext, 'port' | 'tlsMode'>;
  user: string;
  password: string;
}

interface Frame {
  line: string;
  payload?: string;
}

/** The server's refusal, in its own words. */
class Refusal extends Error {}

export async function* framesIn(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Frame> {
  let held = Buffer.alloc(0);
  for await (const chunk of chunks) {
    held = Buffer.concat([held, chunk]);
    for (let lineEnd = held.indexOf(END); lineEnd >= 0; lineEnd = held.indexOf(END)) {
      const line = held.toString('utf8', 0, lineEnd);
      const start = lineEnd + END.length;
      const size = line.startsWith('MSG ') ? Number(line.split(' ').at(-1)) : undefined;
      const next = size === undefined ? start : start + size + END.length;
      if (held.length < next) break;
      yield size === undefined ? { line } : { line, payload: held.toString('utf8', start, start + size) };
      held = held.subarray(next);
    }
  }
}

/** The server greets in the clear. This is the pod's own loopback, which a user's certificate need not name. */
async function secured(socket: Socket, signal: AbortSignal): Promise<Socket> {
  await once(socket, 'data', { signal });
  return addAbortSignal(signal, secure({ socket, rejectUnauthorized: false }));
}

/** Logs in, sends the commands, and gives what comes back until the deadline. */
async function* converse(
  { server, user, password }: Login,
  commands: string[],
  outer: AbortSignal,
): AsyncGenerator<Frame> {
  const late = AbortSignal.timeout(DEADLINE_MS);
  const signal = AbortSignal.any([outer, late]);
  let socket = addAbortSignal(signal, connect(server.port, '127.0.0.1')).on('error', () => {});
  const hello = JSON.stringify({ verbose: false, headers: true, name: 'baton-agent', user, pass: password });
  try {
    if (server.tlsMode === 'Required') socket = await secured(socket, signal);
    socket.write([`CONNECT ${hello}`, ...commands, ''].join(END));
    for await (const frame of framesIn(socket)) {
      if (frame.line.startsWith('-ERR')) throw new Refusal(`nats-server refused the agent: ${frame.line.slice(5)}`);
      yield frame;
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (!late.aborted)
      throw new Error(`nats-server did not answer (${(error as NodeJS.ErrnoException).code})`, { cause: error });
  } finally {
    socket.destroy();
  }
}

/** Fails unless the server lets this user in. */
export async function logIn(login: Login, signal: AbortSignal): Promise<void> {
  for await (const { line } of converse(login, ['PING'], signal)) if (line === 'PONG') return;
  throw new Error(`nats-server did not answer within ${DEADLINE_MS / 1000} s`);
}

export interface Request {
  subject: string;
  header?: string;
  body?: object;
}

/** Gives each reply that comes before the deadline. There may be none. */
export async function* request(login: Login, { subject, header, body }: Request, signal: AbortSignal): AsyncGenerator {
  const inbox = `_INBOX.${randomUUID()}`;
  const head = ['NATS/1.0', ...(header === undefined ? [] : [header]), '', ''].join(END);
  const message = head + (body ? JSON.stringify(body) : '');
  const commands = [`SUB ${inbox} 1`, `HPUB ${subject} ${inbox} ${head.length} ${Buffer.byteLength(message)}`, message];
  for await (const { payload } of converse(login, commands, signal)) if (payload) yield JSON.parse(payload);
}
