import type { DriverContext } from '../../agent/driver.ts';
import { localSession } from './session.ts';
import { SEGMENT_BYTES } from './wal.ts';

const TIMEOUT_MS = 5 * 60_000;
/** For the writes that come between now and the shutdown. */
const ROOM_BYTES = 2 ** 20;

const FILL_SEGMENT = `
  select pg_logical_emit_message(false, 'baton', repeat(' ', greatest(0, $1 - mod(pg_current_wal_insert_lsn() - '0/0', $2))::int))`;

/**
 * A leader that stops has to flush its dirty pages and, because it archives, send its followers the whole rest of its
 * WAL segment. Both can be done while it still serves, which halves the pause of a handover.
 */
export async function prepareShutdown(context: DriverContext, signal: AbortSignal): Promise<void> {
  const session = localSession(context);
  try {
    const values = [Number(SEGMENT_BYTES) - ROOM_BYTES, Number(SEGMENT_BYTES)];
    await session.query({ text: FILL_SEGMENT, values, timeoutMs: TIMEOUT_MS }, signal);
    await session.query({ text: 'checkpoint', timeoutMs: TIMEOUT_MS }, signal);
  } finally {
    session.close();
  }
}
