import { checkServerIdentity } from 'node:tls';
import type pg from 'pg';
import { messageOf } from '../../../base/logger.ts';
import type { Login } from '../../../protocol/source.ts';
import { SUPERUSER } from '../names.ts';
import { Session } from '../session.ts';

const CONNECTS_MS = 10_000;

/** As libpq would try them. */
function transportsOf({ host, tls = { mode: 'prefer' } }: Login): pg.ClientConfig['ssl'][] {
  const { mode, authority: ca, certificate: cert, key } = tls;
  const ssl: pg.ClientConfig['ssl'] = {
    ca,
    cert,
    key,
    rejectUnauthorized: mode.startsWith('verify'),
    checkServerIdentity: (_, shown) => (mode === 'verify-full' ? checkServerIdentity(host, shown) : undefined),
  };
  return mode === 'disable' ? [false] : mode === 'prefer' ? [ssl, false] : [ssl];
}

/** A session with a server outside Baton, once that has answered. */
export async function openSession(
  login: Login,
  target: { database: string; replication?: 'true' },
  signal: AbortSignal,
): Promise<Session> {
  const { host, port, username: user = SUPERUSER, password = '' } = login;
  let failure: unknown;
  for (const ssl of transportsOf(login)) {
    const session = new Session({
      host,
      port,
      user,
      password: () => password,
      ssl,
      application_name: 'baton',
      options: '-c search_path=pg_catalog',
      ...target,
    });
    try {
      await session.query({ text: 'SHOW server_version', timeoutMs: CONNECTS_MS }, signal);
      return session;
    } catch (error) {
      if (failure === undefined || messageOf(failure).includes('does not support SSL')) failure = error;
    }
  }
  const { code = '' } = failure as NodeJS.ErrnoException;
  throw /CERT|SIGNATURE/.test(code)
    ? new Error(`its certificate does not fit the Secret's ca.crt or host (${code})`)
    : failure;
}

export async function withSession<T>(opening: Promise<Session>, work: (session: Session) => Promise<T>): Promise<T> {
  const session = await opening;
  return work(session).finally(() => session.close());
}

export async function valueOf<T>(session: Session, expression: string, signal: AbortSignal): Promise<T> {
  return (await session.row<{ answer: T }>({ text: `select (select ${expression}) as answer` }, signal)).answer;
}

/** What the agent needs of any data, as the end of a sentence. */
export async function whatIsMissing(session: Session, signal: AbortSignal): Promise<string | undefined> {
  const text = 'select from pg_roles where rolname = $1 and rolsuper and rolcanlogin';
  if ((await session.query({ text, values: [SUPERUSER] }, signal)).length > 0) return undefined;
  return `has no superuser named ${SUPERUSER}, which Baton works as: run CREATE ROLE ${SUPERUSER} SUPERUSER LOGIN there`;
}
