/**
 * Every member signs and checks tokens with one key, so a client's token is good on all of them. The agent holds that
 * key too and signs its own, so root needs no password, and nothing in etcd's data depends on the keyring.
 */
import { createHmac } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DriverContext } from '../../agent/driver.ts';
import { derivedKey } from '../../agent/keyring.ts';
import { ROOT } from './names.ts';

const ROOT_TOKEN_SECONDS = 300;

export const tokenKeyPath = ({ runDirectory }: DriverContext): string => join(runDirectory, 'etcd-token.key');

/** Derives the key from the members' shared secret, and writes it where etcd reads it as it starts. */
export function installTokenKey(context: DriverContext): Buffer {
  const key = derivedKey(context.keyringDirectory, 'etcd tokens');
  writeFileSync(tokenKeyPath(context), key, { mode: 0o600 });
  return key;
}

/** `revision` is that of etcd's users and roles. It compares that only for access to keys. */
export function rootToken(key: Buffer, revision = 1): string {
  const claims = { username: ROOT, revision, exp: Math.floor(Date.now() / 1000) + ROOT_TOKEN_SECONDS };
  const signed = [{ alg: 'HS256', typ: 'JWT' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${createHmac('sha256', key).update(signed).digest('base64url')}`;
}
