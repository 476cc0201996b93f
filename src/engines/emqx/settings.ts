/** Sorts what users ask for into what EMQX reads only as it starts, and what it takes while it runs. */
import { join } from 'node:path';
import type { DriverContext } from '../../agent/driver.ts';
import { messageOf } from '../../base/logger.ts';
import type { ConfigDocument } from '../../protocol/messages.ts';
import { KEYRING_FILE } from '../../protocol/pod-layout.ts';
import { typedValue } from '../typed-value.ts';
import { parseHocon } from './hocon.ts';
import type { Tree, Value } from './tree.ts';
import { isTree, merged, nested, valueAt } from './tree.ts';

export const LICENCE_KEY = 'license.key';
export const SINGLE_NODE_LICENCE = 'default';
export const LICENCE_FIX = `put one under the key ${LICENCE_KEY} of a Secret in the cores' configFrom`;

/** The API refuses the first three. It takes the others, to no effect or at the cost of the API itself. */
const STARTUP_ROOTS = ['node', 'rpc', 'cluster', 'durable_sessions', 'durable_storage', 'dashboard'];

const RESERVED = [
  ['node.name', 'node.cookie', 'node.role', 'node.db_role', 'node.data_dir', 'node.db_backend'],
  ['cluster.name', 'cluster.discovery_strategy', 'cluster.dns', 'cluster.proto_dist'],
  ['rpc.protocol', 'rpc.driver', 'rpc.port_discovery', 'rpc.certfile', 'rpc.keyfile', 'rpc.cacertfile'],
  ['rpc.insecure_fallback', 'rpc.server_port', 'rpc.tcp_server_port', 'rpc.ssl_server_port'],
  ['dashboard.listeners.http', 'api_key'],
  ['listeners.tcp.default.bind', 'listeners.tcp.default.enable', 'listeners.tcp.default.enabled'],
].flat();

const PASSWORDS = { mechanism: 'password_based', backend: 'built_in_database' };

export interface Settings {
  /** Of one node. */
  startup: Tree;
  /** Of the whole cluster, by root. */
  live: Tree;
}

/** Settings that will not do, whoever found that out. */
export class Rejection extends Error {
  override readonly name = 'Rejection';
}

function treeOf({ secret, key, text }: ConfigDocument): Tree {
  if (key === LICENCE_KEY) return { license: { key: text.trim() } };
  const where = `key ${key} of Secret ${secret}`;
  if (!/\.(conf|hocon)$/.test(key)) throw new Rejection(`${where}: name it *.conf, *.hocon or ${LICENCE_KEY}`);
  try {
    return parseHocon(text);
  } catch (error) {
    throw new Rejection(`${where}, ${messageOf(error)}`);
  }
}

export function treeOfParameters(parameters: Record<string, string>): Tree {
  const own = Object.entries(parameters).filter(([name]) => !name.startsWith('evacuation.'));
  return merged(...own.map(([name, text]) => nested(name.split('.'), typedValue(text))));
}

/** The application's authenticator comes first. It passes a user that it does not know on to the next. */
function authenticators(given: Value | undefined): Value[] {
  const all = [given ?? []].flat();
  const isBuiltIn = (one: Value): one is Tree =>
    isTree(one) && one.mechanism === PASSWORDS.mechanism && one.backend === PASSWORDS.backend;
  const own = { ...all.find(isBuiltIn), ...PASSWORDS, user_id_type: 'username', enable: true };
  return [own, ...all.filter((one) => !isBuiltIn(one))];
}

type Serving = Pick<DriverContext, 'port' | 'tlsMode' | 'keyringDirectory'>;

/** Erlang looks every two minutes whether these files have changed. The agent logs in on loopback in any mode. */
function clientListeners({ port, tlsMode, keyringDirectory }: Serving): Tree {
  const certfile = join(keyringDirectory, KEYRING_FILE.servingCertificate);
  const keyfile = join(keyringDirectory, KEYRING_FILE.servingKey);
  return {
    ...(tlsMode === 'Required' && { tcp: { default: { bind: `127.0.0.1:${port}` } } }),
    ssl: { default: { enable: tlsMode !== 'Disabled', ssl_options: { certfile, keyfile } } },
  };
}

/** WebSockets are closed unasked: the image's listener for them has a key that everybody knows. */
export function withDefaults(live: Tree, serving: Serving): Tree {
  const unasked = ['ws', 'wss'].filter((type) => valueAt(live, `listeners.${type}.default`) === undefined);
  return merged(
    { license: { key: SINGLE_NODE_LICENCE }, retainer: { backend: { storage_type: 'disc' } } },
    ...unasked.map((type) => nested(['listeners', type, 'default', 'enable'], false)),
    { listeners: clientListeners(serving) },
    live,
    { authentication: authenticators(live.authentication) },
  );
}

/** Later documents beat earlier ones, and parameters beat them all. */
export function settingsOf(documents: ConfigDocument[], parameters: Record<string, string> = {}): Settings {
  const all = merged(...documents.map(treeOf), treeOfParameters(parameters));
  const reserved = RESERVED.find((path) => valueAt(all, path) !== undefined);
  if (reserved !== undefined) throw new Rejection(`${reserved} is set by Baton: remove it`);
  const roots = (isStartup: boolean): Tree =>
    Object.fromEntries(Object.entries(all).filter(([root]) => STARTUP_ROOTS.includes(root) === isStartup));
  const [startup, live] = [roots(true), roots(false)];
  if (isTree(all.cluster) && all.cluster.links !== undefined) {
    const { links, ...rest } = all.cluster;
    startup.cluster = rest;
    live.cluster = { links };
  }
  return { startup, live };
}
