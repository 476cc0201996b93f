/** The image's etc folder is read-only, so all that is a node's own reaches it as variables, which beat every file. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DriverContext } from '../../agent/driver.ts';
import { derivedKey } from '../../agent/keyring.ts';
import { KEYRING_FILE } from '../../protocol/pod-layout.ts';
import { API_PORT } from './names.ts';
import { treeOfParameters } from './settings.ts';
import type { Tree } from './tree.ts';
import { merged } from './tree.ts';

export interface Identity {
  node: string;
  role: 'core' | 'replicant';
  discovery: string;
}

const PURPOSES = ['api key', 'cookie', 'dashboard'] as const;

/** The letter keeps HOCON from seeing a number. */
function derived({ keyringDirectory }: DriverContext, purpose: (typeof PURPOSES)[number]): string {
  return `b${derivedKey(keyringDirectory, `emqx ${purpose}`, 24).toString('hex')}`;
}

export const ownSecrets = (context: DriverContext): string[] => PURPOSES.map((purpose) => derived(context, purpose));

export const apiKeyOf = (context: DriverContext): string => `baton:${derived(context, 'api key')}`;

function inMemory({ runDirectory }: DriverContext, name: string, text: string): string {
  const file = join(runDirectory, `emqx-${name}`);
  writeFileSync(file, text, { mode: 0o600 });
  return file;
}

/** Members know each other by their authority alone: a replicant's address is in no certificate. */
function mutualTls(context: DriverContext): Record<string, string> {
  const file = (name: string): string => join(context.keyringDirectory, name);
  const [certificate, key, authority] = [KEYRING_FILE.certificate, KEYRING_FILE.key, KEYRING_FILE.authority];
  const both = `{certfile, "${file(certificate)}"}, {keyfile, "${file(key)}"}, {cacertfile, "${file(authority)}"}, {verify, verify_peer}`;
  const options = `[{server, [${both}, {fail_if_no_peer_cert, true}]},\n {client, [${both}, {server_name_indication, disable}]}].\n`;
  return {
    EMQX_CLUSTER__PROTO_DIST: 'inet_tls',
    EMQX_SSL_DIST_OPTFILE: inMemory(context, 'ssl-dist.conf', options),
    EMQX_RPC__PROTOCOL: 'ssl',
    EMQX_RPC__PORT_DISCOVERY: 'manual',
    EMQX_RPC__INSECURE_FALLBACK: 'false',
    EMQX_RPC__CERTFILE: JSON.stringify(file(certificate)),
    EMQX_RPC__KEYFILE: JSON.stringify(file(key)),
    EMQX_RPC__CACERTFILE: JSON.stringify(file(authority)),
  };
}

/** EMQX's start script passes this variable on as an argument, so a real key goes by file. */
export function licenceVariable(context: DriverContext, licence: string): Record<string, string> {
  const isWord = licence === 'default' || licence === 'evaluation';
  return { EMQX_LICENSE__KEY: isWord ? licence : `file://${inMemory(context, 'licence', licence)}` };
}

export function environmentOf(context: DriverContext, identity: Identity, startup: Tree): Record<string, string> {
  const logDirectory = join(context.dataDirectory, 'log');
  mkdirSync(logDirectory, { recursive: true });
  const settings = merged(
    { dashboard: { default_password: derived(context, 'dashboard') } },
    startup,
    treeOfParameters(context.startupParameters),
  );
  // A whole root in one variable, since EMQX would only ignore a variable that names a misspelt key.
  const variables = Object.entries(settings).map(([root, value]): [string, string] => [
    `EMQX_${root.toUpperCase()}`,
    JSON.stringify(value),
  ]);
  const keyFile = identity.role === 'core' && inMemory(context, 'api-keys', `${apiKeyOf(context)}\n`);
  return {
    ...Object.fromEntries(variables),
    EMQX_LOG_DIR: logDirectory,
    EMQX_NODE__NAME: identity.node,
    EMQX_NODE__ROLE: identity.role,
    EMQX_NODE__COOKIE: derived(context, 'cookie'),
    EMQX_NODE__DATA_DIR: JSON.stringify(context.dataDirectory),
    EMQX_CLUSTER__DISCOVERY_STRATEGY: 'dns',
    EMQX_CLUSTER__DNS__RECORD_TYPE: 'srv',
    EMQX_CLUSTER__DNS__NAME: JSON.stringify(identity.discovery),
    EMQX_DASHBOARD__LISTENERS__HTTP__BIND: String(API_PORT),
    ...(keyFile && { EMQX_API_KEY__BOOTSTRAP_FILE: JSON.stringify(keyFile) }),
    ...mutualTls(context),
  };
}
