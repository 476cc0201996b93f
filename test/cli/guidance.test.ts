import { describe, expect, test } from 'vitest';
import { VERB_NAMES } from '../../src/api/operation.ts';
import { API_VERSION } from '../../src/api/schema.ts';
import { buildProgram } from '../../src/cli/program.ts';
import { calmer } from '../../src/cli/progress/calm.ts';
import { progressOfCreation, progressOfOperation } from '../../src/cli/progress/progress.ts';
import { changesBetween, frameOf } from '../../src/cli/progress/render.ts';
import { commandName } from '../../src/cli/verbs.ts';
import { conditionsOf } from '../../src/control/conditions.ts';
import { MEMBERS, mockWithCluster, operation } from './fixtures.ts';
import { baton } from './run.ts';

const run = ({ env }, line, options) => baton(line.split(' '), { env, ...options });

function edit(mock, kind, change) {
  for (const object of structuredClone(mock.objects.filter((one) => one.kind === kind))) {
    change(object);
    mock.put(object);
  }
}

async function mockWithClaims() {
  const mock = await mockWithCluster();
  edit(mock, 'PersistentVolumeClaim', (claim) => {
    claim.spec = { resources: { requests: { storage: '10Gi' } } };
    claim.status = { phase: 'Bound', capacity: { storage: '10Gi' } };
  });
  return mock;
}

const changes = [{ path: ['components', 'db', 'resources'], value: { requests: { cpu: '99' } } }];
const blocked = operation(
  'stuck',
  { resize: { resources: { requests: { cpu: '99' } } } },
  {
    phase: 'Running',
    reason: 'Blocked',
    message: 'orders-db-2 cannot be scheduled.',
    progress: '0/3',
    work: { format: 1, targetUid: 'orders', sets: ['orders-db'], edit: { generation: 0, changes } },
  },
);

describe('before an Operation is created', () => {
  test('a dry run shows what happens to the members', async () => {
    const { stdout } = await run(await mockWithCluster(), 'scale orders --replicas 2 --dry-run');
    expect(stdout).toContain('Change the durability of orders-db from Required to Preferred');
    expect(stdout).toMatch(/\d\. Remove orders-db-2/);
  });

  test('an upgrade with nothing newer says so, and shows no edit', async () => {
    const { stdout } = await run(await mockWithCluster(), 'upgrade orders --dry-run');
    expect(stdout).toContain('It already runs 15.10, the newest');
    expect(stdout).not.toContain('unset');
  });

  test.each([
    [2, expect.stringMatching(/^Warning: the durability of orders-db changes from Required to Preferred.*\n$/)],
    [5, ''],
  ])('a scale to %d warns only if the durability changes', async (replicas, stderr) => {
    const outcome = await run(await mockWithCluster(), `scale orders --replicas ${replicas} --no-wait`);
    expect(outcome).toMatchObject({ code: 0, stderr });
  });

  test('an edit says that it supersedes a blocked Operation, and a restart does not', async () => {
    const mock = await mockWithCluster();
    mock.put(blocked);
    const said = /supersedes? stuck \(resize\).* edit of spec.components.db.resources stays/;
    expect((await run(mock, 'scale orders --replicas 5 --dry-run')).stdout).toMatch(said);
    expect((await run(mock, 'restart orders --no-wait')).stderr).toBe('');
    expect((await run(mock, 'scale orders --replicas 5 --no-wait')).stderr).toMatch(said);
  });

  test.each([
    ['restart orders --member 7', 'has no member "orders-db-7"'],
    ['reconfigure orders --set poool=1', 'Did you mean pool'],
    ['expand-volume orders --size 1Gi', 'cannot shrink'],
  ])('%j is refused, even by one who may not ask the agents', async (line, message) => {
    const mock = await mockWithClaims();
    mock.refusals = [[/proxy/, 403]];
    expect(await run(mock, `${line} --no-wait`)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
    expect(mock.writes).toEqual([]);
  });

  test.each([
    ['an edit has yet to be taken up', (mock) => edit(mock, 'Cluster', ({ metadata }) => metadata.generation++)],
    ['a scale is ahead', (mock) => mock.put(operation('grow', { scale: { replicas: 5 } }, { phase: 'Pending' }))],
    ['Engines may not be listed', (mock) => mock.refusals.push([/engines/, 403])],
    ['pods cannot be listed just now', (mock) => mock.refusals.push([/pods\?/, 503])],
  ])('a member that may come is not refused while %s', async (_, arrange) => {
    const mock = await mockWithCluster();
    arrange(mock);
    expect((await run(mock, 'restart orders --member 4 --no-wait')).code).toBe(0);
    expect(mock.writes).toHaveLength(1);
  });

  test('what rests on a silent agent is only a warning, in the words of the flags', async () => {
    const { code, stderr } = await run(await mockWithCluster(MEMBERS.slice(0, 2)), 'failover orders --no-wait');
    expect([code, stderr]).toEqual([0, expect.stringMatching(/it may fail: .* --accept-data-loss/)]);
  });
});

test('plan warns of a size below what the claims hold', async () => {
  const spec = { engine: 'sql', components: { db: { storage: { size: '1Gi' } } } };
  const input = JSON.stringify({ apiVersion: API_VERSION, kind: 'Cluster', metadata: { name: 'orders' }, spec });
  const { code, stdout } = await run(await mockWithClaims(), 'plan -f -', { input });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Warning: .*data-orders-db-0 keeps 10Gi rather than 1Gi/)]);
});

