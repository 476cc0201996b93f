/** Data that began outside Baton. A file in the data directory says so, and every copy and backup has that too. */
import { existsSync } from 'node:fs';
import { readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CREATE_MEMBER } from '../initialize.ts';
import { MEMBER_IDENTITY } from '../../../protocol/pod-layout.ts';
import { APPLICATION } from '../names.ts';
import type { Session } from '../session.ts';

const MARK = { file: 'baton.inherited', text: 'format 1\n' };
const STATEMENT_MS = 120_000;

export const isInherited = (dataDirectory: string): boolean => existsSync(join(dataDirectory, MARK.file));

/** What ALTER SYSTEM stored would override Baton's settings, and a slot that nobody reads would fill the volume. */
export async function markInherited(dataDirectory: string): Promise<void> {
  const [stored, slots] = [join(dataDirectory, 'postgresql.auto.conf'), join(dataDirectory, 'pg_replslot')];
  if (existsSync(stored) && !existsSync(`${stored}.before-baton`)) await rename(stored, `${stored}.before-baton`);
  await writeFile(stored, '', { mode: 0o600, flush: true });
  await rm(join(dataDirectory, 'recovery.signal'), { force: true });
  for (const slot of await readdir(slots)) await rm(join(slots, slot), { recursive: true });
  await writeFile(join(dataDirectory, MARK.file), MARK.text, { mode: 0o600, flush: true });
}

/** On a leader: what `initialize` would have made. The members' role is first, since every write waits for them. */
export async function addOwnObjects(session: Session, signal: AbortSignal): Promise<void> {
  const needs: [present: string, creation: string][] = [
    [`pg_roles where rolname = '${MEMBER_IDENTITY}'`, CREATE_MEMBER.join('; ')],
    [`pg_roles where rolname = '${APPLICATION}'`, `create role ${APPLICATION} login`],
    [
      `pg_database where datname = '${APPLICATION}'`,
      `create database ${APPLICATION} owner ${APPLICATION} template template0`,
    ],
  ];
  for (const [present, text] of needs)
    if ((await session.query({ text: `select from ${present}` }, signal)).length === 0)
      await session.query({ text, timeoutMs: STATEMENT_MS }, signal);
}
