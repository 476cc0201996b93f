import { sleep, systemClock } from '../../../base/clock.ts';
import type { Task } from '../../../courier/method.ts';
import { outputOf } from '../../../courier/tool.ts';
import { COPY_APPLICATION, SUPERUSER } from '../names.ts';
import type { Session } from '../session.ts';
import { localSession } from '../session.ts';
import { isInRecovery, viewStandby } from '../views.ts';
import { parseLsn } from '../wal.ts';

const CATCHES_UP_MS = 120_000;
const POLL_MS = 20;
const CHECKPOINT_MS = 10 * 60_000;

/**
 * A standby's backup ends at its minimum recovery point, which can be minutes old. That point moves up to what has been
 * replayed when a checkpoint finds no restartpoint to make, as pg_basebackup's will after this one.
 */
async function bringUpToDate(session: Session, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + CATCHES_UP_MS;
  const { receiver, received = 0n } = await viewStandby(session, signal);
  if (!receiver) throw new Error('this follower does not replicate');
  const goal = received > receiver.leadersEnd ? received : receiver.leadersEnd;
  while ((await viewStandby(session, signal)).replayed < goal) {
    if (performance.now() > deadline) throw new Error(`this follower did not catch up in ${CATCHES_UP_MS / 1000} s`);
    await sleep(systemClock, POLL_MS, signal);
  }
  await session.query({ text: 'checkpoint', timeoutMs: CHECKPOINT_MS }, signal);
}

/** One tar archive, with the WAL that makes it consistent, so it needs nothing else in the bucket. */
export async function* baseBackup({ context, signal }: Task): AsyncGenerator<Buffer, bigint> {
  const session = localSession(context);
  try {
    // That WAL is read last. The slot keeps it until then, and goes with the session.
    const slot = {
      text: 'select pg_create_physical_replication_slot($1, true, true)',
      values: [`backup_${process.pid}`],
    };
    await session.query({ ...slot, timeoutMs: 30_000 }, signal);
    if (await isInRecovery(session, signal)) await bringUpToDate(session, signal);
    const server = ['-h', context.runDirectory, '-p', String(context.port), '-U', SUPERUSER, '--no-password'];
    const options = ['--pgdata=-', '--format=tar', '--wal-method=fetch', '--checkpoint=fast', '--verbose'];
    const excerpt = (said: string): string =>
      (said.match(/(?<=error: ).*|(?<=WARNING: +).*/g) ?? []).slice(-3).join(' ') +
      (said.includes('has already been removed') ? '. Raise max_slot_wal_keep_size, or back up at a quieter time' : '');
    const tool = { command: ['pg_basebackup', ...server, ...options], env: { PGAPPNAME: COPY_APPLICATION }, excerpt };
    const said = yield* outputOf(tool, signal);
    return parseLsn(/write-ahead log end point: (\S+)/.exec(said)?.[1] ?? '');
  } finally {
    session.close();
  }
}
