// Writes numbered rows and prints what became of each, one JSON entry a line. It runs in a node's network,
// reads its job from the first line of stdin, and stops when stdin closes.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import type { Entry } from './ledger.ts';

export interface WriterJob {
  name: string;
  connection: { host: string; port: number; user: string; password: string; database: string };
  /** How long to wait for a connection or an answer before starting over. */
  patienceMs: number;
}

const INTERVAL_MS = 10;
const LIFETIME_MS = 30 * 60_000;
const READ_ONLY = '25006';
const INSERT = "insert into ledger values ($1) returning current_setting('cluster_name') as member";

const now = (): number => Number(process.hrtime.bigint() / 1000n) / 1000;

const input = createInterface(process.stdin);
const [line] = (await once(input, 'line')) as [string];
const { name, connection, patienceMs } = JSON.parse(line) as WriterJob;
const end = { at: now() + LIFETIME_MS };
input.on('close', () => (end.at = 0));

let client: pg.Client | undefined;

async function write(id: string): Promise<Pick<Entry, 'outcome' | 'member'>> {
  let isSent = false;
  try {
    if (!client) {
      client = new pg.Client({ ...connection, connectionTimeoutMillis: patienceMs, query_timeout: patienceMs });
      await client.on('error', () => {}).connect();
    }
    isSent = true;
    const { rows } = await client.query<{ member: string }>(INSERT, [id]);
    return { outcome: 'acknowledged', member: rows[0]?.member };
  } catch (error) {
    client?.connection.stream.destroy();
    client = undefined;
    const isRefused = !isSent || (error instanceof pg.DatabaseError && error.code === READ_ONLY);
    return { outcome: isRefused ? 'refused' : 'unknown' };
  }
}

for (let count = 1; now() < end.at; count++) {
  const id = `${name}-${count}`;
  const sentAt = now();
  const entry: Entry = { id, sentAt, ...(await write(id)), endedAt: now() };
  console.log(JSON.stringify(entry));
  await sleep(Math.max(0, sentAt + INTERVAL_MS - now()));
}
await client?.end();
input.close();
