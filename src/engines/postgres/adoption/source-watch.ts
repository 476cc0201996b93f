/**
 * Finds out when a primary outside Baton has made its last write, and this member holds it. Either of two things shows that:
 *
 * - The last record here is a shutdown checkpoint, and the source does not answer.
 * - The source begins only read-only transactions, every earlier one has ended, and its log has arrived. A client can
 *   override that setting, so it counts only where Baton cannot stop the source.
 */
import type { DriverContext } from '../../../agent/driver.ts';
import { sleep, systemClock } from '../../../base/clock.ts';
import { messageOf } from '../../../base/logger.ts';
import type { Source, SourceStanding } from '../../../protocol/source.ts';
import type { Session } from '../session.ts';
import { localSession } from '../session.ts';
import { viewStandby } from '../views.ts';
import { endOfRecordAt, parseLsn } from '../wal.ts';
import { openSession } from './source-session.ts';

const POLL_MS = { whileEnding: 30, otherwise: 500 };
const CHECKPOINT_MS = 10 * 60_000;

const OPEN_TRANSACTIONS = `
  select virtualxid as id from pg_locks join pg_stat_activity using (pid)
  where locktype = 'virtualxid' and granted and pid <> pg_backend_pid() and usesysid is not null and datid is not null
  union select gid from pg_prepared_xacts`;

export class SourceWatch {
  standing: SourceStanding = {};
  /** It may go on feeding this member, with what another primary sends it. */
  isDemoted = false;
  readonly #context: DriverContext;
  readonly #source: Source;
  readonly #own: Session;
  #theirs: Session | undefined;
  /** How far this member has to replay for the next stage. */
  #goal: bigint | undefined;
  /** The transactions that were open when the source was first seen to be read-only. */
  #earlier: string[] | undefined;
  #checkpointedAt: bigint | undefined;

  constructor(context: DriverContext, source: Source) {
    this.#context = context;
    this.#source = source;
    this.#own = localSession(context);
  }

  async run(signal: AbortSignal): Promise<void> {
    const { isAdopted, isEnding } = this.#source;
    while ((isAdopted || isEnding) && !signal.aborted) {
      this.standing = await this.#look(signal).catch((error: unknown) => ({ sourceWait: messageOf(error) }));
      const isUrgent = isEnding && (isAdopted || this.#goal !== undefined);
      await sleep(systemClock, isUrgent ? POLL_MS.whileEnding : POLL_MS.otherwise, signal);
    }
    this.#own.close();
    this.#theirs?.close();
  }

  async #look(signal: AbortSignal): Promise<SourceStanding> {
    const { isAdopted, host } = this.#source;
    let stage: SourceStanding['sourceStage'];
    try {
      const theirs = (this.#theirs ??= await openSession(this.#source, { database: 'postgres' }, signal));
      this.isDemoted = await this.#ask<boolean>(theirs, 'pg_is_in_recovery()', signal);
      if (this.isDemoted) return { sourceWait: `${host} has become a standby` };
      const sourceWait = await (isAdopted ? this.#prepareToStop(theirs, signal) : this.#awaitQuiet(theirs, signal));
      if (sourceWait !== undefined || this.#goal === undefined) return { sourceWait };
      stage = isAdopted ? 'ready' : 'complete';
    } catch (error) {
      this.#theirs?.close();
      this.#theirs = this.#goal = this.#earlier = undefined;
      if (await this.#holdsShutdown(signal)) return { sourceStage: 'complete' };
      return { sourceWait: `${host} does not answer, and was not seen to shut down: ${messageOf(error)}` };
    }
    const { replayed } = await viewStandby(this.#own, signal);
    return replayed >= this.#goal ? { sourceStage: stage } : { sourceWait: `the log of ${host} has yet to arrive` };
  }

  async #prepareToStop(theirs: Session, signal: AbortSignal): Promise<undefined> {
    // SIGTERM only closes the door, and clients that stay would hold the shutdown up until it is killed.
    if (await this.#ask<boolean>(theirs, "pg_read_file('postmaster.pid') like '%stopping%'", signal)) {
      const others = "backend_type = 'client backend' and pid <> pg_backend_pid()";
      await theirs.query({ text: `select pg_terminate_backend(pid) from pg_stat_activity where ${others}` }, signal);
      throw new Error('it is stopping');
    }
    if (!this.#source.isEnding || this.#goal !== undefined) return;
    // Both checkpoints shorten the pause. The first also puts a record after that of any earlier shutdown.
    for (const session of [theirs, this.#own])
      await session.query({ text: 'checkpoint', timeoutMs: CHECKPOINT_MS }, signal);
    this.#goal = parseLsn(await this.#ask<string>(theirs, 'pg_current_wal_flush_lsn()', signal));
  }

  async #awaitQuiet(theirs: Session, signal: AbortSignal): Promise<string | undefined> {
    const { host } = this.#source;
    const isServerWide = "setting = 'on' and source in ('configuration file', 'command line')";
    if (
      !(await this.#ask<boolean>(
        theirs,
        `${isServerWide} from pg_settings where name = 'default_transaction_read_only'`,
        signal,
      ))
    ) {
      this.#goal = this.#earlier = undefined;
      return `${host} still takes writes: stop it, or set default_transaction_read_only there`;
    }
    const open = (await theirs.query<{ id: string }>({ text: OPEN_TRANSACTIONS }, signal)).map(({ id }) => id);
    this.#earlier ??= open;
    const isWriting = await this.#ask<boolean>(
      theirs,
      'exists (select from pg_stat_activity where backend_xid is not null and usesysid is not null)',
      signal,
    );
    if (isWriting || this.#earlier.some((id) => open.includes(id))) {
      this.#goal = undefined;
      return `${host} has transactions open that may still write: end them`;
    }
    this.#goal ??= parseLsn(await this.#ask<string>(theirs, 'pg_current_wal_flush_lsn()', signal));
    return undefined;
  }

  /** Only a shutdown checkpoint is its own redo point, and a restartpoint makes the control file name the last one. */
  async #holdsShutdown(signal: AbortSignal): Promise<boolean> {
    const { receiver, replayed } = await viewStandby(this.#own, signal);
    if (receiver) return false;
    if (this.#checkpointedAt !== replayed)
      await this.#own.query({ text: 'checkpoint', timeoutMs: CHECKPOINT_MS }, signal);
    this.#checkpointedAt = replayed;
    const text = 'select redo_lsn from pg_control_checkpoint() where redo_lsn = checkpoint_lsn';
    const [last] = await this.#own.query<{ redo_lsn: string }>({ text }, signal);
    return (
      last !== undefined && (await endOfRecordAt(this.#context.dataDirectory, parseLsn(last.redo_lsn))) === replayed
    );
  }

  async #ask<T>(session: Session, expression: string, signal: AbortSignal): Promise<T> {
    return (await session.row<{ answer: T }>({ text: `select (select ${expression}) as answer` }, signal)).answer;
  }
}
