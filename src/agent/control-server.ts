import type { SecureContextOptions, Server, TLSSocket } from 'node:tls';
import { createServer } from 'node:tls';
import type { Logger } from '../base/logger.ts';
import { readMessages, writeMessage } from '../protocol/framing.ts';
import { toAgent } from '../protocol/messages.ts';
import { OPERATOR_IDENTITY } from '../protocol/pod-layout.ts';
import type { Supervised } from './departure.ts';
import type { Keyring } from './keyring.ts';
import { memberCredentials } from './keyring.ts';

const HANDSHAKE_MS = 10_000;
/** An operator that has left this much unread is gone. */
const MAX_UNSENT_BYTES = 2 ** 20;

/** Streams observations to, and takes orders from, callers that hold this set's operator certificate. */
export function createControlServer(member: Supervised, keyring: Keyring, log: Logger): Server {
  const context = (): SecureContextOptions => ({ ...memberCredentials(keyring.directory), minVersion: 'TLSv1.3' });
  const options = { requestCert: true, rejectUnauthorized: true, handshakeTimeout: HANDSHAKE_MS, noDelay: true };
  const server = createServer({ ...context(), ...options }, (socket) => serve(member, keyring, socket, log));
  keyring.onChange(() => server.setSecureContext(context()));
  return server;
}

function serve(member: Supervised, keyring: Keyring, socket: TLSSocket, log: Logger): void {
  socket.on('error', (error: Error) => log.debug({ error: error.message }, 'an operator connection failed'));
  if (socket.getPeerCertificate().subject.CN !== OPERATOR_IDENTITY) {
    log.warn({ caller: socket.remoteAddress }, "refused a caller whose certificate is not the operator's");
    socket.destroy();
    return;
  }
  const unsubscribe = member.feed.subscribe((message) => {
    if (socket.writableLength > MAX_UNSENT_BYTES) socket.destroy();
    else writeMessage(socket, message);
  });
  socket.on('close', unsubscribe);
  readMessages(socket, toAgent, (message) =>
    message.type === 'rekey' ? keyring.take(message.files) : member.receive(message),
  );
}
