import { Valkey } from 'iovalkey';
import type { Connection, Credentials } from '../../../src/check/client.ts';
import { connect as connectTo } from '../../../src/check/clients/valkey.ts';

export { isRefusal } from '../../../src/check/clients/valkey.ts';

/** Asks a sentinel for the primary, and makes sure that it still is one, as Sentinel's guidelines for clients say. */
export async function connect({ host, port }: Credentials, signal: AbortSignal): Promise<Connection> {
  async function ask(at: string, on: string, command: string, ...words: string[]): Promise<string[]> {
    const client = new Valkey({ host: at, port: Number(on), enableReadyCheck: false, retryStrategy: () => null });
    client.on('error', () => {});
    return (await client.call(command, ...words).finally(() => client.disconnect())) as string[];
  }
  const [primary = '', primaryPort = ''] = await ask(host, port, 'sentinel', 'get-master-addr-by-name', 'main');
  const [role] = await ask(primary, primaryPort, 'role');
  if (role !== 'master') throw new Error(`${primary} is no longer the primary`);
  signal.throwIfAborted();
  return connectTo({ host: primary, port: primaryPort }, signal);
}
