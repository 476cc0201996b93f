import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../agent/child.ts';
import type { DriverContext, Upstream } from '../../agent/driver.ts';
import { memberCredentials } from '../../agent/keyring.ts';
import { KEYRING_FILE, MEMBER_IDENTITY } from '../../protocol/pod-layout.ts';
import { connectionString, copyFrom } from './libpq.ts';
import { COPY_APPLICATION, followerSlot } from './names.ts';
import { Session } from './session.ts';
import { parseLsn } from './wal.ts';

const CHECKPOINT_MS = 10 * 60_000;
/** A follower is dropped after seconds of silence. A copy's disk may stall for longer, and it would have to begin again. */
const PATIENCE = ' -c wal_sender_timeout=60s';

/** What a follower does with its leader, over mutual TLS. */
export class LeaderLink {
  readonly slot: string;
  readonly #context: DriverContext;
  readonly #upstream: Upstream;

  constructor(context: DriverContext, upstream: Upstream) {
    this.slot = followerSlot(upstream.epoch, upstream.volumeId);
    this.#context = context;
    this.#upstream = upstream;
  }

  /** A libpq connection string. It falls back to DNS, which finds a leader whose pod moved while no operator ran. */
  connection(applicationName: string, deadPeerMs: number): string {
    const { host, address } = this.#upstream;
    const settings = {
      ...(address === undefined ? { host } : { host: `${host},${host}`, hostaddr: `${address},` }),
      port: this.#context.port,
      user: MEMBER_IDENTITY,
      dbname: 'postgres',
      application_name: applicationName,
      sslmode: 'verify-full',
      sslrootcert: this.#keyring(KEYRING_FILE.servingAuthority),
      sslcert: this.#keyring(KEYRING_FILE.certificate),
      sslkey: this.#keyring(KEYRING_FILE.key),
      gssencmode: 'disable',
      connect_timeout: 5,
      keepalives_idle: 5,
      keepalives_interval: 1,
      tcp_user_timeout: deadPeerMs,
      // A sender that is blocked on a frozen follower holds its slot, and a checkpoint that must free the slot waits.
      options: `-c tcp_user_timeout=${2 * deadPeerMs}${applicationName === COPY_APPLICATION ? PATIENCE : ''}`,
    };
    return connectionString(settings);
  }

  /**
   * Fails unless the upstream leads and has this follower's slot, and so is in the right epoch. Gives where it answered.
   * It asks as a replica, since clients whose commits wait for this very follower can use up all ordinary connections.
   */
  confirm(signal: AbortSignal): Promise<string> {
    const { host, address } = this.#upstream;
    return this.#confirmAt(address ?? host, signal).catch((error: unknown) => {
      if (address === undefined) throw error;
      return this.#confirmAt(host, signal).catch(() => Promise.reject(error));
    });
  }

  async ask(work: (session: Session) => Promise<unknown>, signal: AbortSignal): Promise<void> {
    const session = this.#session(await this.confirm(signal), {});
    await work(session).finally(() => session.close());
  }

  async rewind(forkPoint: bigint, signal: AbortSignal): Promise<void> {
    // Until its first checkpoint, a promoted leader's control file names the old timeline.
    await this.ask((session) => session.query({ text: 'checkpoint', timeoutMs: CHECKPOINT_MS }, signal), signal);
    const source = `--source-server=${this.connection(COPY_APPLICATION, 30_000)}`;
    const command = ['pg_rewind', '-D', this.#context.dataDirectory, source, '--no-ensure-shutdown'];
    const output = await run(command, { isLogged: true }, signal);
    // Two epochs can have taken the same timeline, and then pg_rewind sees too little to undo, or nothing.
    const from = /diverged at WAL location (\S+)[^]*rewinding from/.exec(output)?.[1];
    if (from === undefined || parseLsn(from) > forkPoint) throw new Error('pg_rewind did not go back to the fork');
  }

  copy(signal: AbortSignal): Promise<void> {
    const server = ['-d', this.connection(COPY_APPLICATION, 30_000), '--slot', this.slot];
    return copyFrom(server, this.#context.dataDirectory, signal);
  }

  async #confirmAt(target: string, signal: AbortSignal): Promise<string> {
    const session = this.#session(target, { replication: 'true' });
    try {
      const slot = await session.row<{ slot_type: string | null }>(
        { text: `READ_REPLICATION_SLOT ${this.slot}` },
        signal,
      );
      const role = await session.row<{ in_hot_standby: string }>({ text: 'SHOW in_hot_standby' }, signal);
      if (slot.slot_type !== null && role.in_hot_standby === 'off') return target;
      throw new Error(`${this.#upstream.host} does not yet serve this member in epoch ${this.#upstream.epoch}`);
    } finally {
      session.close();
    }
  }

  #session(host: string, mode: { replication?: 'true' }): Session {
    const ca = readFileSync(this.#keyring(KEYRING_FILE.servingAuthority));
    const ssl = { ...memberCredentials(this.#context.keyringDirectory), ca, servername: this.#upstream.host };
    return new Session({ host, port: this.#context.port, user: MEMBER_IDENTITY, database: 'postgres', ssl, ...mode });
  }

  #keyring(file: string): string {
    return join(this.#context.keyringDirectory, file);
  }
}
