/** The configuration of each kind of server. */
import { statfsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DriverContext } from '../../agent/driver.ts';
import { latestPassword } from '../../agent/password-file.ts';
import { KEYRING_FILE } from '../../protocol/pod-layout.ts';
import {
  ACCOUNT,
  ALLOW_LOSSY_MOVES,
  CLUSTER,
  COMPANION_PORT,
  LEAF_PORT,
  MONITOR_PORT,
  ROUTE_PORT,
  USER,
} from './names.ts';
import { derivedPassword } from './secrets.ts';
import type { Block } from './syntax.ts';
import { typed } from './syntax.ts';

/** The shortest that nats-server allows. */
export const LAME_DUCK_SECONDS = 30;
/** A server with this tag is given no replica. */
const TAKES_NO_STREAMS = '!jetstream';
/** With NATS's own two minutes, a leaf would stay linked for six to a core whose node is gone. */
const DEFAULTS = { ping_interval: '10s' };

export interface Place {
  name: string;
  /** Every seated core. A new group expects as many servers as it has routes, so this one is among them. */
  cores: string[];
}

const anywhere = (port: number): string => `:${port}`;
const loopback = (port: number): string => `127.0.0.1:${port}`;

function certificates({ keyringDirectory }: DriverContext): Block {
  return {
    ca_file: join(keyringDirectory, KEYRING_FILE.authority),
    cert_file: join(keyringDirectory, KEYRING_FILE.certificate),
    key_file: join(keyringDirectory, KEYRING_FILE.key),
    timeout: 5,
  };
}

function clientTls({ keyringDirectory, tlsMode }: DriverContext): Block {
  if (tlsMode === 'Disabled') return {};
  const cert_file = join(keyringDirectory, KEYRING_FILE.servingCertificate);
  const key_file = join(keyringDirectory, KEYRING_FILE.servingKey);
  return { tls: { cert_file, key_file, timeout: 5 }, allow_non_tls: tlsMode !== 'Required' };
}

function accounts(context: DriverContext, application: Block): Block {
  const only = (user: string): Block => ({ users: [{ user, password: derivedPassword(context, user) }] });
  return {
    accounts: {
      [ACCOUNT.application]: application,
      [ACCOUNT.system]: only(USER.system),
      // The system account can have no stream.
      ...('jetstream' in application && { [ACCOUNT.scratch]: { jetstream: 'enabled', ...only(USER.scratch) } }),
    },
    system_account: ACCOUNT.system,
  };
}

function forClients(context: DriverContext, application: Block): Block {
  // An empty password would let anybody in.
  const password = latestPassword(context) || derivedPassword(context, USER.application);
  return {
    listen: anywhere(context.port),
    ...clientTls(context),
    http: loopback(MONITOR_PORT),
    lame_duck_grace_period: '2s',
    lame_duck_duration: `${LAME_DUCK_SECONDS}s`,
    ...accounts(context, { ...application, users: [{ user: USER.application, password }] }),
    // Without this, no request to JetStream crosses the link between a leaf and a core.
    default_js_domain: { [ACCOUNT.application]: '' },
  };
}

/** A route must show a certificate of the set's authority. That is its login. */
function cluster(context: DriverContext, port: number, cores: string[]): Block {
  return {
    name: CLUSTER,
    listen: anywhere(port),
    routes: cores.map((core) => `nats://${core}.${context.domain}:${ROUTE_PORT}`),
    tls: certificates(context),
    // Clients come back through the Service, which knows who is ready.
    no_advertise: true,
  };
}

/** Its own default is a share of what is free when it starts: it would refuse messages before any warning, and after growth. */
function mostOfTheVolume({ dataDirectory }: DriverContext): number {
  const { blocks, bsize } = statfsSync(dirname(dataDirectory));
  return Number((0.85 * blocks * bsize).toPrecision(2));
}

export function coreConfig(context: DriverContext, { name, cores }: Place, live: Record<string, string>): Block {
  const {
    max_memory_store,
    max_file_store,
    [ALLOW_LOSSY_MOVES]: _,
    ...parameters
  } = typed({ ...context.startupParameters, ...live });
  const leaf = { user: USER.leaf, password: derivedPassword(context, USER.leaf), account: ACCOUNT.application };
  return {
    ...DEFAULTS,
    ...parameters,
    ...forClients(context, { jetstream: 'enabled' }),
    server_name: name,
    // A core that has been removed stays among the routes until the next start, and is dialled every second.
    reconnect_error_reports: 3600,
    jetstream: {
      store_dir: context.dataDirectory,
      ...(max_memory_store !== undefined && { max_memory_store }),
      max_file_store: max_file_store ?? mostOfTheVolume(context),
    },
    cluster: cluster(context, ROUTE_PORT, cores),
    leafnodes: {
      listen: anywhere(LEAF_PORT),
      tls: { ...certificates(context), verify: true },
      authorization: { ...leaf, timeout: 5 },
      no_advertise: true,
    },
  };
}

export function companionConfig(context: DriverContext, { name, cores }: Place, directory: string): Block {
  return {
    listen: loopback(COMPANION_PORT.client),
    http: loopback(COMPANION_PORT.monitor),
    ...accounts(context, { jetstream: 'enabled' }),
    server_name: name,
    server_tags: [TAKES_NO_STREAMS],
    jetstream: { store_dir: directory },
    cluster: cluster(context, COMPANION_PORT.route, cores),
  };
}

export function leafConfig(context: DriverContext, live: Record<string, string>): Block {
  if (context.parentDomain === undefined) throw new Error('a leaf needs cores to link to: set dependsOn');
  // At each attempt nats-server picks one of the name's addresses at random.
  const url = `tls://${USER.leaf}:${derivedPassword(context, USER.leaf)}@${context.parentDomain}:${LEAF_PORT}`;
  return {
    ...DEFAULTS,
    ...typed({ ...context.startupParameters, ...live }),
    ...forClients(context, {}),
    server_name: context.member,
    leafnodes: { remotes: [{ url, account: ACCOUNT.application, tls: certificates(context) }] },
  };
}
