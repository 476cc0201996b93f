// Runs a client module in a node's network. It reads its job from the first line of stdin, and prints JSON lines:
// what became of each write until stdin closes, or one list of all stored ids.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../../src/base/logger.ts';
import type { Connection, Credentials, LedgerClient } from './client.ts';
import type { Entry } from './ledger.ts';

export interface ClientJob {
  task: 'write' | 'read';
  /** The path of the client module. */
  client: string;
  credentials: Credentials;
  /** How long to wait for a connection or an answer before starting over. */
  patienceMs: number;
}

const INTERVAL_MS = 10;
const LIFETIME_MS = 30 * 60_000;
/** A node routes to a member a moment after status calls it ready. */
const READ_ATTEMPTS = { count: 20, apartMs: 250 };

const now = (): number => Number(process.hrtime.bigint() / 1000n) / 1000;
const print = (value: unknown): Promise<unknown> =>
  new Promise((resolve) => process.stdout.write(`${JSON.stringify(value)}\n`, resolve));

const input = createInterface(process.stdin);
const [line] = (await once(input, 'line')) as [string];
const job = JSON.parse(line) as ClientJob;
const end = { at: now() + LIFETIME_MS };
input.on('close', () => (end.at = 0));
const client = (await import(pathToFileURL(job.client).href)) as LedgerClient;

let lifetime = new AbortController();
let connection: Connection | undefined;
let isPrepared = false;

function patiently<T>(work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout;
  return new Promise<T>((resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer in ${job.patienceMs} ms`)), job.patienceMs);
    work.then(resolve, reject);
  }).finally(() => clearTimeout(timer));
}

function disconnect(): void {
  lifetime.abort();
  lifetime = new AbortController();
  connection = undefined;
}

async function write(id: string): Promise<Pick<Entry, 'outcome' | 'member' | 'error'>> {
  let isSent = false;
  try {
    connection ??= await patiently(client.connect(job.credentials, lifetime.signal));
    if (!isPrepared && connection.prepare) await patiently(connection.prepare());
    isPrepared = true;
    isSent = true;
    const member = await patiently(connection.write(id));
    return { outcome: 'acknowledged', ...(typeof member === 'string' && { member }) };
  } catch (error) {
    disconnect();
    return { outcome: !isSent || client.isRefusal?.(error) ? 'refused' : 'unknown', error: messageOf(error) };
  }
}

async function keepWriting(): Promise<void> {
  const name = crypto.randomUUID().slice(0, 8);
  for (let count = 1; now() < end.at; count++) {
    const id = `${name}-${count}`;
    const sentAt = now();
    await print({ id, sentAt, ...(await write(id)), endedAt: now() } satisfies Entry);
    await sleep(Math.max(0, sentAt + INTERVAL_MS - now()));
  }
}

async function readAll(attemptsLeft: number): Promise<string[]> {
  try {
    return await patiently(client.connect(job.credentials, lifetime.signal).then((opened) => opened.readAll()));
  } catch (error) {
    if (attemptsLeft === 1) throw error;
    disconnect();
    await sleep(READ_ATTEMPTS.apartMs);
    return readAll(attemptsLeft - 1);
  }
}

if (job.task === 'write') await keepWriting();
else await print(await readAll(READ_ATTEMPTS.count));
disconnect();
process.exit();
