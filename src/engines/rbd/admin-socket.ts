import { connect } from 'node:net';
import { addAbortSignal } from 'node:stream';
import { buffer } from 'node:stream/consumers';

/** Asks a Ceph daemon on its own socket. The request ends with a NUL, and the answer comes after four bytes of length. */
export async function askDaemon(path: string, prefix: string, signal: AbortSignal): Promise<unknown> {
  // Node 20 would leave a listener on the caller's signal for each call.
  const socket = addAbortSignal(signal, connect(path));
  socket.write(`${JSON.stringify({ prefix, format: 'json' })}\0`);
  return JSON.parse((await buffer(socket)).subarray(4).toString());
}
