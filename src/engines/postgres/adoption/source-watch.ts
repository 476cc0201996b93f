/**
 * Finds out when a primary outside Baton has made its last write, and this member holds it. Either of two things shows that:
 *
 * - The last record here is a shutdown checkpoint, and nothing says that the source has run since.
 * - The source is read-only and has fallen quiet, and its log has arrived. That counts only where Baton cannot stop it.
 */
import pg from 'pg';
import type { DriverContext } from '../../../agent/driver.ts';
import { sleep, systemClock } from '../../../base/clock.ts';
import { messageOf } from '../../../base/logger.ts';
import type { Source, SourceStanding } from '../../../protocol/source.ts';
import type { Session } from '../session.ts';
import { localSession } from '../session.ts';
import { viewStandby } from '../views.ts';
import { endOfRecordAt, parseLsn } from '../wal.ts';
import { Quiet } from './quiet.ts';
import { openSession, valueOf } from './source-session.ts';

const POLL_MS = { whileStopping: 30, otherwise: 250 };
const CHECKPOINT_MS = 10 * 60_000;

const END_CLIENTS = `
  select pg_terminate_backend(pid) from pg_stat_activity where backend_type = 'client backend' and pid <> pg_backend_pid()`;

/** Whatever a server says, but that it ends this session or admits none, shows that it runs. */
const showsLife = (error: unknown): boolean =>
  error instanceof pg.DatabaseError && !['57P01', '57P03'].includes(error.code ?? '');

export class SourceWatch {
  readonly source: Source;
  standing: SourceStanding = {};
  /** It may go on feeding this member, with what another primary sends it. */
  isDemoted = false;
  readonly #context: DriverContext;
  readonly #own: Session;
  #theirs: Session | undefined;
  #quiet = new Quiet();
  /** How far this member has to replay for the next stage. */
  #goal: bigint | undefined;
  /** It has a record from the source's latest run, so any shutdown checkpoint that comes later ends that run. */
  #isWitness = false;
  #checkpointedAt: bigint | undefined;

  constructor(context: DriverContext, source: Source) {
    this.#context = context;
    this.source = source;
    this.#own = localSession(context);
  }

  async run(signal: AbortSignal): Promise<void> {
    const { isAdopted, isEnding } = this.source;
    while ((isAdopted || isEnding) && !signal.aborted) {
      this.standing = await this.#askSource(signal)
        .catch((error: unknown) => this.#judgeSilence(error, signal))
        .catch((error: unknown) => ({ sourceWait: messageOf(error) }));
      await sleep(systemClock, isAdopted && isEnding ? POLL_MS.whileStopping : POLL_MS.otherwise, signal);
    }
    this.#own.close();
    this.#theirs?.close();
  }

  async #askSource(signal: AbortSignal): Promise<SourceStanding> {
    const { host, isAdopted, isEnding } = this.source;
    if (!this.#theirs) {
      this.#theirs = await openSession(this.source, { database: 'postgres' }, signal);
      this.#isWitness = false;
    }
    const theirs = this.#theirs;
    this.isDemoted = await valueOf<boolean>(theirs, 'pg_is_in_recovery()', signal);
    if (this.isDemoted) return { sourceWait: `${host} has become a standby` };
    if (isAdopted && (await valueOf<boolean>(theirs, "pg_read_file('postmaster.pid') like '%stopping%'", signal))) {
      // SIGTERM only closes the door, and clients that stay would hold the shutdown up until it is killed.
      await theirs.query({ text: END_CLIENTS }, signal);
      this.#hangUp();
      return { sourceWait: `${host} is stopping` };
    }
    if (!isEnding) return {};
    const noise = isAdopted ? undefined : await this.#quiet.whyNot(theirs, signal);
    if (noise !== undefined) {
      this.#goal = undefined;
      this.#isWitness = (await viewStandby(this.#own, signal)).receiver !== undefined;
      return { sourceWait: `${host} ${noise}` };
    }
    this.#goal ??= await this.#findGoal(theirs, signal);
    if ((await viewStandby(this.#own, signal)).replayed < this.#goal)
      return { sourceWait: `the log of ${host} has yet to arrive` };
    this.#isWitness = true;
    return { sourceStage: isAdopted ? 'ready' : 'complete' };
  }

  /** Both checkpoints shorten the pause. The first also puts a record after that of any earlier shutdown. */
  async #findGoal(theirs: Session, signal: AbortSignal): Promise<bigint> {
    for (const session of this.source.isAdopted ? [theirs, this.#own] : [])
      await session.query({ text: 'checkpoint', timeoutMs: CHECKPOINT_MS }, signal);
    return parseLsn(await valueOf<string>(theirs, 'pg_current_wal_flush_lsn()', signal));
  }

  /** An adopted pod leaves its claim, which is sure. Another source may have been stopped before the switchover was asked for. */
  async #judgeSilence(error: unknown, signal: AbortSignal): Promise<SourceStanding> {
    const { host, isAdopted } = this.source;
    this.#hangUp();
    if (showsLife(error)) {
      this.#isWitness = false;
      return { sourceWait: `${host} cannot be asked: ${messageOf(error)}` };
    }
    const isClosed = !isAdopted && (error as NodeJS.ErrnoException).code === 'ECONNREFUSED';
    if ((this.#isWitness || isClosed) && (await this.#holdsShutdown(signal))) return { sourceStage: 'complete' };
    return { sourceWait: `${host} does not answer, and was not seen to shut down: ${messageOf(error)}` };
  }

  #hangUp(): void {
    this.#theirs?.close();
    this.#theirs = this.#goal = undefined;
    this.#quiet = new Quiet();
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
}
