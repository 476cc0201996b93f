/**
 * Makes the roles and databases that a spec declares. It runs as the superuser on a tenant's word, so it touches no
 * role that it did not make, and no database of another owner.
 */
import pg from 'pg';
import type { DriverContext } from '../../agent/driver.ts';
import type { OrderedContents } from '../../protocol/messages.ts';
import { APPLICATION, EXTENSION_SCHEMA, SUPERUSER } from './names.ts';
import { setPassword } from './password.ts';
import type { Session } from './session.ts';
import { localSession } from './session.ts';

type Role = OrderedContents['roles'][number];
type Database = OrderedContents['databases'][number];

const MARK = 'Declared in a Baton spec';
const STATEMENT_MS = 120_000;

const quoted = pg.escapeIdentifier;

const OWN_ROLES = `
  select rolname as name, rolcanlogin as "logsIn",
    array(select roleid::regrole::text from pg_auth_members where member = role.oid) as "memberOf"
  from pg_roles as role
  where shobj_description(oid, 'pg_authid') = $1
    and not (rolsuper or rolcreaterole or rolreplication or rolbypassrls)`;

/** What Baton will not do, although PostgreSQL would. */
class Objection extends Error {}

class Work {
  readonly problems: string[] = [];
  readonly session: Session;
  readonly signal: AbortSignal;

  constructor(session: Session, signal: AbortSignal) {
    this.session = session;
    this.signal = signal;
  }

  /** Statements that are sent together are one transaction. */
  async run(...statements: string[]): Promise<void> {
    await this.session.query({ text: statements.join('; '), timeoutMs: STATEMENT_MS }, this.signal);
  }

  async ownRoles(): Promise<Map<string, Role>> {
    const rows = await this.session.query<Role>({ text: OWN_ROLES, values: [MARK] }, this.signal);
    // An identifier that a spec allows holds no quote of its own.
    const unquoted = (name: string): string => name.replaceAll('"', '');
    return new Map(rows.map((row) => [row.name, { ...row, memberOf: row.memberOf.map(unquoted) }]));
  }

  /** One entry that fails holds up no other. */
  async attempt(what: string, step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      if (!(error instanceof pg.DatabaseError || error instanceof Objection)) throw error;
      this.problems.push(`${what}: ${error.message}`);
    }
  }
}

async function alignRole(work: Work, wanted: Role, actual: Role, mayGrant: (name: string) => boolean): Promise<void> {
  const name = quoted(wanted.name);
  const foreign = wanted.memberOf.find((group) => !mayGrant(group));
  if (foreign !== undefined) throw new Objection(`${foreign} is no role that Baton made`);
  if (wanted.password !== undefined) await setPassword(work.session, wanted.name, wanted.password, work.signal);
  const lacking = (a: Role, b: Role): string[] => a.memberOf.filter((group) => !b.memberOf.includes(group)).map(quoted);
  const statements = [
    ...(wanted.logsIn === actual.logsIn ? [] : [`alter role ${name} ${wanted.logsIn ? 'login' : 'nologin'}`]),
    ...lacking(actual, wanted).map((group) => `revoke ${group} from ${name}`),
    ...lacking(wanted, actual).map((group) => `grant ${group} to ${name}`),
  ];
  if (statements.length > 0) await work.run(...statements);
}

/** Gives the roles that are now Baton's. */
async function provideRoles(work: Work, roles: Role[]): Promise<Map<string, Role>> {
  let own = await work.ownRoles();
  const missing = roles.filter(({ name }) => !own.has(name));
  for (const { name } of missing) {
    const statements = [`create role ${quoted(name)}`, `comment on role ${quoted(name)} is '${MARK}'`];
    await work.attempt(`role ${name}`, () => work.run(...statements));
  }
  if (missing.length > 0) own = await work.ownRoles();
  const mayGrant = (name: string): boolean => own.has(name) || name === APPLICATION || name.startsWith('pg_');
  for (const [name, actual] of own) {
    const wanted = roles.find((role) => role.name === name) ?? { name, logsIn: false, memberOf: [] };
    await work.attempt(`role ${name}`, () => alignRole(work, wanted, actual, mayGrant));
  }
  return own;
}

/** The check and the extension are one transaction, and only a schema's owner can replace it. */
const creationOf = (extension: string): string[] => [
  `create schema if not exists ${EXTENSION_SCHEMA}`,
  `do $$ begin
     if not exists (select from pg_namespace where nspname = '${EXTENSION_SCHEMA}' and nspowner = '${SUPERUSER}'::regrole) then
       raise 'the schema ${EXTENSION_SCHEMA} belongs to a user: rename it';
     end if;
   end $$`,
  `grant usage on schema ${EXTENSION_SCHEMA} to public`,
  `create extension ${quoted(extension)} schema ${EXTENSION_SCHEMA}`,
];

async function provideExtensions(context: DriverContext, outer: Work, { name, extensions }: Database): Promise<void> {
  const work = new Work(localSession(context, name), outer.signal);
  try {
    const present = await work.session.query<{ extname: string }>({ text: 'table pg_extension' }, work.signal);
    for (const extension of extensions.filter((one) => !present.some(({ extname }) => extname === one)))
      await outer.attempt(`extension ${extension} of database ${name}`, () => work.run(...creationOf(extension)));
  } finally {
    work.session.close();
  }
}

async function provideDatabase(
  work: Work,
  { name, owner = APPLICATION }: Database,
  own: Map<string, Role>,
): Promise<void> {
  if (owner !== APPLICATION && !own.has(owner)) throw new Objection(`its owner ${owner} is no role that Baton made`);
  const text = 'select pg_get_userbyid(datdba) as owner from pg_database where datname = $1';
  const [actual] = await work.session.query<{ owner: string }>({ text, values: [name] }, work.signal);
  if (!actual) await work.run(`create database ${quoted(name)} owner ${quoted(owner)} template template0`);
  else if (actual.owner !== owner)
    throw new Objection(`it exists, and belongs to ${actual.owner}. Baton changes no owner`);
}

export async function provideContents(
  context: DriverContext,
  { roles, databases }: OrderedContents,
  signal: AbortSignal,
): Promise<string | undefined> {
  const work = new Work(localSession(context), signal);
  try {
    const own = await provideRoles(work, roles);
    for (const database of databases) {
      await work.attempt(`database ${database.name}`, async () => {
        await provideDatabase(work, database, own);
        if (database.extensions.length > 0) await provideExtensions(context, work, database);
      });
    }
    return work.problems.join('; ') || undefined;
  } finally {
    work.session.close();
  }
}
