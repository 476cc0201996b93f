import { createServer } from 'node:net';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { operationResource, VERB_NAMES } from '../../src/api/operation.ts';
import { buildProgram } from '../../src/cli/program.ts';
import { commandName, VERBS } from '../../src/cli/verbs.ts';
import { waitFor } from '../../src/check/waiting.ts';
import { MEMBERS, mockWithCluster, operation } from './fixtures.ts';
import { kubeconfig, listen, MockApi, scratch } from './mock-api.ts';
import { baton, BIN, start } from './run.ts';

const run = ({ env }, line, options) => baton(line.split(' '), { env, ...options });
const failure = (pattern) => ({
  code: 1,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^error: .*${pattern}.*\n$`)),
});

/** Starts a command, and waits until it watches what it has created or named. */
async function following(mock, line) {
  const running = start('baton', line.split(' '), { env: mock.env });
  await waitFor('a watch', () => mock.watches.size > 0, { timeoutMs: 30_000, explain: () => running.output.stderr });
  const report = (status, type) => mock.put({ ...mock.objects.at(-1), status }, type);
  const printed = (text) => waitFor(text, () => running.output.stdout.includes(text), { timeoutMs: 30_000 });
  return { ...running, report, printed };
}

describe('one line says why a command cannot run', () => {
  test('no kubeconfig', async () => {
    expect(await baton(['list'])).toEqual(failure('no kubeconfig at /nonexistent/.kube/config'));
  });

  test.each([
    [401, 'does not accept your credentials'],
    [403, 'no access'],
    [404, 'Baton is not installed'],
  ])('the server answers %d', async (code, message) => {
    const mock = await MockApi.start();
    mock.refusals = [[/./, code]];
    expect(await run(mock, 'status orders')).toEqual(failure(message));
  });

  test.each([
    ['hangs up', (socket) => socket.destroy(), 'cannot reach the API server at https://127.0.0.1'],
    ['is silent', () => {}, 'the API server did not answer'],
  ])('the server %s', async (_, greet, message) => {
    const server = `https://127.0.0.1:${await listen(createServer(greet))}`;
    const env = { KUBECONFIG: scratch().write('config', kubeconfig({ server })) };
    expect(await run({ env }, 'list --request-timeout 1s')).toEqual(failure(message));
  });

  test.each([
    ['restart ordrs', 'namespace default has no Cluster "ordrs". It has orders'],
    ['restart pod/orders', 'is no target'],
    ['promote bms/orders-db --pool rbd', 'is no RbdMirror'],
    ['scale orders', 'give --replicas or --retire'],
    ['stop orders --timeout 30', 'Write a duration with its unit'],
    ['stop \u001b[2J', '"\\\\u001b\\[2J"'],
    ['create shop --engine sql --set poool=1', 'Did you mean pool'],
    ['restart orders --member 7 --dry-run', 'Write orders-db-0, orders-db-1 or orders-db-2'],
  ])('%j changes nothing', async (line, message) => {
    const mock = await mockWithCluster();
    expect(await run(mock, line)).toEqual(failure(message));
    expect(mock.writes).toEqual([]);
  });
});

