import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';
import type { Connection, Credentials } from '../client.ts';

const PREFIX = 'ledger/';
const PAST_PREFIX = 'ledger0';

const encode = (key: string): string => Buffer.from(key).toString('base64');

/** Through etcd's JSON gateway, on one kept connection. */
export async function connect(credentials: Credentials, signal: AbortSignal): Promise<Connection> {
  const { host, port, username: name, password, 'ca.crt': ca } = credentials;
  const agent = new Agent({ keepAlive: true, maxSockets: 1, ca, rejectUnauthorized: ca !== undefined });
  signal.addEventListener('abort', () => agent.destroy());

  async function call<Answer>(path: string, body: object, headers = {}): Promise<Answer> {
    const sent = request({ host, port, agent, method: 'POST', path: `/v3/${path}`, headers });
    const [response] = (await once(sent.on('error', () => {}).end(JSON.stringify(body)), 'response')) as [
      IncomingMessage,
    ];
    const answer = await text(response);
    if (response.statusCode !== 200) throw new Error(`etcd answered ${response.statusCode}: ${answer}`);
    return JSON.parse(answer) as Answer;
  }

  const { token: authorization } = await call<{ token: string }>('auth/authenticate', { name, password });
  return {
    write: async (id) => void (await call('kv/put', { key: encode(PREFIX + id) }, { authorization })),
    async readAll() {
      const range = { key: encode(PREFIX), range_end: encode(PAST_PREFIX), keys_only: true };
      const { kvs = [] } = await call<{ kvs?: { key: string }[] }>('kv/range', range, { authorization });
      return kvs.map(({ key }) => Buffer.from(key, 'base64').toString().slice(PREFIX.length));
    },
  };
}
