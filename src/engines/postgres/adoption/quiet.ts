import type { Session } from '../session.ts';
import { valueOf } from './source-session.ts';

const QUIET_MS = 5000;

const IS_READ_ONLY = `
  setting = 'on' and source in ('configuration file', 'command line') from pg_settings where name = 'default_transaction_read_only'`;

/** Any user may read these columns. Autovacuum has no user. */
const OPEN_TRANSACTIONS = `
  select virtualxid as id, backend_xid is not null as "hasWritten" from pg_locks join pg_stat_activity using (pid)
  where locktype = 'virtualxid' and granted and pid <> pg_backend_pid() and usesysid is not null and datid is not null
  union select gid, true from pg_prepared_xacts`;

/**
 * Tells whether a running primary has stopped writing. Its setting alone does not: a transaction that began earlier
 * may still write, and some drivers begin each one as READ WRITE.
 */
export class Quiet {
  /** The transactions that were open when it was first seen to be read-only. */
  #earlier: string[] | undefined;
  #last: { nextTransaction: string; since: number } | undefined;

  /** The rest of a sentence about the server, or undefined once it is quiet. */
  async whyNot(session: Session, signal: AbortSignal): Promise<string | undefined> {
    if (!(await valueOf<boolean>(session, IS_READ_ONLY, signal))) {
      this.#earlier = this.#last = undefined;
      return 'still takes writes: stop it, or set default_transaction_read_only there';
    }
    const open = await session.query<{ id: string; hasWritten: boolean }>({ text: OPEN_TRANSACTIONS }, signal);
    const earlier = (this.#earlier ??= open.map(({ id }) => id));
    const nextTransaction = await valueOf<string>(session, 'pg_snapshot_xmax(pg_current_snapshot())::text', signal);
    const isOpen = open.some(({ id, hasWritten }) => hasWritten || earlier.includes(id));
    if (isOpen || nextTransaction !== this.#last?.nextTransaction)
      this.#last = { nextTransaction, since: performance.now() };
    if (!isOpen && performance.now() - this.#last.since >= QUIET_MS) return undefined;
    return `is read-only, and has yet to go ${QUIET_MS / 1000} s without a transaction that may write: if this lasts, disconnect its clients`;
  }
}
