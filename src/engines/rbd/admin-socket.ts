import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';

/** Asks a Ceph daemon on its own socket. The request ends with a NUL, and the answer comes after four bytes of length. */
export async function askDaemon(path: string, prefix: string, signal: AbortSignal): Promise<unknown> {
  const socket = connect({ path, signal });
  socket.write(`${JSON.stringify({ prefix, format: 'json' })}\0`);
  return JSON.parse((await buffer(socket)).subarray(4).toString());
}
