import type { Acknowledgers, LeaderProbe } from '../../agent/driver.ts';
import { standbyNames } from './config.ts';
import { COPY_APPLICATION } from './names.ts';
import type { Session } from './session.ts';
import { parseLsn } from './wal.ts';

/** A follower this near replays the rest in a fraction of a second. */
export const CLOSE_BYTES = 32n * 2n ** 20n;

interface LeaderRow {
  position: string;
  rule: string;
  is_writing: boolean;
  senders: { name: string; flushed: string; replayed: string; reply: string; counts: boolean }[] | null;
}

const LEADER_VIEW = `
  select pg_current_wal_flush_lsn() as position, current_setting('synchronous_standby_names') as rule,
    exists (select from pg_stat_activity where wait_event_type = 'IO' and wait_event ilike 'wal%'
            and backend_type <> 'walsender') as is_writing,
    (select json_agg(json_build_object('name', application_name, 'flushed', flush_lsn, 'replayed', replay_lsn,
                                       'reply', reply_time, 'counts', sync_priority > 0) order by application_name)
     from pg_stat_replication
     where state = 'streaming' and flush_lsn is not null and replay_lsn is not null
       and application_name <> '${COPY_APPLICATION}') as senders`;

export async function viewLeader(
  session: Session,
  rule: Acknowledgers | undefined,
  signal: AbortSignal,
): Promise<LeaderProbe> {
  const row = await session.row<LeaderRow>({ name: 'leader', text: LEADER_VIEW }, signal);
  const position = parseLsn(row.position);
  const senders = row.senders ?? [];
  // Each sender rereads the configuration for itself.
  const obeys = ({ names, count }: Acknowledgers): boolean =>
    senders.every(({ name, counts }) => counts === (count > 0 && names.includes(name)));
  return {
    role: 'leader',
    position,
    isWriting: row.is_writing,
    ruleInForce: rule !== undefined && row.rule === standbyNames(rule) && obeys(rule),
    followers: senders.map(({ name, flushed, replayed, reply }) => ({
      name,
      position: parseLsn(flushed),
      isClose: position - parseLsn(replayed) <= CLOSE_BYTES,
      lastReply: reply,
    })),
  };
}

export interface StandbyView {
  replayed: bigint;
  /** Unset until this run of the server has asked an upstream for WAL. */
  received: bigint | undefined;
  /** The WAL receiver, once it is past its handshake. */
  receiver: { pid: number; leadersEnd: bigint } | undefined;
  /** No receiver is running, and none will start. */
  isDetached: boolean;
  /** Recovery has found no more WAL, and sleeps before it looks again. */
  isStarved: boolean;
  isPaused: boolean;
}

interface StandbyRow {
  replayed: string;
  received: string | null;
  pid: number | null;
  leaders_end: string | null;
  waits: Record<string, string | null>;
  has_upstream: boolean;
  paused: boolean;
}

// The order matters: the positions are read after the receiver is seen to be gone.
const STANDBY_VIEW = `
  select (select json_object_agg(backend_type, wait_event) from pg_stat_activity
          where backend_type in ('startup', 'walreceiver')) as waits,
    pg_last_wal_receive_lsn() as received, pg_last_wal_replay_lsn() as replayed,
    receiver.pid, receiver.latest_end_lsn as leaders_end,
    current_setting('primary_conninfo') <> '' as has_upstream, pg_is_wal_replay_paused() as paused
  from (select) as one left join pg_stat_wal_receiver as receiver on receiver.status = 'streaming'`;

export async function viewStandby(session: Session, signal: AbortSignal): Promise<StandbyView> {
  const row = await session.row<StandbyRow>({ name: 'standby', text: STANDBY_VIEW }, signal);
  const { pid, leaders_end: leadersEnd, waits } = row;
  const isReceiving = pid !== null && leadersEnd !== null && !waits.walreceiver?.toLowerCase().startsWith('libpq');
  return {
    replayed: parseLsn(row.replayed),
    received: row.received === null ? undefined : parseLsn(row.received),
    receiver: isReceiving ? { pid, leadersEnd: parseLsn(leadersEnd) } : undefined,
    isDetached: !row.has_upstream && !('walreceiver' in waits),
    isStarved: waits.startup === 'RecoveryRetrieveRetryInterval',
    isPaused: row.paused,
  };
}

export async function isInRecovery(session: Session, signal: AbortSignal): Promise<boolean> {
  return (await session.row<{ yes: boolean }>({ text: 'select pg_is_in_recovery() as yes' }, signal)).yes;
}
