import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DriverContext } from '../../../agent/driver.ts';
import { messageOf } from '../../../base/logger.ts';
import type { Source } from '../../../protocol/source.ts';
import { readSystemId } from '../control-data.ts';
import { connectionString, copyFrom } from '../libpq.ts';
import { COPY_APPLICATION, SUPERUSER } from '../names.ts';
import { ownMajorVersion } from '../version.ts';
import { markInherited } from './inherited.ts';
import { openSession, whatIsMissing, withSession } from './source-session.ts';

/** What a member does with a primary outside Baton. */
export class SourceLink {
  readonly #context: DriverContext;
  readonly #source: Source;

  constructor(context: DriverContext, source: Source) {
    this.#context = context;
    this.#source = source;
  }

  /** Secrets go through files in memory, since PostgreSQL logs this string and an argument list shows it. */
  connection(applicationName: string): string {
    const { host, port, username = SUPERUSER, password = '', tls } = this.#source;
    const file = (name: string, text: string | undefined): string | undefined => {
      const path = join(this.#context.runDirectory, `source.${name}`);
      if (text !== undefined) writeFileSync(path, text, { mode: 0o600 });
      return text && path;
    };
    return connectionString({
      host,
      port,
      user: username,
      passfile: file('pass', `*:*:*:*:${password.replaceAll(/[:\\]/g, '\\$&')}\n`),
      application_name: applicationName,
      sslmode: tls?.mode ?? 'prefer',
      sslrootcert: file('ca', tls?.authority),
      sslcert: file('crt', tls?.certificate),
      sslkey: file('key', tls?.key),
      gssencmode: 'disable',
      connect_timeout: 10,
      keepalives_idle: 10,
    });
  }

  /** Fails unless it is a primary that this member can copy. Gives its system identifier. */
  async confirm(signal: AbortSignal): Promise<string> {
    const source = this.#source;
    const asReplica = openSession(source, { database: 'postgres', replication: 'true' }, signal);
    const systemId = await withSession(asReplica, async (session) => {
      const show = async (name: string): Promise<unknown> =>
        (await session.row({ text: `SHOW ${name}` }, signal))[name];
      const theirs = Math.floor(Number(await show('server_version_num')) / 10_000);
      const ours = await ownMajorVersion(this.#context.command, signal);
      if (theirs !== ours) throw new Error(`it runs PostgreSQL ${theirs}, and this set ${ours}: they must be the same`);
      if ((await show('in_hot_standby')) === 'on') throw new Error('it is a standby: name its primary');
      if ((await show('wal_segment_size')) !== '16MB') throw new Error('its WAL segments are not of 16MB');
      return (await session.row<{ systemid: string }>({ text: 'IDENTIFY_SYSTEM' }, signal)).systemid;
    }).catch((error: unknown) => Promise.reject(new Error(`${source.host} cannot be followed: ${messageOf(error)}`)));
    // A login that may only replicate cannot tell.
    const asClient = openSession(source, { database: 'postgres' }, signal);
    const fault = await withSession(asClient, (session) => whatIsMissing(session, signal)).catch(() => undefined);
    if (fault) throw new Error(`${source.host} ${fault}`);
    return systemId;
  }

  /** The same, and that it is the server that this member's data is from. */
  async confirmSameSystem(signal: AbortSignal): Promise<void> {
    if ((await this.confirm(signal)) !== (await readSystemId(this.#context.dataDirectory)))
      throw new Error(
        `${this.#source.host} is not the server that this member was copied from: name that again, or delete this member's claim and pod`,
      );
  }

  async copy(signal: AbortSignal): Promise<void> {
    const { dataDirectory } = this.#context;
    await copyFrom(['-d', this.connection(COPY_APPLICATION)], dataDirectory, signal);
    await markInherited(dataDirectory);
  }
}
