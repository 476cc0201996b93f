import { replayedAtStop } from './control-data.ts';
import type { Server } from './server.ts';
import type { StandbyView } from './views.ts';
import { endOfRecordAt } from './wal.ts';

/**
 * A standby can have replayed all its WAL and still refuse connections: it cannot take a snapshot while a transaction
 * with over 64 subtransactions is open in that WAL, and with no upstream that transaction never ends.
 */
export async function untilOpenOrStuck(server: Server, signal: AbortSignal): Promise<'open' | 'stuck'> {
  return server.until(() => {
    if (server.acceptsConnections) return 'open';
    return server.starvations > 3 ? 'stuck' : undefined;
  }, signal);
}

/** Where the log of a detached standby ends, once it has replayed all of it. */
export async function endInView(view: StandbyView, dataDirectory: string): Promise<bigint | undefined> {
  const { isDetached, isStarved, replayed, received } = view;
  if (!isDetached || !isStarved) return undefined;
  // The last record received may be incomplete. Nobody was told that it was committed.
  const isAll =
    received === undefined || replayed >= received || (await endOfRecordAt(dataDirectory, replayed)) > received;
  return isAll ? replayed : undefined;
}

export interface Standby {
  start(): Promise<void>;
  stop(): Promise<void>;
}

/**
 * The same for a standby that is stuck. One that stops cleanly with no restartpoint to make records how far it has
 * replayed, and of two stops in a row the second never has one to make.
 */
export async function endByStopping(
  server: Server,
  standby: Standby,
  dataDirectory: string,
  signal: AbortSignal,
): Promise<bigint> {
  await standby.stop();
  await standby.start();
  await untilOpenOrStuck(server, signal);
  await standby.stop();
  const end = await replayedAtStop(dataDirectory, signal);
  if (end === undefined) throw new Error('PostgreSQL did not stop cleanly, so its position is unknown');
  return end;
}
