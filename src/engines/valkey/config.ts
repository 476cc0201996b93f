import { join } from 'node:path';
import type { DriverContext } from '../../agent/driver.ts';
import { KEYRING_FILE } from '../../protocol/pod-layout.ts';
import { WRITE_LEASE_MS } from '../../protocol/quorum.ts';
import { memberPort, NOBODY, RUN_FILE } from './names.ts';
import type { Command } from './resp.ts';

type Directives = Record<string, string | number | string[]>;

/**
 * Valkey compares whole seconds, and only once a second, so it stops writing up to 2 s after this lag has passed.
 * That is 1 s beyond the lease, and inside the election's margin.
 */
const MAX_LAG_SECONDS = WRITE_LEASE_MS / 1000 - 1;

/** Valkey has one port for TLS, which members keep using while it is closed to clients. */
export const CLOSED_TO_CLIENTS = { port: 0, 'tls-auth-clients': 'yes' };

export const openToClients = ({ port, tlsMode }: DriverContext): typeof CLOSED_TO_CLIENTS => ({
  port: tlsMode === 'Required' ? 0 : port,
  'tls-auth-clients': tlsMode === 'Disabled' ? 'yes' : 'optional',
});

export const certificateFiles = ({ keyringDirectory }: DriverContext): Record<string, string> => ({
  'tls-ca-cert-file': join(keyringDirectory, KEYRING_FILE.servingAuthority),
  'tls-cert-file': join(keyringDirectory, KEYRING_FILE.servingCertificate),
  'tls-key-file': join(keyringDirectory, KEYRING_FILE.servingKey),
  'tls-client-cert-file': join(keyringDirectory, KEYRING_FILE.certificate),
  'tls-client-key-file': join(keyringDirectory, KEYRING_FILE.key),
});

export const configSet = (directives: Record<string, string | number>): Command => [
  'CONFIG',
  'SET',
  ...Object.entries(directives).flat(),
];

/** It boots as a replica of nobody, closed to clients. */
export function ownDirectives(context: DriverContext): Directives {
  const { member, port, dataDirectory, runDirectory } = context;
  return {
    dir: dataDirectory,
    replicaof: NOBODY,
    ...CLOSED_TO_CLIENTS,
    unixsocket: join(runDirectory, RUN_FILE.socket),
    'tls-port': memberPort(port),
    'tls-replication': 'yes',
    ...certificateFiles(context),
    appendonly: 'yes',
    save: '',
    'shutdown-on-sigterm': ['save', 'now', 'force'],
    'replica-read-only': 'yes',
    'replica-announce-ip': member,
    'min-replicas-max-lag': MAX_LAG_SECONDS,
    'repl-ping-replica-period': 1,
    'repl-backlog-ttl': 0,
    // Followers that ask together share one copy.
    'repl-diskless-sync-delay': 1,
    // The old data stays until all of the new has arrived.
    'repl-diskless-load': 'disabled',
  };
}

/** A Cluster may write a boolean in any of these ways. */
const FLAGS: Record<string, string> = { true: 'yes', on: 'yes', false: 'no', off: 'no' };

export const valueOf = (parameter: string): string =>
  (Object.hasOwn(FLAGS, parameter) && FLAGS[parameter]) || parameter;

const quoted = (word: string | number): string =>
  `"${String(word).replace(/["\\\n\r]/g, (special) => `\\x${special.charCodeAt(0).toString(16).padStart(2, '0')}`)}"`;

export const lineOf = (words: readonly (string | number)[]): string => `${words.map(quoted).join(' ')}\n`;

export function renderDirectives(directives: Directives): string {
  return Object.entries(directives)
    .map(([name, value]) => lineOf([name, ...[value].flat()]))
    .join('');
}

export function renderParameters(parameters: Record<string, string>): string {
  return Object.entries(parameters)
    .map(([name, value]) => lineOf([name, valueOf(value)]))
    .join('');
}
