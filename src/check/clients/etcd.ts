import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import type { Connection, Credentials } from '../client.ts';
import { tlsOf } from '../client.ts';

const PREFIX = 'ledger/';
const PAST_PREFIX = 'ledger0';

/** Outlives a connection, because logging in costs etcd a bcrypt. */
let token: string | undefined;

const encode = (key: string): string => Buffer.from(key).toString('base64');

/** Through etcd's JSON gateway, on one kept connection. */
export async function connect(credentials: Credentials, signal: AbortSignal): Promise<Connection> {
  const { host, port, username: name, password } = credentials;
  const tls = tlsOf(credentials);
  const { Agent, request } = tls ? https : http;
  const agent = new Agent({ keepAlive: true, maxSockets: 1, ...tls });
  signal.addEventListener('abort', () => agent.destroy());

  async function call<Answer>(path: string, body: object, headers = {}): Promise<Answer> {
    const sent = request({ host, port, agent, method: 'POST', path: `/v3/${path}`, headers });
    const [response] = (await once(sent.on('error', () => {}).end(JSON.stringify(body)), 'response')) as [
      IncomingMessage,
    ];
    const answer = await text(response);
    if (/invalid auth token|auth store is old/.test(answer)) token = undefined;
    if (response.statusCode !== 200) throw new Error(`etcd answered ${response.statusCode}: ${answer}`);
    return JSON.parse(answer) as Answer;
  }

  if (password !== undefined) token ??= (await call<{ token: string }>('auth/authenticate', { name, password })).token;
  const login = token === undefined ? {} : { authorization: token };
  return {
    async write(id) {
      await call('kv/put', { key: encode(PREFIX + id) }, login);
    },
    async readAll() {
      const range = { key: encode(PREFIX), range_end: encode(PAST_PREFIX), keys_only: true };
      const { kvs = [] } = await call<{ kvs?: { key: string }[] }>('kv/range', range, login);
      return kvs.map(({ key }) => Buffer.from(key, 'base64').toString().slice(PREFIX.length));
    },
  };
}
