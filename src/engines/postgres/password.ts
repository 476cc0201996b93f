import { createHash, createHmac, pbkdf2Sync, randomBytes } from 'node:crypto';
import pg from 'pg';
import type { Session } from './session.ts';

const ITERATIONS = 4096;

/** PostgreSQL's stored form of a SCRAM-SHA-256 secret (RFC 5803). It is all base64 and digits, so safe in SQL. */
function verifierOf(password: string, salt: Buffer): string {
  const salted = pbkdf2Sync(password.normalize('NFKC'), salt, ITERATIONS, 32, 'sha256');
  const key = (name: string): Buffer => createHmac('sha256', salted).update(name).digest();
  const storedKey = createHash('sha256').update(key('Client Key')).digest('base64');
  return `SCRAM-SHA-256$${ITERATIONS}:${salt.toString('base64')}$${storedKey}:${key('Server Key').toString('base64')}`;
}

/** Every change of leader asks again, and hashing takes milliseconds. */
let lastMatch: { password: string; verifier: string } | undefined;

export function matches(password: string, verifier: string): boolean {
  if (lastMatch?.password === password && lastMatch.verifier === verifier) return true;
  const salt = /:([^$]+)\$/.exec(verifier)?.[1];
  if (salt === undefined || verifierOf(password, Buffer.from(salt, 'base64')) !== verifier) return false;
  lastMatch = { password, verifier };
  return true;
}

/** Undefined if an administrator has dropped the role. */
export async function hasPassword(
  session: Session,
  name: string,
  password: string,
  signal: AbortSignal,
): Promise<boolean | undefined> {
  const current = { text: 'select rolpassword from pg_authid where rolname = $1', values: [name] };
  const [role] = await session.query<{ rolpassword: string | null }>(current, signal);
  return role && matches(password, role.rolpassword ?? '');
}

/** The server never sees the password itself. */
export async function setPassword(
  session: Session,
  name: string,
  password: string,
  signal: AbortSignal,
): Promise<void> {
  if ((await hasPassword(session, name, password, signal)) !== false) return;
  const text = `alter role ${pg.escapeIdentifier(name)} password '${verifierOf(password, randomBytes(16))}'`;
  await session.query({ text, timeoutMs: 10_000 }, signal);
}
