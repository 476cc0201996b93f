import type { Socket } from 'node:net';
import type { ZodType } from 'zod';
import { parseJson } from '../base/json.ts';

/** Above the largest order, which is one with every parameter at its limit. */
const MAX_LINE_LENGTH = 4 * 2 ** 20;

export function writeMessage(socket: Socket, message: object): void {
  socket.write(`${JSON.stringify(message)}\n`);
}

/** One JSON message a line. Anything else ends the connection with an error. */
export function readMessages<T>(socket: Socket, schema: ZodType<T>, onMessage: (message: T) => void): void {
  let pending = '';
  socket.setEncoding('utf8');
  socket.on('data', (chunk: string) => {
    const lines = (pending + chunk).split('\n');
    pending = lines.pop() ?? '';
    if (pending.length > MAX_LINE_LENGTH) socket.destroy(new Error('a message is too long'));
    for (const line of lines) {
      if (socket.destroyed) return;
      const message = parseJson(schema, line);
      if (message === undefined) socket.destroy(new Error('a message is malformed'));
      else onMessage(message);
    }
  });
}
