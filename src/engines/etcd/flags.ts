import { join } from 'node:path';
import type { DriverContext } from '../../agent/driver.ts';
import { traitsOf } from '../../api/drivers.ts';
import { clientPortsOf } from '../../api/tls.ts';
import { KEYRING_FILE, MEMBER_IDENTITY } from '../../protocol/pod-layout.ts';
import { LOCAL_PORT, PEER_PORT, peerUrl } from './names.ts';
import { tokenKeyPath } from './tokens.ts';

/** How a member without data finds its group. `peers` gives each one's URLs by a name. */
export interface Origin {
  state: 'new' | 'existing';
  token: string;
  peers: [name: string, url: string][];
}

export interface Launch {
  /** Unset for a member that has data. */
  origin: Origin | undefined;
  isOpenToClients: boolean;
  /** Drops every other member from the data. */
  isRefounding?: boolean;
}

const DEFAULTS = {
  'auto-compaction-retention': '1h',
  // etcd holds this many entries in memory. Before 3.6 its own default is ten times as many.
  'snapshot-count': '10000',
};

function clientUrls({ port, tlsMode }: DriverContext, host: string): string[] {
  const { plain, secure } = clientPortsOf(traitsOf({ driver: 'etcd' }).tls, port, tlsMode);
  return [...(plain ? [`http://${host}:${plain}`] : []), ...(secure ? [`https://${host}:${secure}`] : [])];
}

const REFOUNDING = {
  'force-new-cluster': 'true',
  'listen-peer-urls': `http://127.0.0.1:${PEER_PORT}`,
  // Without a snapshot, each later start would trust the former members until it had replayed their removal.
  'snapshot-count': '1',
};

/** With no certificate for its peers, a member that is refounding cannot hear a former leader by calling it either. */
function security(context: DriverContext, isRefounding: boolean): Record<string, string> {
  const file = (name: string): string => join(context.keyringDirectory, name);
  return {
    'cert-file': file(KEYRING_FILE.servingCertificate),
    'key-file': file(KEYRING_FILE.servingKey),
    ...(!isRefounding && {
      'peer-cert-file': file(KEYRING_FILE.certificate),
      'peer-key-file': file(KEYRING_FILE.key),
      'peer-trusted-ca-file': file(KEYRING_FILE.authority),
      'peer-client-cert-auth': 'true',
      'peer-cert-allowed-cn': MEMBER_IDENTITY,
    }),
    // That check looks a caller's address up in DNS, which lags behind a new pod and adds the cluster's domain.
    'experimental-peer-skip-client-san-verification': 'true',
    // etcd's default tokens are lost when a member restarts.
    'auth-token': `jwt,sign-method=HS256,priv-key=${tokenKeyPath(context)},ttl=1h`,
  };
}

function membership(origin: Origin | undefined): Record<string, string> {
  // Should the data vanish, etcd must not found a group of its own.
  if (!origin) return { 'initial-cluster-state': 'existing' };
  return {
    'initial-cluster-state': origin.state,
    'initial-cluster-token': origin.token,
    'initial-cluster': origin.peers.map(([name, url]) => `${name}=${url}`).join(','),
  };
}

/** Only flags that etcd 3.4, 3.5 and 3.6 all have. No parameter overrides those that Baton depends on. */
export function flagsOf(context: DriverContext, { origin, isOpenToClients, isRefounding = false }: Launch): string[] {
  const { member, domain } = context;
  const open = isOpenToClients ? clientUrls(context, '0.0.0.0') : [];
  const flags = {
    ...DEFAULTS,
    ...context.startupParameters,
    name: member,
    'data-dir': context.dataDirectory,
    'listen-client-urls': [...open, `http://127.0.0.1:${LOCAL_PORT}`].join(','),
    'advertise-client-urls': clientUrls(context, `${member}.${domain}`).slice(0, 1).join(),
    'listen-peer-urls': `https://0.0.0.0:${PEER_PORT}`,
    'initial-advertise-peer-urls': peerUrl(member, domain),
    'pre-vote': 'true',
    'strict-reconfig-check': 'true',
    logger: 'zap',
    ...security(context, isRefounding),
    ...membership(origin),
    ...(isRefounding && REFOUNDING),
  };
  return Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
}
