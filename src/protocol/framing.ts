import type { Socket } from 'node:net';
import { StringDecoder } from 'node:string_decoder';
import type { ZodType } from 'zod';
import { parseJson } from '../base/json.ts';

/** Above the largest order, which is one with every parameter at its limit. */
const MAX_LINE_LENGTH = 4 * 2 ** 20;

export function writeMessage(socket: Socket, message: object): void {
  socket.write(`${JSON.stringify(message)}\n`);
}

/** Gives a function that takes what the socket reads: one JSON message a line. Anything else ends the connection. */
export function messageReader<T>(
  socket: Socket,
  schema: ZodType<T>,
  onMessage: (message: T) => void,
): (bytes: Buffer) => void {
  const decoder = new StringDecoder('utf8');
  let pending = '';
  return (bytes) => {
    const lines = (pending + decoder.write(bytes)).split('\n');
    pending = lines.pop() ?? '';
    if (pending.length > MAX_LINE_LENGTH) socket.destroy(new Error('a message is too long'));
    for (const line of lines) {
      if (socket.destroyed) return;
      const message = parseJson(schema, line);
      if (message === undefined) socket.destroy(new Error('a message is malformed'));
      else onMessage(message);
    }
  };
}

export function readMessages<T>(socket: Socket, schema: ZodType<T>, onMessage: (message: T) => void): void {
  socket.on('data', messageReader(socket, schema, onMessage));
}
