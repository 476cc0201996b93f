// The built-in database of users. With no authenticator at all, anybody may connect.
import { z } from 'zod';
import { parsed, refusal, reply, route } from './api.ts';
import { write } from './cluster.ts';
import { get } from './table.ts';

const chain = () => (get('conf/authentication') ?? []).filter(({ enable }) => enable !== false);
const hasDatabase = () => chain().some(({ backend }) => backend === 'built_in_database');

export function admits(username, password) {
  return chain().length === 0 || (hasDatabase() && password !== undefined && get(`user/${username}`) === password);
}

function requireDatabase(id) {
  if (id !== 'password_based:built_in_database' || !hasDatabase())
    throw refusal(404, 'NOT_FOUND', "Authenticator not found in the 'global' scope");
}

route('POST /authentication/:id/users', async (id, request) => {
  requireDatabase(id);
  const { user_id, password } = parsed(z.object({ user_id: z.string(), password: z.string() }), request);
  if (get(`user/${user_id}`) !== undefined) throw refusal(409, 'ALREADY_EXISTS', 'User already exists');
  await write(`user/${user_id}`, password);
  return reply(201, { user_id });
});

route('PUT /authentication/:id/users/:user', async (id, user_id, request) => {
  requireDatabase(id);
  if (get(`user/${user_id}`) === undefined) throw refusal(404, 'NOT_FOUND', 'User not found');
  await write(`user/${user_id}`, parsed(z.object({ password: z.string() }), request).password);
  return { user_id };
});