describe('verbs', () => {
  const cases = {
    restart: ['--member 1,2 --component db', { members: ['m1', 'm2'], components: ['db'] }],
    switchover: ['--candidate 2', { candidate: 'm2' }],
    failover: ['--accept-data-loss --expected-epoch 0', { acceptDataLoss: true, expectedEpoch: 0 }],
    rebuild: ['--member 1', { member: 'm1' }],
    scale: ['--replicas 2 --retire 0', { replicas: 2, retire: ['m0'] }],
    resize: ['--cpu 1 --memory-limit 1Gi', { resources: { requests: { cpu: '1' }, limits: { memory: '1Gi' } } }],
    expandVolume: ['--size 20Gi', { size: '20Gi' }],
    upgrade: ['--version 15.10', { version: '15.10' }],
    reconfigure: ['--set a=1.10 --set b=x=y, --reset c', { parameters: { a: '1.10', b: 'x=y,' }, reset: ['c'] }],
    promote: ['--pool rbd --force', { pool: 'rbd', force: true }],
    demote: ['--pool rbd --images a,b --images c', { pool: 'rbd', images: ['a', 'b', 'c'] }],
    resync: ['--pool rbd', { pool: 'rbd' }],
  };

  test.each(VERB_NAMES)("the flags of %s become its fields, in the schema's form", (verb) => {
    const [line, expected] = cases[verb] ?? ['', {}];
    const command = buildProgram('baton').commands.find((one) => one.name() === commandName(verb));
    expect(command.parseOptions(line.split(' ')).unknown).toEqual([]);
    const fields = VERBS[verb].fields(command.opts(), (number) => `m${number}`);
    expect(operationResource.spec.parse({ target: { name: 'x' }, [verb]: fields })[verb]).toEqual(expected);
  });

  test('a MemberSet is a target, and --no-wait returns with the name', async () => {
    const mock = await mockWithCluster();
    const { stdout } = await run(mock, 'restart bms/orders-db --member 1 --timeout 1h30m --ttl 0 --no-wait -o name');
    const [{ body }] = mock.writes;
    expect(stdout).toBe(`operation.baton.dev/${body.metadata.name}\n`);
    expect(body.spec).toEqual({
      target: { kind: 'MemberSet', name: 'orders-db' },
      restart: { members: ['orders-db-1'] },
      timeoutSeconds: 5400,
      ttlSecondsAfterFinished: 0,
    });
  });

  test('a dry run shows the edit, or the queue', async () => {
    const mock = await mockWithCluster();
    expect((await run(mock, 'scale orders --replicas 5 --dry-run')).stdout).toContain(
      'spec.components.db.replicas: 3 -> 5',
    );
    mock.put(operation('earlier', { restart: {} }, { phase: 'Pending' }));
    expect((await run(mock, 'stop --dry-run=server orders')).stdout).toContain('Waiting behind earlier (restart)');
    expect(mock.writes).toEqual([]);
  });

  test('a failover that may lose data shows how much, needs consent, and is bound to the epoch shown', async () => {
    const mock = await mockWithCluster(MEMBERS.slice(0, 2));
    const refused = await run(mock, 'failover orders --accept-data-loss', { input: 'yes\n' });
    expect(refused.code).toBe(1);
    expect(refused.stderr).toMatch(
      /orders-db-0 \(last leader\) +no answer[^]*has not reached orders-db-2 is lost[^]*pass --yes/,
    );
    expect(mock.writes).toEqual([]);
    await run(mock, 'failover orders --accept-data-loss --yes --no-wait');
    expect(mock.writes.map(({ body }) => body.spec.failover)).toEqual([{ acceptDataLoss: true, expectedEpoch: 4 }]);
  });

  test('a failover can be asked for although no agent can be read', async () => {
    const mock = await mockWithCluster(MEMBERS);
    const { code, stderr } = await run(mock, 'failover orders --accept-data-loss --yes --no-wait');
    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining('How many is unknown') });
    expect(mock.writes[0].body.spec.failover.expectedEpoch).toBe(4);
  });

  test.each([
    ['yes\n', 0, 1],
    ['\n', 1, 0],
  ])('a rebuild asks on a terminal, and the answer %j exits with %d', async (input, code, writes) => {
    const mock = await mockWithCluster();
    const line = 'baton rebuild orders --member 2 --no-wait';
    const outcome = await start('script', ['-qec', line, '/dev/null'], { env: mock.env, input }).ended;
    expect(outcome).toMatchObject({ code, stdout: expect.stringMatching(/data-orders-db-2[^]*Rebuild orders-db-2\?/) });
    expect(mock.writes).toHaveLength(writes);
  });
});

