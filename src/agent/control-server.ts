import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Server, TLSSocket } from 'node:tls';
import { createServer } from 'node:tls';
import type { Logger } from '../base/logger.ts';
import { readMessages, writeMessage } from '../protocol/framing.ts';
import { toAgent } from '../protocol/messages.ts';
import { KEYRING_FILE, OPERATOR_IDENTITY } from '../protocol/pod-layout.ts';
import type { Supervised } from './departure.ts';

const HANDSHAKE_MS = 10_000;
/** An operator that has left this much unread is gone. */
const MAX_UNSENT_BYTES = 2 ** 20;

/** Streams observations to, and takes orders from, callers that hold this set's operator certificate. */
export function createControlServer(member: Supervised, keyringDirectory: string, log: Logger): Server {
  const read = (file: string): Buffer => readFileSync(join(keyringDirectory, file));
  const options = {
    ca: read(KEYRING_FILE.authority),
    cert: read(KEYRING_FILE.certificate),
    key: read(KEYRING_FILE.key),
    requestCert: true,
    rejectUnauthorized: true,
    minVersion: 'TLSv1.3',
    handshakeTimeout: HANDSHAKE_MS,
    noDelay: true,
  } as const;
  return createServer(options, (socket) => serve(member, socket, log));
}

function serve(member: Supervised, socket: TLSSocket, log: Logger): void {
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
  readMessages(socket, toAgent, (message) => member.receive(message));
}
