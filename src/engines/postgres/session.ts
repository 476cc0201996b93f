import { connect } from 'node:net';
import { join } from 'node:path';
import pg from 'pg';
import type { DriverContext } from '../../agent/driver.ts';
import { SUPERUSER } from './names.ts';

/** Whatever a user has set, the agent's queries find only PostgreSQL's own functions, never wait, and log nothing. */
export const SESSION_SETTINGS = {
  search_path: 'pg_catalog',
  synchronous_commit: 'local',
  default_transaction_isolation: 'repeatable read',
  statement_timeout: '0',
  lock_timeout: '0',
  idle_session_timeout: '0',
  idle_in_transaction_session_timeout: '0',
};

const SILENT = { log_statement: 'none', log_min_duration_statement: '-1', log_min_error_statement: 'panic' };
const QUERY_MS = 2000;

async function within<T>(timeoutMs: number, signal: AbortSignal, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  let abort = (): void => {};
  try {
    return await new Promise<T>((resolve, reject) => {
      work.then(resolve, reject);
      abort = () => reject(new Error('cancelled'));
      // After a pause of this process the answer may be waiting unread, so let I/O run first.
      timer = setTimeout(
        () => setImmediate(reject, new Error(`PostgreSQL gave no answer in ${timeoutMs} ms`)),
        timeoutMs,
      );
      if (signal.aborted) abort();
      signal.addEventListener('abort', abort);
    });
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
  }
}

export interface Query {
  text: string;
  values?: unknown[];
  /** Named queries are planned once for each connection. */
  name?: string;
  timeoutMs?: number;
}

/** One connection, opened when needed and dropped at any failure. */
export class Session {
  readonly #config: pg.ClientConfig;
  #open: { client: pg.Client; connected: Promise<unknown> } | undefined;

  constructor(config: pg.ClientConfig) {
    this.#config = config;
  }

  async query<Row extends pg.QueryResultRow>(
    { timeoutMs = QUERY_MS, ...query }: Query,
    signal: AbortSignal,
  ): Promise<Row[]> {
    const { client, connected } = (this.#open ??= this.#connect());
    try {
      const answer = connected.then(() => client.query<Row>(query));
      return (await within(timeoutMs, signal, answer)).rows;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  async row<Row extends pg.QueryResultRow>(query: Query, signal: AbortSignal): Promise<Row> {
    const [row] = await this.query<Row>(query, signal);
    if (!row) throw new Error('PostgreSQL returned no row');
    return row;
  }

  close(): void {
    const client = this.#open?.client;
    this.#open = undefined;
    client?.end().catch(() => {});
    // A graceful end would wait for a server that may be frozen.
    setImmediate(() => client?.connection.stream.destroy());
  }

  #connect(): { client: pg.Client; connected: Promise<unknown> } {
    const client = new pg.Client(this.#config);
    client.on('error', () => {
      if (this.#open?.client === client) this.close();
    });
    return { client, connected: client.connect() };
  }
}

export function localSession({ runDirectory, port }: DriverContext, database = 'postgres'): Session {
  const options = Object.entries({ ...SESSION_SETTINGS, ...SILENT, role: 'none' })
    .map(([name, value]) => `-c ${name}=${value.replaceAll(' ', '\\ ')}`)
    .join(' ');
  const who = { user: SUPERUSER, database, application_name: 'baton-agent' };
  return new Session({ host: runDirectory, port, ...who, options, ssl: false });
}

export async function closeClientSessions(session: Session, signal: AbortSignal): Promise<void> {
  const text = `select pg_terminate_backend(pid) from pg_stat_activity
                where backend_type = 'client backend' and client_addr is not null`;
  await session.query({ text }, signal);
}

const SSL_REQUEST = Buffer.from([0, 0, 0, 8, 4, 210, 22, 47]);

/** A kept connection still answers when the postmaster is frozen. This takes no connection slot and logs nothing. */
export async function pingPostmaster({ runDirectory, port }: DriverContext, signal: AbortSignal): Promise<void> {
  const socket = connect(join(runDirectory, `.s.PGSQL.${port}`));
  try {
    const answered = new Promise((resolve, reject) =>
      socket.on('data', resolve).on('error', reject).write(SSL_REQUEST),
    );
    await within(QUERY_MS, signal, answered);
  } finally {
    socket.destroy();
  }
}
