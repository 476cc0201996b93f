/** What only a running server can tell a scout. */
import { createHash } from 'node:crypto';
import type { Findings, Scouting } from '../../../agent/scout.ts';
import { messageOf } from '../../../base/logger.ts';
import { listOf } from '../../../base/wording.ts';
import { refused } from '../../../protocol/scouting.ts';
import type { Login } from '../../../protocol/source.ts';
import { catalogue } from '../catalogue.ts';
import { APPLICATION, SUPERUSER } from '../names.ts';
import { matches } from '../password.ts';
import type { Session } from '../session.ts';
import type { Collation } from './image.ts';
import { surveyImage } from './image.ts';
import { openSession, whatIsMissing, withSession } from './source-session.ts';

type Visit = Scouting & { server: Login };

const QUERY_MS = 30_000;

/** The locale of ICU has had two names, so it is read from the row as JSON. Indexes rest on a collation's version. */
const COLLATIONS = `
  select case datlocprovider when 'i' then 'icu' else 'libc' end as provider,
    coalesce(to_json(d) ->> 'daticulocale', to_json(d) ->> 'datlocale', datcollate) as locale,
    coalesce(pg_database_collation_actual_version(oid), '') as version
  from pg_database as d where datname = current_database() and datlocprovider in ('c', 'i')
  union
  select case collprovider when 'i' then 'icu' else 'libc' end,
    coalesce(to_json(c) ->> 'colliculocale', to_json(c) ->> 'colllocale', collcollate),
    coalesce(pg_collation_actual_version(oid), '')
  from pg_collation as c where collprovider in ('c', 'i') and oid in (select unnest(indcollation::oid[]) from pg_index)`;

/** A member takes one of each to follow, and two while it is copied. */
const LACKS_ROOM = `
  select name from (values ('max_wal_senders', (select count(*) from pg_stat_replication)),
    ('max_replication_slots', (select count(*) from pg_replication_slots))) as used (name, count)
  where current_setting(name)::int - count < 4`;

const CHANGED_SETTINGS = `
  select lower(name) as name, current_setting(name) as value from pg_settings
  where source in ('configuration file', 'command line') and setting is distinct from boot_val and setting not in ('UTC', 'Etc/UTC')`;

async function column(session: Session, text: string, signal: AbortSignal): Promise<string[]> {
  const rows = await session.query<Record<string, string>>({ text, timeoutMs: QUERY_MS }, signal);
  return rows.flatMap((row) => Object.values(row));
}

async function whatImageLacks({ server, command }: Visit, databases: string[], signal: AbortSignal): Promise<string[]> {
  const image = await surveyImage(command, signal);
  const missing = new Set<string>();
  const collations = new Map<string, Collation & { version: string }>();
  for (const database of databases)
    await withSession(openSession(server, { database }, signal), async (session) => {
      for (const name of await column(session, 'select extname from pg_extension', signal))
        if (!image.extensions.includes(name)) missing.add(name);
      for (const row of await session.query<Collation & { version: string }>(
        { text: COLLATIONS, timeoutMs: QUERY_MS },
        signal,
      ))
        collations.set(`${row.provider} locale ${row.locale}`, row);
    });
  const lacks =
    missing.size > 0
      ? [`The image lacks the extension ${listOf([...missing])}. Drop it, or use an Engine whose image has it.`]
      : [];
  for (const [name, collation] of collations) {
    const ours = await image.versionOf(collation);
    if (ours === collation.version) continue;
    const difference = ours === undefined ? 'lacks it' : `has ${ours || 'none'}`;
    lacks.push(
      `It sorts by the ${name}, in collation version ${collation.version || 'none'}, and the image ${difference}. Indexes would go wrong: use an Engine whose image has the same libraries.`,
    );
  }
  return lacks;
}

async function wouldChangePassword(
  session: Session,
  password: string | undefined,
  signal: AbortSignal,
): Promise<boolean> {
  const [stored] = await column(session, `select rolpassword from pg_authid where rolname = '${APPLICATION}'`, signal);
  if (!stored || password === undefined) return false;
  return (
    !matches(password, stored) &&
    stored !==
      `md5${createHash('md5')
        .update(password + APPLICATION)
        .digest('hex')}`
  );
}