describe('following', () => {
  const member = (phase, message) => [{ name: 'orders-db-1', phase, message }];

  test('prints a plain line for each change, and outlasts a lost connection', async () => {
    const mock = await mockWithCluster();
    const { report, printed, ended } = await following(mock, 'restart orders');
    report({ phase: 'Running', progress: '0/1', members: member('Running', 'starting') });
    await printed('starting');
    for (const watch of mock.watches) watch.destroy();
    mock.watches.clear();
    report({ phase: 'Succeeded', progress: '1/1', message: 'Restarted.', members: member('Succeeded', 'restarted') });
    const { code, stdout } = await ended;
    expect(code).toBe(0);
    expect(stdout.split('\n').slice(1)).toEqual([
      'restart orders: Pending: Waiting for the operator to see it.',
      'orders-db-1: starting',
      'restart orders: Running 0/1',
      expect.stringContaining('Trying again: cannot reach'),
      'orders-db-1: restarted',
      'restart orders: Succeeded 1/1: Restarted.',
      '',
    ]);
  });

  test('a failure exits with 1, and -o keeps standard output for the object', async () => {
    const { report, ended } = await following(await mockWithCluster(), 'stop orders -o json');
    report({ phase: 'Failed', reason: 'Timeout', message: 'Too slow.' }, 'DELETED');
    const { code, stdout, stderr } = await ended;
    expect([code, JSON.parse(stdout).status.phase]).toEqual([1, 'Failed']);
    expect(stderr).toMatch(/\nerror: orders-stop-\w+ failed \(Timeout\): Too slow.\n$/);
  });

  test('an Operation that is deleted is no success', async () => {
    const { report, ended } = await following(await mockWithCluster(), 'stop orders');
    report({ phase: 'Running' }, 'DELETED');
    expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining('was deleted') });
  });

  test('Ctrl-C detaches, and says how to follow and how to cancel', async () => {
    const mock = await mockWithCluster();
    const { child, ended } = await following(mock, 'restart orders -n default');
    child.kill('SIGINT');
    const { code, stderr } = await ended;
    const [{ body }, ...others] = mock.writes;
    expect([code, others]).toEqual([130, []]);
    for (const verb of ['follow', 'cancel'])
      expect(stderr).toContain(`baton ${verb} ${body.metadata.name} -n default\n`);
  });

  test('cancel succeeds once the Operation is cancelled', async () => {
    const mock = await MockApi.start([operation('job', { restart: {} }, { phase: 'Running' })]);
    const { report, ended } = await following(mock, 'cancel operation.baton.dev/job');
    expect(mock.objects[0].spec.cancel).toBe(true);
    report({ phase: 'Cancelled' });
    expect((await ended).code).toBe(0);
  });

  test('create waits through a member that fails for a while', async () => {
    const { report, ended } = await following(await mockWithCluster(), 'create shop --engine sql');
    const components = (ready) => ({ db: { members: [{ name: 'shop-db-0', ready }] } });
    report({ phase: 'Failed', components: components(false) });
    report({ phase: 'Running', components: components(true) });
    expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining('create shop: Running 1/1') });
  });
});

test('a dry run of create prints a manifest in which text stays text', async () => {
  const { stdout } = await baton(
    'create no --engine sql --version 15.10 --set jit=off --dry-run=client -o yaml'.split(' '),
  );
  expect(parse(stdout, { version: '1.1' })).toMatchObject({
    metadata: { name: 'no' },
    spec: { version: '15.10', components: { sql: { parameters: { jit: 'off' } } } },
  });
});

test("status shows roles, nodes, the queue, and lag by the leader's figures before a member's own", async () => {
  const mock = await mockWithCluster();
  mock.put(operation('over', { stop: {} }, { phase: 'Succeeded' }));
  mock.put(operation('elsewhere', { stop: {}, target: { name: 'shop' } }, { phase: 'Running' }));
  mock.put(operation('next', { restart: {} }, { phase: 'Pending', message: 'Waiting behind first.' }));
  expect((await run(mock, 'status')).stdout.replaceAll(/ \d+s +/g, ' 1s    ')).toMatchInlineSnapshot(`
    "Cluster orders (sql 15.10) is Running

    db: 3/3 ready, Required durability, epoch 4
      MEMBER        ROLE       READY   CURRENT   LAG       AGE   NODE
      orders-db-0   leader     yes     yes       -         1s    n0
      orders-db-1   follower   yes     yes       3 B       1s    n1
      orders-db-2   follower   yes     yes       2.0 KiB   1s    n2

    Operations
      next  restart  Pending
        Waiting behind first.
    "
  `);
});

test('status falls back on what the user may read, and says so', async () => {
  const mock = await mockWithCluster();
  mock.refusals = [[/proxy|operations/, 403]];
  const { components, notes } = JSON.parse((await run(mock, 'status orders -o json')).stdout);
  expect(components[0].members[1]).toMatchObject({ role: 'follower', node: 'n1' });
  expect(components[0].members[1]).not.toHaveProperty('lag');
  expect(notes).toEqual([expect.stringContaining('pods/proxy'), expect.stringContaining('Operations')]);
});

test('status --watch prints again when something changes', async () => {
  const mock = await mockWithCluster();
  const { child, output, ended } = start('baton', ['status', '-w'], { env: mock.env });
  await waitFor('the first report', () => output.stdout.includes('3 B'));
  delete mock.pages['orders-db-2/observation'];
  await waitFor('the second', () => output.stdout.includes('No answer from orders-db-2'));
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 130, stderr: '' });
});

test('list spans namespaces with -A', async () => {
  const { stdout } = await run(await mockWithCluster(), 'list -A');
  expect(stdout).toMatch(/^NAMESPACE +NAME .*\ndefault +orders +sql +15.10 +Running +3\/3 +orders-db-0 +\d+s\n$/);
});

