import pg from 'pg';
import type { Connection, Credentials } from '../client.ts';
import { tlsOf } from '../client.ts';

const READ_ONLY = '25006';
const INSERT = "insert into ledger values ($1) returning current_setting('cluster_name') as member";

export async function connect(credentials: Credentials, signal: AbortSignal): Promise<Connection> {
  const { host, port, username: user, password, database } = credentials;
  const client = new pg.Client({ host, port: Number(port), user, password, database, ssl: tlsOf(credentials) });
  signal.addEventListener('abort', () => client.connection.stream.destroy());
  await client.on('error', () => {}).connect();
  return {
    prepare: () => client.query('create table if not exists ledger (id text primary key)'),
    write: async (id) => (await client.query<{ member: string }>(INSERT, [id])).rows[0]?.member,
    readAll: async () => (await client.query<{ id: string }>('select id from ledger')).rows.map(({ id }) => id),
  };
}

export function isRefusal(error: unknown): boolean {
  return error instanceof pg.DatabaseError && error.code === READ_ONLY;
}