async function replicationObstacle({ server }: Visit, signal: AbortSignal): Promise<string | undefined> {
  const opening = openSession(server, { database: 'postgres', replication: 'true' }, signal);
  const failure = await opening.then((session) => session.close(), messageOf);
  if (typeof failure !== 'string') return undefined;
  const line = `host replication ${server.username ?? SUPERUSER} all md5`;
  return `Members could not replicate from it: ${failure}. Add "${line}" to its pg_hba.conf, and reload it.`;
}

async function askPrimary(visit: Visit, session: Session, signal: AbortSignal): Promise<Findings> {
  const list = (text: string): Promise<string[]> => column(session, text, signal);
  const missing = await whatIsMissing(session, signal);
  const logical = await list("select slot_name from pg_replication_slots where slot_type = 'logical'");
  const passwordless = await list('select rolname from pg_authid where rolcanlogin and rolpassword is null');
  const changed = await session.query<{ name: string; value: string }>({ text: CHANGED_SETTINGS }, signal);
  const dropped = changed
    .filter(
      ({ name }) =>
        (Object.hasOwn(catalogue, name) || name === 'shared_preload_libraries') &&
        !Object.hasOwn(visit.parameters, name),
    )
    .map(({ name, value }) => `${name}=${value}`);
  const obstacles = [
    missing && `It ${missing}.`,
    await replicationObstacle(visit, signal),
    ...(await list(LACKS_ROOM)).map((name) => `Its ${name} leaves no room for the members. Raise it by 4.`),
    logical.length > 0 && `It has the logical slot ${listOf(logical)}, and Baton runs no logical replication. Drop it.`,
    (await wouldChangePassword(session, visit.applicationPassword, signal)) &&
      `Its role ${APPLICATION} would get a new password. Name a Secret with the present one in spec.credentials.`,
    ...(await whatImageLacks(visit, await list('select datname from pg_database where datallowconn'), signal)),
  ];
  const notes = [
    changed.some(({ name }) => name === 'ssl') &&
      'Clients get another certificate, unless tls.secretName names one that they trust.',
    passwordless.length > 0 && `Every client will need a password, and there is none for ${listOf(passwordless)}.`,
    dropped.length > 0 && `These settings go back to their defaults, unless the spec sets them: ${listOf(dropped)}.`,
  ];
  return {
    leads: true,
    obstacles: obstacles.flatMap((text) => text || []),
    notes: notes.flatMap((text) => text || []),
  };
}

async function askStandby(session: Session, signal: AbortSignal): Promise<Findings> {
  const [connection] = await column(
    session,
    "select conninfo from pg_stat_wal_receiver where status = 'streaming'",
    signal,
  );
  const valueOf = (key: string): string | undefined =>
    new RegExp(`(?:^| )${key}=(\\S{1,63})`).exec(connection ?? '')?.[1];
  return {
    leads: false,
    alias: valueOf('application_name') ?? valueOf('fallback_application_name'),
    obstacles: connection === undefined ? ['It does not replicate. Mend it, or scale it away.'] : [],
    notes: [],
  };
}

export async function askOldServer(visit: Visit, signal: AbortSignal): Promise<Findings> {
  const refusedLogin = (why: string): Findings =>
    refused(`Its server ${why}. Name a Secret with a superuser's username and password in bootstrap.adopt.secretName.`);
  const opening = openSession(visit.server, { database: 'postgres' }, signal);
  const failure = await opening.then(() => undefined, messageOf);
  if (failure !== undefined) return refusedLogin(`cannot be asked: ${failure}`);
  return withSession(opening, async (session) => {
    const [isSuperuser, isStandby] = await column(
      session,
      "select current_setting('is_superuser') as a, current_setting('in_hot_standby') as b",
      signal,
    );
    if (isSuperuser !== 'on') return refusedLogin('does not know that login as a superuser');
    return isStandby === 'on' ? askStandby(session, signal) : askPrimary(visit, session, signal);
  });
}
