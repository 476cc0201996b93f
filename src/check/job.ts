// Runs a client module. It reads its job from the first line of stdin, and prints JSON lines: what became of each write
// until stdin closes, or one list of all stored ids.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../base/logger.ts';
import type { Connection, Credentials, LedgerClient } from './client.ts';
import type { Entry } from './ledger.ts';

export interface ClientJob {
  task: 'write' | 'read';
  /** Names the client module. */
  client: string;
  credentials: Credentials;
  /** How long to wait for a connection or an answer before starting over. */
  patienceMs: number;
  /** For a writer that runs long: the time from one write to the next, and after which it stops by itself. */
  pace?: { intervalMs: number; lifetimeMs: number };
}

const PACE = { intervalMs: 10, lifetimeMs: 30 * 60_000 };
/** A node routes to a member a moment after status calls it ready. */
const READ_ATTEMPTS = { count: 20, apartMs: 250 };

/** The clock of every entry, which all processes of a machine share. */
export const now = (): number => Number(process.hrtime.bigint() / 1000n) / 1000;
const print = (value: unknown): Promise<unknown> =>
  new Promise((resolve) => process.stdout.write(`${JSON.stringify(value)}\n`, resolve));

class Caller {
  readonly #job: ClientJob;
  readonly #client: LedgerClient;
  #lifetime = new AbortController();
  #connection: Connection | undefined;
  #isPrepared = false;

  constructor(job: ClientJob, client: LedgerClient) {
    this.#job = job;
    this.#client = client;
  }

  async write(id: string): Promise<Pick<Entry, 'outcome' | 'member' | 'error'>> {
    let isSent = false;
    try {
      const connection = (this.#connection ??= await this.#patiently(this.#connect()));
      if (!this.#isPrepared && connection.prepare) await this.#patiently(connection.prepare());
      this.#isPrepared = true;
      isSent = true;
      const member = await this.#patiently(connection.write(id));
      return { outcome: 'acknowledged', ...(typeof member === 'string' && { member }) };
    } catch (error) {
      this.disconnect();
      return { outcome: !isSent || this.#client.isRefusal?.(error) ? 'refused' : 'unknown', error: messageOf(error) };
    }
  }

  async readAll(attemptsLeft = READ_ATTEMPTS.count): Promise<string[]> {
    try {
      return await this.#patiently(this.#connect().then((opened) => opened.readAll()));
    } catch (error) {
      if (attemptsLeft === 1) throw error;
      this.disconnect();
      await sleep(READ_ATTEMPTS.apartMs);
      return this.readAll(attemptsLeft - 1);
    }
  }

  disconnect(): void {
    this.#lifetime.abort();
    this.#lifetime = new AbortController();
    this.#connection = undefined;
  }

  #connect(): Promise<Connection> {
    return this.#client.connect(this.#job.credentials, this.#lifetime.signal);
  }

  #patiently<T>(work: Promise<T>): Promise<T> {
    const { patienceMs } = this.#job;
    let timer: NodeJS.Timeout;
    return new Promise<T>((resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`no answer in ${patienceMs} ms`)), patienceMs);
      work.then(resolve, reject);
    }).finally(() => clearTimeout(timer));
  }
}

async function keepWriting(caller: Caller, intervalMs: number, end: { at: number }): Promise<void> {
  const name = crypto.randomUUID().slice(0, 8);
  for (let count = 1; now() < end.at; count++) {
    const id = `${name}-${count}`;
    const sentAt = now();
    await print({ id, sentAt, ...(await caller.write(id)), endedAt: now() } satisfies Entry);
    await sleep(Math.max(0, sentAt + intervalMs - now()));
  }
}

export async function runJob(load: (client: string) => Promise<unknown>): Promise<never> {
  const input = createInterface(process.stdin);
  const [line] = (await once(input, 'line')) as [string];
  const job = JSON.parse(line) as ClientJob;
  const { intervalMs, lifetimeMs } = job.pace ?? PACE;
  const end = { at: now() + lifetimeMs };
  input.on('close', () => (end.at = 0));
  const caller = new Caller(job, (await load(job.client)) as LedgerClient);
  if (job.task === 'write') await keepWriting(caller, intervalMs, end);
  else await print(await caller.readAll());
  caller.disconnect();
  process.exit();
}
