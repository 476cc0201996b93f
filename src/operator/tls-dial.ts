import type { SecureContext } from 'node:tls';
import { connect, createSecureContext } from 'node:tls';
import type { Logger } from '../base/logger.ts';
import type { OperatorCredentials } from '../members/keyring.ts';
import type { Dial } from '../members/link.ts';
import { readMessages, writeMessage } from '../protocol/framing.ts';
import { fromAgent } from '../protocol/messages.ts';

const REFUSALS = ['ECONNREFUSED', 'ECONNRESET', 'EPIPE'];
const NETWORK_FAULTS = ['ETIMEDOUT', 'EHOSTUNREACH', 'ENETUNREACH'];

export function tlsDial(port: number, log: Logger): Dial {
  const contexts = new WeakMap<OperatorCredentials, SecureContext>();
  return ({ ip, host, credentials }, listeners) => {
    let isOpen = true;
    let isRefused = true;
    const closed = (): void => {
      if (isOpen) listeners.onClose(isRefused);
    };
    try {
      const { authority: ca, certificate: cert, key } = credentials;
      contexts.set(credentials, contexts.get(credentials) ?? createSecureContext({ ca, cert, key }));
    } catch {
      log.warn({ host }, 'the keyring Secret holds no usable certificate');
      isRefused = false;
      setImmediate(closed);
      return { send: () => {}, close: () => (isOpen = false) };
    }
    const socket = connect({ host: ip, port, servername: host, secureContext: contexts.get(credentials) });
    socket.setNoDelay(true).on('close', closed);
    socket.on('error', ({ code = '', message }: NodeJS.ErrnoException) => {
      isRefused = REFUSALS.includes(code);
      if (!isRefused && !NETWORK_FAULTS.includes(code)) log.warn({ host, error: message }, 'cannot talk to an agent');
    });
    readMessages(socket, fromAgent, (message) => listeners.onMessage(message));
    return {
      send: (message) => writeMessage(socket, message),
      close: () => {
        isOpen = false;
        socket.destroy();
      },
    };
  };
}
