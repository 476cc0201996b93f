import { request } from 'node:http';
import { z } from 'zod';
import type { Login } from '../../protocol/source.ts';
import { exchange } from './exchange.ts';
import { jsonOf } from './gateway.ts';
import { ROOT } from './names.ts';

const ANSWER_MS = 10_000;

const login = z.object({ token: z.string() });

/** Calls the JSON gateway of a member that is being adopted, as its administrator if there is a password. */
export async function askOldMember(
  { host, port, username: name = ROOT, password }: Login,
  method: string,
  body: object,
  signal: AbortSignal,
): Promise<unknown> {
  const post = async (path: string, sent: object, headers = {}): Promise<unknown> => {
    const asking = request({ host, port, method: 'POST', path: `/v3/${path}`, headers, agent: false, signal });
    return jsonOf(await exchange(asking, JSON.stringify(sent), ANSWER_MS));
  };
  if (password === undefined) return post(method, body);
  return post(method, body, { authorization: login.parse(await post('auth/authenticate', { name, password })).token });
}
