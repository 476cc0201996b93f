/** Who may log in, and what each may do. Valkey is only ever told the digest of a password. */
import { createHash, createHmac } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DriverContext } from '../../agent/driver.ts';
import { sharedSecret } from '../../agent/keyring.ts';
import { ADMINISTRATOR, APPLICATION, RUN_FILE } from './names.ts';
import type { Command } from './resp.ts';

const EVERYTHING = ['~*', '&*', '+@all'];
const REPLICATION = ['+psync', '+replconf', '+ping', '+role'];

export const digestRule = (password: string): string => `#${createHash('sha256').update(password).digest('hex')}`;

export const administratorRules = (password: string): string[] => [
  ADMINISTRATOR,
  'on',
  digestRule(password),
  ...EVERYTHING,
];

/** Without a password nobody can log in. MIGRATE would let a client open connections from the member's pod. */
export const applicationRules = (password: string | undefined): string[] => [
  APPLICATION,
  'resetpass',
  ...(password === undefined ? [] : [digestRule(password)]),
  ...EVERYTHING,
  '-@admin',
  '-migrate',
];

/** A closed port alone would let in a client with a certificate from the user's own authority. It boots as off. */
export const switchApplication = (state: 'on' | 'off'): Command => ['ACL', 'SETUSER', APPLICATION, state];

/** Every member holds the same secret, and no client does. Without it a follower's user would be open on the plain port. */
export function followerPassword({ keyringDirectory }: DriverContext, user: string): string {
  return createHmac('sha256', sharedSecret(keyringDirectory)).update(user).digest('hex');
}

export const followerRules = (context: DriverContext, user: string): string[] => [
  user,
  'reset',
  'on',
  digestRule(followerPassword(context, user)),
  ...REPLICATION,
];

/** Whether the answer to ACL LIST gives the application this password. */
export const listsPassword = (users: string[], password: string): boolean =>
  users.some((user) => user.startsWith(`user ${APPLICATION} `) && user.split(' ').includes(digestRule(password)));

/** A `valkey-cli` that logs in as the administrator, unless it is told where to go. The Engine puts its folder first on the PATH. */
export function installCli({ runDirectory }: DriverContext, password: string): void {
  const directory = join(runDirectory, RUN_FILE.programs);
  const script = [
    '#!/bin/sh',
    'export PATH="${PATH#*:}"',
    'case " $* " in *" -u "* | *" -h "*) exec valkey-cli "$@" ;; esac',
    `export VALKEYCLI_AUTH=${password}`,
    `exec valkey-cli -s '${join(runDirectory, RUN_FILE.socket)}' --user ${ADMINISTRATOR} "$@"\n`,
  ];
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, 'valkey-cli'), script.join('\n'), { mode: 0o700 });
}
