import { STANDBY_SLOT } from './names.ts';
import type { Session } from './session.ts';

/** Each of these syncs a file. */
const SLOT_MS = 30_000;

const OURS = "slot_type = 'physical' and starts_with(slot_name, 'baton_')";
const LOST = "wal_status = 'lost'";

interface SlotRow {
  name: string;
  active_pid: number | null;
  is_copyable: boolean;
}

/** Leaves exactly these of Baton's slots. A new one keeps the WAL that the oldest one kept. */
export async function keepOnlySlots(session: Session, wanted: string[], signal: AbortSignal): Promise<void> {
  const call = (text: string, ...values: unknown[]): Promise<unknown> =>
    session.query({ text: `select ${text}`, values, timeoutMs: SLOT_MS }, signal);
  // A copy would inherit an xmin that nothing advances, and hold back vacuum for ever.
  const text = `select slot_name as name, active_pid, restart_lsn is not null and not ${LOST} and xmin is null as is_copyable
                from pg_replication_slots where ${OURS} order by restart_lsn`;
  const slots = await session.query<SlotRow>({ text }, signal);
  const unwanted = slots.filter(({ name }) => !wanted.includes(name));
  const drop = async ({ name, active_pid: pid }: SlotRow): Promise<void> => {
    if (pid !== null) await call('pg_terminate_backend($1, 5000)', pid);
    await call('pg_drop_replication_slot($1)', name);
  };

  // A replaced volume loses its stream before its successor can get one.
  for (const slot of unwanted.filter(({ active_pid: pid }) => pid !== null)) await drop(slot);
  const remaining = slots.filter((slot) => slot.active_pid === null || !unwanted.includes(slot));
  const oldest = remaining.find((slot) => slot.is_copyable)?.name;
  for (const name of wanted.filter((slot) => !slots.some((existing) => existing.name === slot))) {
    if (oldest === undefined) await call('pg_create_physical_replication_slot($1, true)', name);
    else await call('pg_copy_physical_replication_slot($1::name, $2::name)', oldest, name);
  }
  for (const slot of unwanted.filter(({ active_pid: pid }) => pid === null)) await drop(slot);
}

/**
 * PostgreSQL 18 refuses a slot for good once it has lost its WAL, even to a base backup. The new one keeps no WAL
 * until its follower returns.
 */
export async function renewLostSlots(session: Session, wanted: string[], signal: AbortSignal): Promise<void> {
  const drop = `select pg_drop_replication_slot(slot_name) from pg_replication_slots where ${OURS} and ${LOST} and not active`;
  await session.query({ text: drop, timeoutMs: SLOT_MS }, signal);
  const create = `select pg_create_physical_replication_slot(name) from unnest($1::name[]) as name
                  where name not in (select slot_name from pg_replication_slots)`;
  await session.query({ text: create, values: [wanted], timeoutMs: SLOT_MS }, signal);
}

/** Lets a follower discard the WAL that none of its leader's followers needs. */
export async function advanceStandbySlot(own: Session, leader: Session, signal: AbortSignal): Promise<void> {
  const needed = { text: `select min(restart_lsn) as lsn from pg_replication_slots where ${OURS}` };
  const { lsn } = await leader.row<{ lsn: string | null }>(needed, signal);
  const lost = `select pg_drop_replication_slot(slot_name) from pg_replication_slots
                where ${OURS} and (restart_lsn is null or ${LOST})`;
  await own.query({ text: lost, timeoutMs: SLOT_MS }, signal);
  await keepOnlySlots(own, [STANDBY_SLOT], signal);
  const text = `select pg_replication_slot_advance(slot_name, $2) from pg_replication_slots
                where slot_name = $1 and restart_lsn < least($2, pg_last_wal_replay_lsn())`;
  await own.query({ text, values: [STANDBY_SLOT, lsn], timeoutMs: SLOT_MS }, signal);
}
