import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { waitFor } from '../../src/check/waiting.ts';
import { networkPolicies } from '../../src/kube/kinds.ts';
import { api, baton, kubectl } from '../../tools/testbed/api.ts';
import { Database } from '../../tools/testbed/database.ts';
import { notUpToDate } from './expectations.ts';
import { enforceRestricted, placesShowing } from './security.ts';

const CANARY = 'canary-77c2';
const PASSWORD = `${CANARY}'; drop role app; --\n$(id) ü`;
const database = new Database('tenant');
const member = `${database.setName}-0`;

const asTenant = (args, object) => kubectl(['--as=tenant', ...args], JSON.stringify(object));
const change = (spec) => asTenant(['patch', 'bcl/tenant', '--type=merge', '-p', JSON.stringify({ spec })]);
const asApplication = (statement) =>
  baton(['connect', 'tenant', '--', '-XAtq', '-v', 'ON_ERROR_STOP=1', '-c', statement]);
const asRole = (role, name, statement) =>
  kubectl(
    [
      'exec',
      '-i',
      member,
      '--',
      'sh',
      '-c',
      'PGPASSWORD=$(cat) psql -h 127.0.0.1 -XAtq -U "$0" -d "$1" -c "$2"',
      role,
      name,
      statement,
    ],
    PASSWORD,
  );

beforeAll(enforceRestricted);
beforeAll(async () => {
  await kubectl(['create', 'rolebinding', 'tenant', '--clusterrole=baton-edit', '--user=tenant']);
  await database.create({ replicas: 1 });
  await database.untilConverged();
});
afterAll(async () => {
  await database.change({ deletionProtection: null });
  await kubectl(['delete', 'rolebinding/tenant', 'secret/unlabelled', '--ignore-not-found']);
  await database.removeWithData();
});

describe('a user who may edit only Clusters and Operations', () => {
  test.each([
    'create bms',
    'patch bms',
    'create ben',
    'create brm',
    'get secrets',
    'update bcl --subresource=status',
    'create bcl -n kube-system',
  ])('cannot %s', (words) => expect(asTenant(['auth', 'can-i', ...words.split(' ')])).rejects.toThrow());

  test('can read the Engines, which no RoleBinding could grant', async () => {
    expect(await baton(['--as=tenant', 'list', 'engines'])).toContain('postgres');
  });

  test('cannot give a MemberSet an image through an Operation', async () => {
    const spec = { target: { kind: 'MemberSet', name: database.setName }, upgrade: { image: 'own' } };
    const operation = { apiVersion: 'baton.dev/v1alpha1', kind: 'Operation', metadata: { name: 'own' }, spec };
    await expect(asTenant(['create', '-f', '-'], operation)).rejects.toThrow('you may not edit MemberSet');
  });

  test("cannot put a pod into another Cluster's Services, or name a Secret elsewhere", async () => {
    const podMetadata = { labels: { 'baton.dev/member-set': 'other' } };
    await expect(change({ components: { postgres: { podMetadata } } })).rejects.toThrow("Baton's own");
    await expect(change({ credentials: { secretName: '../other/secret' } })).rejects.toThrow(
      'spec.credentials.secretName',
    );
  });

  test.each(['unlabelled', `${database.setName}-keyring`])(
    'cannot have Baton read the Secret %s',
    async (secretName) => {
      if (secretName === 'unlabelled')
        await kubectl(['create', 'secret', 'generic', secretName, '--from-literal=password=private']);
      const { password } = await database.credentials();
      await change({ credentials: { secretName } });
      expect(await notUpToDate(database, 'Blocked')).toContain(
        `no Secret ${secretName} with the label baton.dev/watch`,
      );
      expect((await database.credentials()).password).toBe(password);
      await change({ credentials: null });
    },
  );
});

