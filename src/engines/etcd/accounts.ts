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

type Step = [method: string, body: object];

const applicationSteps = (password: string): Step[] => [
  ['role/add', { name: APPLICATION }],
  ['role/grant', { name: APPLICATION, perm: { permType: 'READWRITE', key: ZERO_BYTE, range_end: ZERO_BYTE } }],
  ['user/add', { name: APPLICATION, password }],
  ['user/grant', { user: APPLICATION, role: APPLICATION }],
];

/** May be cut short and repeated. */
async function takeSteps(gateway: Gateway, steps: Step[], signal: AbortSignal): Promise<void> {
  for (const [method, body] of steps) await isRefused(gateway.asRoot(`auth/${method}`, body, signal), 'already exists');
}

/** Authentication comes on last, so where it is on, all the rest is done. */
export function enableAuthentication(gateway: Gateway, password: string, signal: AbortSignal): Promise<void> {
  const root: Step[] = [
    ['role/add', { name: ROOT }],
    ['user/add', { name: ROOT, options: { no_password: true } }],
    ['user/grant', { user: ROOT, role: ROOT }],
  ];
  return takeSteps(gateway, [...root, ...applicationSteps(password), ['enable', {}]], signal);
}

export async function acceptsPassword(gateway: Gateway, password: string, signal: AbortSignal): Promise<boolean> {
  const login = gateway.anonymously('auth/authenticate', { name: APPLICATION, password }, signal);
  return !(await isRefused(login, 'authentication failed'));
}

/**
 * It tries the password first, because setting even the same one again voids every client's token.
 * An adopted group may have authentication off, which stays so, or lack the user.
 */
export async function ensurePassword(gateway: Gateway, password: string, signal: AbortSignal): Promise<void> {
  if (!(await requiresAuthentication(gateway, signal)) || (await acceptsPassword(gateway, password, signal))) return;
  const change = gateway.asRoot('auth/user/changepw', { name: APPLICATION, password }, signal);
  if (await isRefused(change, 'user name not found')) await takeSteps(gateway, applicationSteps(password), signal);
}
