/**
 * Every member signs and checks tokens with one key, so a client's token is good on all of them. The agent holds that
 * key too and signs its own, so root needs no password, and nothing in etcd's data depends on the keyring.
 */
import { createHmac, hkdfSync } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DriverContext } from '../../agent/driver.ts';
import { KEYRING_FILE } from '../../protocol/pod-layout.ts';
import { ROOT } from './names.ts';

const ROOT_TOKEN_SECONDS = 300;

export const tokenKeyPath = ({ runDirectory }: DriverContext): string => join(runDirectory, 'etcd-token.key');

/** Derives the key from the members' private key, and writes it where etcd reads it as it starts. */
export function installTokenKey(context: DriverContext): Buffer {
  const secret = readFileSync(join(context.keyringDirectory, KEYRING_FILE.key));
  const key = Buffer.from(hkdfSync('sha256', secret, '', 'baton etcd tokens', 32));
  writeFileSync(tokenKeyPath(context), key, { mode: 0o600 });
  return key;
}

export function rootToken(key: Buffer): string {
  // etcd compares the revision only for access to keys, which the agent does not need.
  const claims = { username: ROOT, revision: 1, exp: Math.floor(Date.now() / 1000) + ROOT_TOKEN_SECONDS };
  const signed = [{ alg: 'HS256', typ: 'JWT' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${createHmac('sha256', key).update(signed).digest('base64url')}`;
}
