import { join } from 'node:path';
import type { Acknowledgers, DriverContext } from '../../agent/driver.ts';
import { MAX_REPLICAS } from '../../api/replication.ts';
import { KEYRING_FILE, MEMBER_IDENTITY } from '../../protocol/pod-layout.ts';
import { EXTENSION_SCHEMA, SUPERUSER } from './names.ts';

export type Parameters = Record<string, string | number>;

/** What changes with the member's duty. */
export interface Posture {
  acknowledgers: Acknowledgers;
  /** Unset on a leader, and on a sealed member. A server outside Baton keeps no slot for it. */
  upstream?: { connection: string; slot: string | undefined };
  /** Whether other members may connect. Only a leader lets them, once it has none of an older epoch's slots. */
  admitsMembers: boolean;
  admitsClients: boolean;
  /** Set around a change of leader, when speed is worth a noisy log and WAL segments that are slower to sync. */
  isEager: boolean;
  detectionSeconds: number;
  /** Whether WAL stays until it is in the bucket. */
  archives?: boolean;
  /** Whether the data began outside Baton. */
  isInherited?: boolean;
}

/** A standby waits for a follower that cannot exist, so the wait is already in force when it is promoted. */
export const NOBODY: Acknowledgers = { names: [], count: 1 };

/** A base backup takes two senders, and a slot is copied before the original is dropped. */
export const MAX_SENDERS = 2 * MAX_REPLICAS + 2;

/** A server outside Baton may be far away, and no failover waits for it to be missed. */
const SOURCE_TIMEOUT_SECONDS = 20;
const MAX_WAL_KEEP_MB = 512;
const SEGMENT_MB = 16;
/** PostgreSQL's own defaults. */
const WAL_MB = { min: 80, max: 1024 };

export const configPath = (context: DriverContext): string => join(context.runDirectory, 'postgresql.conf');
export const accessPath = (context: DriverContext): string => join(context.runDirectory, 'pg_hba.conf');

export function standbyNames({ names, count }: Acknowledgers): string {
  if (count === 0) return '';
  return `ANY ${count} (${names.map((name) => `"${name}"`).join(', ') || 'baton_nobody'})`;
}

export function walLimits(volumeBytes: number): Parameters {
  const volumeMb = volumeBytes / 2 ** 20;
  const walMb = Math.max(2 * SEGMENT_MB, Math.min(WAL_MB.max, Math.ceil(volumeMb / 5)));
  return {
    // Only a checkpoint frees WAL or enforces the next limit, so one has to come before a small volume is full.
    max_wal_size: `${walMb}MB`,
    min_wal_size: `${Math.min(WAL_MB.min, walMb)}MB`,
    // A dead follower's slot must not fill the leader's disk.
    max_slot_wal_keep_size: `${Math.ceil(volumeMb / 5)}MB`,
    // A rewind reads back to the last checkpoint before the fork, which no slot keeps.
    wal_keep_size: `${Math.min(MAX_WAL_KEEP_MB, Math.ceil(volumeMb / 20))}MB`,
  };
}

/** What a user's parameters may override. */
function defaults(volumeBytes: number, { archives }: Posture): Parameters {
  return {
    timezone: 'UTC',
    log_timezone: 'UTC',
    search_path: `"$user", public, ${EXTENSION_SCHEMA}`,
    default_text_search_config: 'pg_catalog.english',
    max_wal_senders: MAX_SENDERS,
    ...walLimits(volumeBytes),
    ...(archives && { archive_timeout: '60s' }),
  };
}

function fixed(context: DriverContext, posture: Posture): Parameters {
  const keyring = (file: string): string => join(context.keyringDirectory, file);
  const { upstream, detectionSeconds } = posture;
  const isOutside = upstream !== undefined && upstream.slot === undefined;
  return {
    listen_addresses: '*',
    port: context.port,
    cluster_name: context.member,
    unix_socket_directories: context.runDirectory,
    unix_socket_permissions: '0700',
    hba_file: accessPath(context),
    ident_file: '/dev/null',
    ssl: 'on',
    ssl_ca_file: keyring(KEYRING_FILE.authority),
    ssl_cert_file: keyring(KEYRING_FILE.servingCertificate),
    ssl_key_file: keyring(KEYRING_FILE.servingKey),
    lc_messages: 'C',
    // Failing over is quicker than crash recovery.
    restart_after_crash: 'off',
    fsync: 'on',
    full_page_writes: 'on',
    wal_level: 'replica',
    hot_standby: 'on',
    // Turning archiving on needs a restart, and changing the command does not. With none, WAL waits for the courier.
    archive_mode: 'always',
    archive_command: posture.archives ? '' : 'true',
    max_replication_slots: MAX_SENDERS,
    // A rewind needs this, where there are no checksums.
    ...(posture.isInherited && { wal_log_hints: 'on' }),
    synchronous_commit: 'on',
    synchronous_standby_names: standbyNames(posture.acknowledgers),
    primary_conninfo: upstream?.connection ?? '',
    primary_slot_name: upstream?.slot ?? '',
    recovery_target_timeline: 'latest',
    wal_receiver_status_interval: '1s',
    wal_receiver_create_temp_slot: isOutside ? 'on' : 'off',
    wal_receiver_timeout: `${isOutside ? SOURCE_TIMEOUT_SECONDS : detectionSeconds}s`,
    wal_sender_timeout: `${detectionSeconds + 3}s`,
    wal_retrieve_retry_interval: posture.isEager ? '50ms' : '1s',
    wal_init_zero: posture.isEager ? 'off' : 'on',
    // A sealed member's position is unknown until it has replayed everything, so no query may hold replay up.
    ...(!upstream && { max_standby_streaming_delay: 0 }),
    max_standby_archive_delay: 0,
  };
}

function quoted(value: string | number): string {
  const escapes: Record<string, string> = { '\\': '\\\\', "'": "''", '\n': '\\n', '\r': '\\r', '\0': '' };
  return `'${String(value).replaceAll(/[\\'\n\r\0]/g, (character) => escapes[character] ?? '')}'`;
}

export function renderParameters(parameters: Parameters): string {
  const lines = Object.entries(parameters).map(([name, value]) => {
    if (!/^[a-z_][a-z0-9_.]*$/i.test(name) || /^include/i.test(name)) {
      throw new Error(`${JSON.stringify(name)} is not the name of a parameter`);
    }
    return `${name} = ${quoted(value)}\n`;
  });
  return lines.join('');
}

/** The last line for a name wins. */
export function renderConfig(context: DriverContext, posture: Posture, user: Parameters, volumeBytes: number): string {
  return [defaults(volumeBytes, posture), user, fixed(context, posture)].map(renderParameters).join('');
}

const CLIENT_CONNECTIONS = { Preferred: 'host', Required: 'hostssl', Disabled: 'hostnossl' };

/** Inherited data keeps its users, the superuser among them. The method md5 uses SCRAM wherever that is stored. */
export function renderAccess(
  { tlsMode }: DriverContext,
  { admitsMembers, admitsClients, isInherited }: Posture,
): string {
  const members = admitsMembers ? 'cert' : 'reject';
  const clients = isInherited ? 'md5' : 'scram-sha-256';
  return [
    `local all,replication ${SUPERUSER} trust`,
    `hostssl replication,postgres "${MEMBER_IDENTITY}" all ${members}`,
    `host all ${isInherited ? '' : `${SUPERUSER},`}"${MEMBER_IDENTITY}" all reject`,
    `${CLIENT_CONNECTIONS[tlsMode]} all all all ${admitsClients ? clients : 'reject'}`,
    '',
  ].join('\n');
}
