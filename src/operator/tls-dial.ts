import type { SecureContext } from 'node:tls';
import { connect, createSecureContext } from 'node:tls';
import type { Logger } from '../base/logger.ts';
import type { OperatorCredentials } from '../members/keyring/contents.ts';
import type { Dial } from '../members/link.ts';
import { messageReader, writeMessage } from '../protocol/framing.ts';
import { fromAgent } from '../protocol/messages.ts';

const READ_BYTES = 2 ** 16;
const REFUSALS = ['ECONNREFUSED', 'ECONNRESET', 'EPIPE'];
const NETWORK_FAULTS = ['ETIMEDOUT', 'EHOSTUNREACH', 'ENETUNREACH'];

export function tlsDial(port: number, log: Logger): Dial {
  const contexts = new WeakMap<OperatorCredentials, SecureContext>();
  // All connections read into it. Through streams, each heartbeat would allocate a buffer of its own.
  const buffer = Buffer.alloc(READ_BYTES);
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
    const callback = (length: number): boolean => {
      read(buffer.subarray(0, length));
      return true;
    };
    const target = { host: ip, port, servername: host, secureContext: contexts.get(credentials) };
    const options = { ...target, onread: { buffer, callback } };
    const socket = connect(options);
    const read = messageReader(socket, fromAgent, (message) => listeners.onMessage(message));
    socket.setNoDelay(true).on('close', closed);
    socket.on('error', ({ code = '', message }: NodeJS.ErrnoException) => {
      isRefused = REFUSALS.includes(code);
      if (!isRefused && !NETWORK_FAULTS.includes(code)) log.warn({ host, error: message }, 'cannot talk to an agent');
    });
    return {
      send: (message) => writeMessage(socket, message),
      close: () => {
        isOpen = false;
        socket.destroy();
      },
    };
  };
}