test("logs gives the leader's as it is, and goes on past a member that is down", async () => {
  const mock = await mockWithCluster();
  expect((await run(mock, 'logs orders --tail 5 -p')).stdout).toBe('first of 0\n\nlast of 0\n');
  expect(mock.requests.at(-1).url).toMatch(/orders-db-0\/log\?container=engine&previous=true&tailLines=5$/);
  delete mock.pages['orders-db-1/log'];
  const { code, stdout, stderr } = await run(mock, 'logs orders --all');
  expect([code, stderr]).toEqual([1, expect.stringContaining('error: orders-db-1')]);
  for (const index of [0, 2]) expect(stdout).toContain(`[orders-db-${index}] last of ${index}\n`);
});

test('a reader that leaves early causes no message', async () => {
  const mock = await mockWithCluster();
  mock.pages['orders-db-0/log'] = 'line\n'.repeat(100_000);
  const outcome = await start('sh', ['-c', 'baton logs orders | head -1'], { env: mock.env }).ended;
  expect(outcome).toEqual({ code: 0, stdout: 'line\n', stderr: '' });
});

test("connect hands kubectl the Engine's client, and passes on its exit code", async () => {
  const mock = await mockWithCluster();
  const { folder, write } = scratch();
  write('kubectl', '#!/bin/sh\nprintf "%s|" "$@"\nexit 7');
  const env = { ...mock.env, PATH: `${folder}:${BIN}:${process.env.PATH}` };
  expect(await baton(['connect', 'orders', '--context=mock', '--member=2', '--', '-n', 'a; b'], { env })).toMatchObject(
    {
      code: 7,
      stdout:
        '--context=mock|exec|--namespace=default|--stdin|--container=engine|pod/orders-db-2|--|shell|-U|app|-n|a; b|',
    },
  );
  const engine = structuredClone(mock.objects.find(({ kind }) => kind === 'Engine'));
  delete engine.spec.components.db.client;
  mock.put(engine);
  expect(await run({ env }, 'connect orders')).toEqual(failure('Engine sql names no client'));
});

describe('completion', () => {
  test.each([
    ['rot', 'rotate-credentials'],
    ['status ', 'orders'],
    ['logs orders --member=orders-db-1', 'orders-db-1'],
    ['reconfigure orders --set p', 'pool='],
  ])('bash completes "baton %s"', async (typed, expected) => {
    const script = 'source <(baton completion bash); _baton baton "${COMP_LINE##*[ =]}"; echo "${COMPREPLY[@]}"';
    const env = { ...(await mockWithCluster()).env, COMP_LINE: `baton ${typed}`, COMP_POINT: `${typed.length + 6}` };
    expect((await start('bash', ['-c', script], { env }).ended).stdout).toBe(`${expected}\n`);
  });

  test("kubectl's hook gets candidates and a directive, and no error without a cluster", async () => {
    const complete = (...words) => start('kubectl_complete-baton', words).ended;
    expect((await complete('list', '-o', 'w')).stdout).toBe('wide\n:4\n');
    expect(await complete('status', '')).toEqual({ code: 0, stdout: ':4\n', stderr: '' });
  });
});

test.each([
  ['switchover', '--candidate'],
  ['rebuild', '--member'],
])('%s takes a number for a member of the tier that has the data', async (verb, flag) => {
  const mock = await mockWithCluster();
  const set = mock.objects.find(({ kind }) => kind === 'MemberSet');
  const labels = { ...set.metadata.labels, 'baton.dev/component': 'edge' };
  const metadata = { ...set.metadata, name: 'orders-edge', uid: 'edge', labels };
  mock.put({ ...set, metadata, spec: { ...set.spec, dependsOn: 'orders-db' }, status: undefined });
  const { stdout } = await baton([verb, 'orders', flag, '1', '--dry-run=server', '-o', 'yaml'], { env: mock.env });
  expect(mock.requests.find(({ method }) => method === 'POST')?.body.spec[verb], stdout).toEqual({
    [flag.slice(2)]: MEMBERS[1],
  });
});

test("backups lists a MemberSet's too", async () => {
  const mock = await mockWithCluster();
  mock.put({ ...operation('nightly', { target: { kind: 'MemberSet', name: 'mine' } }), kind: 'Backup' });
  expect(await baton(['backups', 'bms/mine'], { env: mock.env })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('nightly'),
  });
});

test('plan forecasts nothing for a Backup, whatever else has its name', async () => {
  const mock = await mockWithCluster();
  const input = JSON.stringify({
    apiVersion: 'baton.dev/v1alpha1',
    kind: 'Backup',
    metadata: { name: 'orders-db' },
    spec: { target: { name: 'orders' } },
  });
  const { code, stdout } = await baton(['plan', '-f', '-'], { env: mock.env, input });
  expect([code, stdout]).toEqual([0, expect.stringContaining('Only the API server checked this')]);
});