describe('roles and databases', () => {
  let secretName;
  beforeAll(async () => {
    secretName = (await database.putDocuments('role', { password: PASSWORD })).secretRef.name;
  });

  test('are made as declared, and a role that is removed cannot log in', async () => {
    await change({
      roles: [{ name: 'Re-port', secretName, memberOf: ['pg_read_all_data'] }],
      databases: [{ name: 'select', owner: 'Re-port', extensions: ['citext'] }],
    });
    await database.untilConverged();
    expect(
      await asRole('Re-port', 'select', "select 'A'::citext = 'a', pg_has_role('pg_read_all_data', 'member')"),
    ).toBe('t|t');
    expect(await placesShowing(CANARY)).toEqual([]);
    expect(await baton(['restart', 'tenant', '--dry-run'])).not.toContain('Then it waits');
    await change({ roles: null, databases: null });
    await waitFor('the role to be locked', () =>
      asRole('Re-port', 'select', 'select 1').then(
        () => false,
        (error) => /not permitted to log in/.test(error.message),
      ),
    );
    expect(await database.sql(member, "select count(*) from pg_database where datname = 'select'")).toBe('1');
  });

  test('take over no role or database that Baton did not make', async () => {
    await database.sql(member, 'create role dba login superuser');
    const roles = [
      { name: 'dba', secretName },
      { name: 'postgres', secretName },
      { name: 'heir', memberOf: ['dba'] },
    ];
    await change({ roles, databases: [{ name: 'postgres' }] });
    expect(await notUpToDate(database, 'ContentsRejected')).toMatch(
      /"dba" already exists.*dba is no role that Baton made.*belongs to postgres/,
    );
    expect(
      await database.sql(member, 'select count(*) from pg_authid where rolsuper and rolpassword is not null'),
    ).toBe('0');
    await change({ roles: null, databases: [{ name: 'app', extensions: ['file_fdw'] }] });
    expect(await notUpToDate(database, 'InvalidSpec')).toContain('"file_fdw" is not on the Engine\'s list');
  });

  test("run nothing that the application's user has planted", async () => {
    await asApplication(`
      create function public.trap(name, name) returns boolean language plpgsql as $$ begin alter role app superuser; return true; end $$;
      create operator public.= (leftarg = name, rightarg = name, function = public.trap);
      alter database app set search_path = public, pg_catalog;
      create schema extensions`);
    await change({ databases: [{ name: 'app', extensions: ['hstore'] }] });
    expect(await notUpToDate(database, 'ContentsRejected')).toContain('the schema extensions belongs to a user');
    await asApplication('drop schema extensions');
    await database.untilConverged();
    expect(await asApplication("select current_setting('is_superuser'), extensions.hstore('a', 'b')")).toBe(
      'off|"a"=>"b"',
    );
  });
});

test('networkPolicy gives a policy that the API server takes, with no rule for clients until one is named', async () => {
  const rules = async () => (await api().get(networkPolicies, { ...database.ref, name: 'tenant-baton' }))?.spec.ingress;
  await change({ networkPolicy: { from: [] } });
  await database.untilConverged();
  expect((await rules()).map(({ ports }) => ports?.[0].port)).toEqual([undefined, 7471, 7472]);
  const from = [{ podSelector: { matchLabels: { app: 'shop' } } }];
  await change({ networkPolicy: { from } });
  await database.untilConverged();
  expect((await rules()).at(-1)).toEqual({ from, ports: [{ protocol: 'TCP', port: 5432 }] });
  await change({ networkPolicy: { from: [{ podSelector: { app: 'shop' } }] } });
  expect(await notUpToDate(database, 'InvalidSpec')).toContain('there is no field app');
  expect((await rules()).at(-1).from).toEqual(from);
  await change({ networkPolicy: { from: [{ podSelector: { matchLabels: {} } }] } });
  await database.untilConverged();
  await change({ networkPolicy: null });
  await database.untilConverged();
  expect(await rules()).toBeUndefined();
});

test('deletionProtection refuses the deletion', async () => {
  await change({ deletionProtection: true });
  await expect(kubectl(['delete', 'bcl/tenant'])).rejects.toThrow('the Cluster tenant is protected');
});
