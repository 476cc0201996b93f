import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { waitFor } from '../../src/check/waiting.ts';
import { Redactor } from '../../src/cli/bug-report/redaction.ts';
import { encodeFields } from '../../src/control/secrets.ts';
import { clusterIn } from './dashboard.ts';
import { MEMBERS, mockWithCluster, operation } from './fixtures.ts';
import { scratch } from './mock-api.ts';
import { baton, start } from './run.ts';

const PASSWORD = 'c0rrect "horse"/battery';

async function troubled() {
  const mock = await mockWithCluster([MEMBERS[2]]);
  const env = [
    { name: 'DB_PASSWORD', value: 'rocking-horse' },
    { name: 'OTHER', valueFrom: { secretKeyRef: { name: 'unlabelled', key: 'any' } } },
  ];
  const containerStatuses = [{ name: 'engine', restartCount: 1, state: { running: {} } }];
  for (const pod of mock.objects.filter(({ kind }) => kind === 'Pod'))
    mock.put({
      ...pod,
      spec: {
        ...pod.spec,
        containers: [{ name: 'engine', env }],
        volumes: [{ projected: { sources: [{ secret: { name: 'projected' } }] } }],
      },
      status: { ...pod.status, containerStatuses },
    });
  const metadata = (name, labels = {}) => ({ name, namespace: 'default', labels });
  const event = (name, message) => ({
    apiVersion: 'v1',
    kind: 'Event',
    metadata: metadata(name),
    involvedObject: { kind: 'Cluster', ...metadata(name) },
    message,
  });
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: metadata('mine', { 'baton.dev/watch': '' }),
    data: encodeFields({ password: PASSWORD, username: 'orders' }),
  };
  for (const object of [
    secret,
    { ...secret, metadata: metadata('unlabelled'), data: encodeFields({ any: 'sea-horse' }) },
    { ...secret, metadata: metadata('projected'), data: encodeFields({ any: 'cart-horse' }) },
    event('orders', `refused ${PASSWORD}`),
    event('other', 'm'),
    operation('roll', { restart: {} }),
    ...clusterIn('other'),
  ])
    mock.put(object);
  mock.pages[`${MEMBERS[0]}/log`] =
    `saw rocking-horse, sea-horse, cart-horse, ${PASSWORD} and ${encodeURIComponent(PASSWORD)}\n${JSON.stringify({ said: PASSWORD })}\n`;
  return mock;
}

async function reportOf(mock, ...args) {
  const { folder } = scratch();
  const outcome = await baton(['report', ...args], { env: mock.env, cwd: folder });
  const file = join(folder, outcome.stdout.trim());
  execFileSync('tar', ['-xzf', file], { cwd: folder });
  const root = join(folder, 'baton-report');
  const names = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) =>
    statSync(join(root, name)).isFile(),
  );
  const files = Object.fromEntries(
    names.map((name) => [name.replace('namespaces/default/', ''), readFileSync(join(root, name), 'utf8')]),
  );
  return { ...outcome, file, files };
}

const namesIn = (text) => parseAllDocuments(text).map((one) => one.toJS().metadata.name);

test("a report has its target's objects, Events and logs, says what is missing, and holds no password", async () => {
  const mock = await troubled();
  const { code, file, files } = await reportOf(mock, 'orders');
  expect([code, statSync(file).mode & 0o777, mock.writes]).toEqual([0, 0o600, []]);
  expect(
    ['clusters', 'membersets', 'operations', 'events', 'pods', 'cluster/engines'].map((name) =>
      namesIn(files[`${name}.yaml`]),
    ),
  ).toEqual([['orders'], ['orders-db'], ['roll'], ['orders'], MEMBERS, ['sql']]);
  expect(files[`pods/${MEMBERS[1]}/engine.previous.log`]).toBe('first of 1\n\nlast of 1\n');
  expect(parse(files[`pods/${MEMBERS[0]}/agent.yaml`]).observation.state).toBe('leader');
  expect(parse(files['report.yaml']).missing).toEqual(Array(3).fill(expect.stringContaining(MEMBERS[2])));
  expect(Object.entries(files).filter(([name, text]) => /secret/.test(name) || /horse/.test(text))).toEqual([]);
  expect(namesIn((await reportOf(mock, '--tail=0')).files['clusters.yaml'])).toEqual(['orders', 'other']);
});

test('without the right to read Secrets it says so', async () => {
  const mock = await troubled();
  mock.refusals.push([/secrets|nodes/, 403]);
  expect(await reportOf(mock)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('only what looks like a secret'),
  });
});

