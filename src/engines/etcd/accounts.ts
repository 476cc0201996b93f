import type { Gateway } from './gateway.ts';
import { isRefusal } from './gateway.ts';
import { APPLICATION, ROOT } from './names.ts';

/** From this key to this key is, for etcd, every key. */
const ZERO_BYTE = 'AA==';

/** True if the call is refused for that reason, and false if it succeeds. */
async function isRefused(call: Promise<unknown>, reason: string): Promise<boolean> {
  try {
    await call;
    return false;
  } catch (error) {
    if (isRefusal(error, reason)) return true;
    throw error;
  }
}

export function requiresAuthentication(gateway: Gateway, signal: AbortSignal): Promise<boolean> {
  const read = gateway.anonymously('kv/range', { key: ZERO_BYTE, serializable: true }, signal);
  return isRefused(read, 'user name is empty');
}

/** May be cut short and repeated. Authentication comes on last, so where it is on, all the rest is done. */
export async function enableAuthentication(gateway: Gateway, password: string, signal: AbortSignal): Promise<void> {
  const steps: [string, object][] = [
    ['role/add', { name: ROOT }],
    ['role/add', { name: APPLICATION }],
    ['role/grant', { name: APPLICATION, perm: { permType: 'READWRITE', key: ZERO_BYTE, range_end: ZERO_BYTE } }],
    ['user/add', { name: ROOT, options: { no_password: true } }],
    ['user/add', { name: APPLICATION, password }],
    ['user/grant', { user: ROOT, role: ROOT }],
    ['user/grant', { user: APPLICATION, role: APPLICATION }],
    ['enable', {}],
  ];
  for (const [method, body] of steps) await isRefused(gateway.asRoot(`auth/${method}`, body, signal), 'already exists');
}

export async function acceptsPassword(gateway: Gateway, password: string, signal: AbortSignal): Promise<boolean> {
  const login = gateway.anonymously('auth/authenticate', { name: APPLICATION, password }, signal);
  return !(await isRefused(login, 'authentication failed'));
}

/** It tries the password first, because setting even the same one again voids every client's token. */
export async function ensurePassword(gateway: Gateway, password: string, signal: AbortSignal): Promise<void> {
  if (!(await acceptsPassword(gateway, password, signal)))
    await gateway.asRoot('auth/user/changepw', { name: APPLICATION, password }, signal);
}
