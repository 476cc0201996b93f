import { Valkey } from 'iovalkey';
import type { Connection, Credentials } from '../client.ts';
import { tlsOf } from '../client.ts';

const KEY = 'ledger';

export async function connect(credentials: Credentials, signal: AbortSignal): Promise<Connection> {
  const { host, port, username, password } = credentials;
  const once = { lazyConnect: true, enableReadyCheck: false, enableOfflineQueue: false, retryStrategy: () => null };
  const client = new Valkey({ host, port: Number(port), username, password, tls: tlsOf(credentials), ...once });
  signal.addEventListener('abort', () => client.disconnect());
  // A failed `connect` says only that the connection closed.
  await new Promise((resolve, reject) => {
    client.on('error', reject).connect().then(resolve, reject);
  });
  return {
    async write(id) {
      await client.sadd(KEY, id);
    },
    readAll: () => client.smembers(KEY),
  };
}

/** Valkey answers with an error only for a command that it did not run. */
export function isRefusal(error: unknown): boolean {
  return error instanceof Error && error.name === 'ReplyError';
}