describe('what stands still', () => {
  test('status and list show a pause', async () => {
    const mock = await mockWithCluster();
    edit(mock, 'Cluster', ({ spec }) => (spec.paused = true));
    expect((await run(mock, 'status')).stdout).toContain('is Running, and paused');
    expect(JSON.parse((await run(mock, 'status -o json')).stdout).paused).toBe(true);
    expect((await run(mock, 'list')).stdout).toContain('Running,Paused');
  });

  test.each(['FailoverUnsafe', 'WaitingForSeals', 'FailoverIsManual'])('%s points to failover', async (reason) => {
    const mock = await mockWithCluster();
    const faults = { Available: { reason, message: 'No leader.' } };
    edit(mock, 'MemberSet', (set) => (set.status.conditions = conditionsOf(set, faults, new Date())));
    expect((await run(mock, 'status -n default')).stdout).toContain('baton failover orders -n default\n');
  });

  test('a blocked Operation is shown as such, with the way out', async () => {
    const mock = await mockWithCluster();
    mock.put(blocked);
    const progress = progressOfOperation(blocked, {});
    const { stdout, stderr } = await run(mock, 'list operations');
    const shown = [frameOf(progress, 200, new Date(), true), changesBetween(undefined, progress)];
    for (const text of [(await run(mock, 'status')).stdout, stdout + stderr, ...shown.map((lines) => lines.join('\n'))])
      expect(text).toMatch(/Blocked[^]*baton cancel stuck/);
  });

  test.each(['Cancelled', 'Failed'])('a %s Operation has no count and no ticks', (phase) => {
    const members = MEMBERS.map((name) => ({ name, phase: 'Succeeded', message: 'runs the spec' }));
    const progress = progressOfOperation(operation('over', { stop: {} }, { phase, progress: '3/3', members }), {});
    expect(frameOf(progress, 80, new Date(), true).join('\n')).not.toMatch(/3\/3|✓/);
  });
});

test('a new Cluster shows an obstacle at once, and an alarm only once it has lasted', () => {
  const obstacle = 'shop-db-2 cannot be scheduled: 0/3 nodes are available.';
  const message = `Writes wait for a follower of shop-db-0: bring one back. shop-db-1 fails: starting up. ${obstacle}`;
  let now = 0;
  const calm = calmer(() => now);
  const shown = (phase) => progressOfCreation({ metadata: { name: 'shop' }, status: { phase, message } }, calm).message;
  expect([shown('Creating'), shown('Failed')]).toEqual([obstacle, message]);
  now = 60_000;
  expect(shown('Creating')).toBe(message);
});

test('a member whose log never comes delays no other, and times out', async () => {
  const mock = await mockWithCluster();
  mock.silences = [/orders-db-0\/log/];
  const { code, stdout, stderr } = await run(mock, 'logs orders --all --request-timeout 2s');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: orders-db-0: the log did not come within 2 s/)]);
  expect(stdout).toContain('[orders-db-2] first of 2\n[orders-db-2] \n[orders-db-2] last of 2\n');
  const asked = mock.requests.filter(({ url }) => url.includes('/log')).map(({ time }) => time);
  expect(Math.max(...asked) - Math.min(...asked)).toBeLessThan(2000);
});

test('a target stands for its one open Operation, and filters the list', async () => {
  const mock = await mockWithCluster();
  mock.put(operation('over', { stop: {} }, { phase: 'Succeeded' }));
  mock.put(operation('elsewhere', { stop: {}, target: { name: 'shop' } }, { phase: 'Running' }));
  mock.put(operation('first', { restart: {} }, { phase: 'Running' }));
  expect((await run(mock, 'cancel orders --no-wait')).stdout).toContain('/first asked to cancel');
  expect((await run(mock, 'follow frist')).stderr).toMatch(/Open now: elsewhere and first\n$/);
  mock.put(operation('second', { restart: {}, target: { kind: 'MemberSet', name: 'orders-db' } }));
  expect((await run(mock, 'cancel orders')).stderr).toContain('several open Operations: name first or second');
  const { stdout } = await run(mock, 'list operations orders -o name');
  expect(stdout.match(/\w+$/gm).toSorted()).toEqual(['first', 'over', 'second']);
});

test.each([
  ['resize orders --memory 512', 'Did you mean 512Mi?'],
  ['resize orders --memory-limit 512m', 'Did you mean 512Mi?'],
  ['create shop --engine sql --storage 10', 'Did you mean 10Gi?'],
  ['expand-volume orders --size 512', 'Did you mean 512Mi?'],
  ['scale orders --replicas 0', 'keep their volumes, use stop'],
  ['connect orders -c select', 'go after --'],
  ['logs orders-db-1', 'write orders, and --member orders-db-1'],
  ['delete orders', 'kubectl delete bcl'],
  ['get clusters', '`baton list`'],
  ['create My_Shop --engine sql', 'Start with a letter'],
  ['upgrade orders --version latest', 'such as 15 or 15.20'],
])('%j gets a hint', async (line, hint) => {
  expect(await run(await mockWithCluster(), line)).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(hint),
  });
});

test('every verb takes --yes', () => {
  const { commands } = buildProgram('baton');
  for (const verb of VERB_NAMES)
    expect(commands.find((one) => one.name() === commandName(verb)).parseOptions(['--yes']).unknown).toEqual([]);
});

test('validate says what a version looks like, without a pattern', async () => {
  const spec = { engine: 'sql', version: 'latest' };
  const input = JSON.stringify({ apiVersion: API_VERSION, kind: 'Cluster', metadata: { name: 'orders' }, spec });
  const { stdout, stderr } = await baton(['validate', '-f', '-'], { input });
  expect(stdout + stderr).toMatch(/"latest" is not a version\. .* "15" or "15\.20"\./);
});
