import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import type { Api } from './api.ts';
import { isRefusal } from './api.ts';
import { APPLICATION } from './names.ts';

const USERS = `/authentication/${encodeURIComponent('password_based:built_in_database')}/users`;
const LOGIN_MS = 5000;

const CONNECT = 0x10;
const CONNACK = 0x20;
const DISCONNECT = Buffer.from([0xe0, 0]);
/** MQTT 3.1.1, with a user, a password and a clean session, and a keep-alive of 10 s. */
const CONNECT_OPTIONS = Buffer.from([4, 0xc2, 0, 10]);

export async function setPassword(api: Api, password: string, signal: AbortSignal): Promise<void> {
  try {
    await api.send('POST', USERS, { user_id: APPLICATION, password }, signal);
  } catch (error) {
    if (!isRefusal(error, 'ALREADY_EXISTS')) throw error;
    await api.send('PUT', `${USERS}/${APPLICATION}`, { password }, signal);
  }
}

function field(text: string): Buffer {
  const bytes = Buffer.from(text);
  return Buffer.concat([Buffer.from([bytes.length >> 8, bytes.length]), bytes]);
}

const lengthBytes = (length: number): number[] =>
  length < 128 ? [length] : [(length & 127) | 128, ...lengthBytes(length >> 7)];

/** Logs in as the application would. */
export async function acceptsPassword(
  server: { host: string; port: number },
  password: string,
  signal: AbortSignal,
): Promise<boolean> {
  const login = [`baton-${randomUUID()}`, APPLICATION, password].map(field);
  const body = Buffer.concat([field('MQTT'), CONNECT_OPTIONS, ...login]);
  const socket = connect(server).on('error', () => {});
  try {
    socket.write(Buffer.concat([Buffer.from([CONNECT, ...lengthBytes(body.length)]), body]));
    const deadline = { signal: AbortSignal.any([signal, AbortSignal.timeout(LOGIN_MS)]) };
    const [answer] = (await once(socket, 'data', deadline)) as [Buffer];
    socket.write(DISCONNECT);
    return answer[0] === CONNACK && answer[3] === 0;
  } finally {
    socket.destroySoon();
  }
}
