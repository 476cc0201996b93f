/**
 * Lets etcdctl in as root if it shows the members' certificate. etcd could do that itself, but would then ask every
 * client on every TLS port for a certificate.
 */
import type { ClientHttp2Stream, IncomingHttpHeaders, ServerHttp2Stream } from 'node:http2';
import { connect, createSecureServer } from 'node:http2';
import type { DriverContext } from '../../agent/driver.ts';
import { memberCredentials } from '../../agent/keyring.ts';
import { messageOf } from '../../base/logger.ts';
import { ADMIN_PORT, LOCAL_PORT } from './names.ts';

const GRPC_UNAVAILABLE = 14;

function refuse(stream: ServerHttp2Stream, error: unknown): void {
  if (stream.headersSent || stream.destroyed) return void stream.destroy();
  const status = { 'grpc-status': GRPC_UNAVAILABLE, 'grpc-message': encodeURIComponent(messageOf(error)) };
  stream.respond({ 'content-type': 'application/grpc', ...status }, { endStream: true });
}

function relay(stream: ServerHttp2Stream, call: ClientHttp2Stream): void {
  let trailers: IncomingHttpHeaders = {};
  call.on('trailers', (last: IncomingHttpHeaders) => (trailers = last));
  call.on('error', (error) => refuse(stream, error));
  call.on('response', (headers) => {
    if (stream.destroyed) return;
    // A call that fails at once has its status in these headers, and nothing after them.
    if ('grpc-status' in headers) return stream.respond(headers, { endStream: true });
    stream.respond(headers, { waitForTrailers: true });
    call.pipe(stream.on('wantTrailers', () => stream.sendTrailers(trailers)));
  });
  stream.pipe(call);
}

/** Gives a function that has it take a new keyring. */
export function openAdminDoor({ keyringDirectory, log }: DriverContext, rootToken: () => Promise<string>): () => void {
  async function pass(stream: ServerHttp2Stream, headers: IncomingHttpHeaders): Promise<void> {
    const token = headers.token ?? (await rootToken());
    if (stream.destroyed) return;
    const etcd = connect(`http://127.0.0.1:${LOCAL_PORT}`).on('error', () => {});
    stream.on('close', () => etcd.destroy());
    relay(stream, etcd.request({ ...headers, ':scheme': 'http', token }, { endStream: false }));
  }
  const server = createSecureServer({
    ...memberCredentials(keyringDirectory),
    requestCert: true,
    rejectUnauthorized: true,
  });
  server.on('stream', (stream, headers) => {
    stream.on('error', () => {});
    pass(stream, headers).catch((error: unknown) => refuse(stream, error));
  });
  server.on('error', (error) => log.warn({ error: messageOf(error) }, 'cannot let administrators in'));
  server.listen(ADMIN_PORT, '127.0.0.1').unref();
  return () => server.setSecureContext(memberCredentials(keyringDirectory));
}