test('it replaces no file, and leaves none when it is interrupted', async () => {
  const [mock, { folder, write }] = [await troubled(), scratch()];
  const old = write('old.tar.gz', 'mine');
  expect((await baton(['report', '--file', old], { env: mock.env })).stderr).toContain('Name a new file');
  expect(readFileSync(old, 'utf8')).toBe('mine');
  mock.silences.push(/\/log/);
  const { child, output, ended } = start('baton', ['report', '--file', join(folder, 'new')], { env: mock.env });
  await waitFor('it to read logs', () => output.stderr.includes('Reading'));
  child.kill('SIGINT');
  expect([(await ended).code, existsSync(join(folder, 'new'))]).toEqual([130, false]);
});

test.each([
  'postgresql://app:hunter22@db:5432/app',
  'redis://:hunter22@db',
  'nats://hunter22@host',
  'password: hunter22',
  'default_password: "my hunter22"',
  'password   = hunter22',
  'password="hunter22',
  'Authorization: Token hunter22',
  'create role a PASSWORD $$my hunter22$$',
  { parameters: { 'myapp.stripe_key': 'hunter22' } },
  { parameters: { 'license.key': 'hunter22' } },
  "STATEMENT: alter role a password 'it''s hunter22'",
  'host=db password=hunter22 port=1',
  "password = 'my hunter22'",
  '{"api_key": "my hunter22"}',
  String.raw`{"msg":"{\"password\":\"my hunter22\"}"}`,
  'Authorization: Bearer hunter22hunter22',
  'valkey --requirepass hunter22',
  'serve --encryption-key=hunter22',
  'spec.parameters.myapp.stripe_key: "hunter22" is not allowed',
  'AWS_SECRET_ACCESS_KEY=hunter22',
  '-----BEGIN EC PRIVATE KEY-----\nhunter22\n-----END EC PRIVATE KEY-----',
  { env: [{ name: 'ANYTHING', value: 'hunter22' }] },
  { http: { headers: { 'X-Any': 'hunter22' } } },
  { parameters: { 'auth.token': 'hunter22' } },
  { args: ['--password', 'hunter22'] },
  { changes: [{ path: ['parameters', 'masterauth'], value: 'hunter22', previous: 'hunter22' }] },
  { annotations: { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter22' } },
])('what looks like a secret is taken out of %j', (value) => {
  expect(JSON.stringify(new Redactor([], []).value(value))).not.toContain('hunter22');
});

test.each([
  'FATAL: password authentication failed for user "app"',
  'the Secret mine has no password. Put one under the key password.',
  { credentials: { secretName: 'mine' }, automountServiceAccountToken: false },
  { env: [{ name: 'BATON_DRIVER', value: 'postgres' }] },
  { parameters: { password_encryption: 'scram-sha-256' } },
])('%j is left as it is', (value) => expect(new Redactor([], []).value(value)).toEqual(value));

test.each(["password '", 'token="', '-----BEGIN PRIVATE KEY-----'])(
  '%s that is never closed costs a long log little',
  (start) => {
    const log = `${start}${'x'.repeat(10_000_000)}\nit's the end`;
    const kept = new Redactor([], []).text(log);
    expect([kept.length > log.length - 5000, kept.endsWith("\nit's the end")]).toEqual([true, true]);
  },
);

test('a password that is part of a name leaves no holes to guess it by, and is hidden where it stands as one', () => {
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'orders-postgres-0' } };
  const redactor = new Redactor([{ data: encodeFields({ password: 'postgres' }) }], [pod]);
  expect([redactor.value(pod), redactor.text('password=postgres')]).toEqual([pod, 'password=[redacted]']);
});

const objectWith = (spec) => ({ apiVersion: 'v1', kind: 'Any', metadata: { name: 'a' }, spec });

test.each([
  ['a parameter', [], { parameters: { 'myapp.stripe_key': 'hunter22' } }],
  ['a flag', [], { args: ['--password', 'hunter22'] }],
  ['an edit', [], { changes: [{ path: ['parameters', 'auth.token'], previous: 'hunter22' }] }],
  ['a document in a Secret', [{ data: encodeFields({ 'a.conf': 'x = 1\npassword = "hunter22"\n' }) }], {}],
])('what is secret in %s is hidden wherever it turns up', (_, secrets, spec) => {
  expect(new Redactor(secrets, [objectWith(spec)]).text('bad value hunter22')).toBe('bad value [redacted]');
});

test('a switch or a mode leaves ordinary words in the log', () => {
  const spec = { env: [{ name: 'DISABLE_PASSWORD', value: 'true' }] };
  const redactor = new Redactor([{ data: encodeFields({ sslmode: 'require' }) }], [objectWith(spec)]);
  expect(redactor.text('it requires a true copy')).toBe('it requires a true copy');
});
