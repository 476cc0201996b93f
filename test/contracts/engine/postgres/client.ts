import pg from 'pg';
import { APPLICATION, PORT } from '../../../../src/engines/postgres/names.ts';
import type { Outcome } from '../../../../src/check/ledger.ts';
import { PASSWORD } from '../subject.ts';

const READ_ONLY = '25006';
const NO_SUCH_TABLE = '42P01';

/** As the application, to the server in this pod. Undefined if it takes no connection. */
function connect(): Promise<pg.Client | undefined> {
  const who = { user: APPLICATION, password: PASSWORD, database: APPLICATION };
  const client = new pg.Client({ host: '127.0.0.1', port: PORT, ...who }).on('error', () => {});
  return client.connect().then(
    () => client,
    () => undefined,
  );
}

export async function write(row: string): Promise<Outcome> {
  const client = await connect();
  if (!client) return 'refused';
  try {
    // One transaction, so that the first write needs no other before it.
    await client.query(`create table if not exists rows (id text); insert into rows values (${pg.escapeLiteral(row)})`);
    return 'acknowledged';
  } catch (error) {
    return error.code === READ_ONLY ? 'refused' : 'unknown';
  } finally {
    await client.end();
  }
}

export async function rows(): Promise<string[] | undefined> {
  const client = await connect();
  if (!client) return undefined;
  try {
    return (await client.query<{ id: string }>('select id from rows')).rows.map(({ id }) => id).toSorted();
  } catch (error) {
    if (error.code === NO_SUCH_TABLE) return [];
    throw error;
  } finally {
    await client.end();
  }
}
