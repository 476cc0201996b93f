import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { memberSets } from '../../../src/api/member-set.ts';
import { LABEL } from '../../../src/api/names.ts';
import { faultOf } from '../../../src/control/conditions.ts';
import { events, pods } from '../../../src/kube/kinds.ts';
import { inLab } from '../../../tools/lab/lab.ts';
import { api, kubectl } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { waitFor } from '../../../src/check/waiting.ts';

const namespace = 'default';
const TOOLS = 'baton.local/etcd-tools:3.4.23';

function memberSet(name) {
  const ref = { name, namespace };
  const labelSelector = `${LABEL.memberSet}=${name}`;
  const get = () => api().get(memberSets, ref);
  const uids = async () =>
    Object.fromEntries(
      (await api().list(pods, { namespace, labelSelector })).map(({ metadata }) => [metadata.name, metadata.uid]),
    );
  const until = (what, holds) =>
    waitFor(
      `${name} ${what}`,
      async () => {
        const set = await get();
        return set.status?.observedGeneration === set.metadata.generation && holds(set) && set;
      },
      { explain: async () => JSON.stringify((await get()).status?.conditions) },
    );
  return {
    uids,
    until,
    change: (spec) => api().patch(memberSets, ref, { spec }),
    untilConverged: () => until('to converge', (set) => !faultOf(set, 'Ready') && !faultOf(set, 'UpToDate')),
    /** The addresses' pods, as clients are routed to them. */
    async behind(service) {
      const slices = ['get', 'endpointslices', '-l', `kubernetes.io/service-name=${service}`, '-o'];
      const names = await kubectl([
        ...slices,
        'jsonpath={.items[*].endpoints[?(@.conditions.ready==true)].targetRef.name}',
      ]);
      return names.split(' ').toSorted();
    },
    async reasons() {
      const { uid } = (await get()).metadata;
      return (await api().list(events, { namespace }))
        .filter(({ involvedObject }) => involvedObject.uid === uid)
        .map(({ reason }) => reason);
    },
    async remove() {
      await kubectl(['delete', 'bms', name, '--ignore-not-found']);
      await waitFor(`the pods of ${name} to go`, async () => Object.keys(await uids()).length === 0);
      await kubectl(['delete', 'pvc,secret', '-l', labelSelector]);
    },
  };
}

const restart = () => ({ restartedAt: new Date().toISOString() });
const survivors = (before, after) => Object.keys(before).filter((name) => before[name] === after[name]);

describe('a MemberSet whose shell actions run beside an image with no shell', () => {
  const EXAMPLE = 'examples/member-set.yaml';
  const [secret, { spec }] = parseAllDocuments(readFileSync(EXAMPLE, 'utf8')).map((document) => document.toJS());
  const login = `--user=root:${secret.stringData.password}`;
  const set = memberSet('registry');
  const etcdctl = (...args) => kubectl(['exec', 'registry-0', '--', 'etcdctl', ...args]);
  const script = (source) => ({ image: TOOLS, exec: { command: ['sh', '-c', source] } });

  beforeAll(async () => {
    await kubectl(['apply', '-f', EXAMPLE]);
    await set.untilConverged();
    await etcdctl('put', 'kept', 'yes');
    await etcdctl('user', 'add', `root:${secret.stringData.password}`);
    await etcdctl('auth', 'enable');
  });
  afterAll(async () => {
    await set.remove();
    await kubectl(['delete', 'secret', secret.metadata.name, '--ignore-not-found']);
  });

  test('comes up, with a Service that selects by role', async () => {
    const { leader } = (await set.untilConverged()).status;
    await expect(kubectl(['exec', leader, '--', 'sh', '-c', 'true'])).rejects.toThrow('not found');
    const followers = Object.keys(await set.uids()).filter((name) => name !== leader);
    expect(followers).toHaveLength(2);
    await expect.poll(() => set.behind('registry-followers'), { timeout: 30_000 }).toEqual(followers);
  });

  test('rolls with a handover, for which the action logs in with its credentials', async () => {
    await expect(etcdctl('get', 'kept')).rejects.toThrow('user name is empty');
    const before = await set.uids();
    await set.change(restart());
    await set.untilConverged();
    expect(survivors(before, await set.uids())).toEqual([]);
    await expect.poll(() => set.reasons(), { timeout: 30_000 }).toContain('Switchover');
    expect(await etcdctl(login, 'get', 'kept', '--print-value-only')).toBe('yes');
  });

  test('keeps its leader while switchover fails, hangs or lies, says so, and goes on once it is corrected', async () => {
    const { leader } = (await set.untilConverged()).status;
    const before = await set.uids();
    const faults = [
      ['echo "no entry for $BATON_PASSWORD" >&2; exit 3', 'switchover exited with 3: "no entry for [password]"'],
      ['echo thinking; sleep 600', 'switchover did not end within 3 s: "thinking"'],
      ['echo all done', 'switchover reported success, but no other member has taken the lead. Its output: all done'],
    ];
    const restarted = restart();
    for (const [source, words] of faults) {
      await set.change({ ...restarted, actions: { switchover: { ...script(source), timeoutSeconds: 3 } } });
      const stuck = await set.until(`to say: ${words}`, (found) => faultOf(found, 'UpToDate')?.message.includes(words));
      expect(stuck.status.leader).toBe(leader);
      expect(survivors(before, await set.uids())).toEqual([leader]);
    }
    await set.change({ actions: { switchover: { ...spec.actions.switchover, timeoutSeconds: null } } });
    await set.untilConverged();
    expect(survivors(before, await set.uids())).toEqual([]);
  });

  test('restarts nobody while roleProbe prints garbage or an undeclared role, says so, and goes on once it is corrected', async () => {
    const before = await set.uids();
    const faults = [
      [
        'echo "<html>oops</html>"',
        'roleProbe must print a role, and perhaps a term in decimal, but printed "<html>oops</html>"',
      ],
      ['echo boss 7', 'roleProbe must print a declared role (leader or follower), but printed "boss 7"'],
    ];
    const restarted = restart();
    for (const [index, [source, words]] of faults.entries()) {
      await set.change({ ...(index > 0 && restarted), actions: { roleProbe: script(source) } });
      await set.until(`to say: ${words}`, (found) => faultOf(found, 'Degraded')?.message.includes(words));
    }
    await set.until('to give up on the rollout', (found) => faultOf(found, 'UpToDate')?.reason === 'RolloutBlocked');
    expect(await set.uids()).toEqual(before);

    await set.change({ actions: { roleProbe: spec.actions.roleProbe } });
    await set.untilConverged();
    expect(survivors(before, await set.uids())).toEqual([]);
    expect(await etcdctl(login, 'get', 'kept', '--print-value-only')).toBe('yes');
  });
});

test('a MemberSet with no roles, actions or claims rolls, and is scaled by kubectl', async () => {
  const set = memberSet('plain');
  onTestFinished(() => set.remove());
  const engine = { name: 'engine', image: 'docker.io/valkey/valkey:9.1.0', command: ['valkey-server', '--save', ''] };
  const spec = { replicas: 2, port: 6379, template: { spec: { containers: [engine] } } };
  await api().create(memberSets, {
    apiVersion: memberSets.apiVersion,
    kind: memberSets.kind,
    metadata: { name: 'plain', namespace },
    spec,
  });
  await set.untilConverged();

  const before = await set.uids();
  await set.change(restart());
  await set.untilConverged();
  const rolled = await set.uids();
  expect(Object.keys(rolled)).toEqual(['plain-0', 'plain-1']);
  expect(survivors(before, rolled)).toEqual([]);

  await kubectl(['scale', 'bms/plain', '--replicas=3']);
  await set.untilConverged();
  await expect.poll(() => set.behind('plain'), { timeout: 30_000 }).toEqual(['plain-0', 'plain-1', 'plain-2']);
  await kubectl(['scale', 'bms/plain', '--replicas=1']);
  await set.untilConverged();
  expect(await set.uids()).toEqual({ 'plain-0': rolled['plain-0'] });
});

async function follow(page) {
  const script = [...readFileSync(page, 'utf8').matchAll(/```sh\n([^]*?)```/g)]
    .map(([, commands]) => commands)
    .join('');
  const { file, args, env } = inLab(['bash', '-exc', script]);
  const { stdout } = await promisify(execFile)(file, args, { env, timeout: 220_000 }).catch(async ({ stderr }) => {
    throw new Error(`${stderr}${await kubectl(['get', 'bcl', '-o', 'jsonpath={.items[*].status.conditions}'])}`);
  });
  return stdout;
}

async function removeClusters(...names) {
  await kubectl(['delete', 'bcl', ...names, '--ignore-not-found']);
  await kubectl(['delete', 'pvc,secret', '-l', `${LABEL.cluster} in (${names.join(', ')})`]);
}

test('the commands of the guide build an Engine that grows, rolls and shrinks', async () => {
  onTestFinished(async () => {
    await removeClusters('first', 'second');
    await kubectl(['delete', 'ben', 'scratch', 'kv', '--ignore-not-found']);
  });
  const output = await follow('docs/engines/writing-an-engine.md');
  expect(output).toContain('PONG');
  const roles = [...output.matchAll(/^(second-kv-\d) .* (\w+)$/gm)].map(([, name, role]) => ({ name, role }));
  expect(roles.map(({ name }) => name)).toEqual(['second-kv-1', 'second-kv-2']);
  expect(new Set(roles.map(({ role }) => role))).toEqual(new Set(['follower', 'leader']));
});

test("the commands on ZooKeeper's page give an ensemble that no client can reconfigure, with TLS between its members", async () => {
  onTestFinished(() => removeClusters('locks'));
  expect((await follow('docs/engines/zookeeper.md')).match(/\b(leader|follower)$/gm).toSorted()).toEqual([
    'follower',
    'follower',
    'leader',
  ]);
  const inMember = (...command) => kubectl(['exec', 'locks-zookeeper-0', '--', ...command]);
  const client = ['java', '-Dorg.slf4j.simpleLogger.defaultLogLevel=off', 'org.apache.zookeeper.ZooKeeperMain'];
  await expect(inMember(...client, 'reconfig', '-remove', '3')).rejects.toThrow('Insufficient permission');

  await inMember('bash', '-c', "printf 'no handshake' > /dev/tcp/127.0.0.1/3888");
  const log = () => kubectl(['logs', 'locks-zookeeper-0']);
  await expect.poll(log, { timeout: 30_000 }).toContain('Blocked insecure connection attempt');
});

test('ZooKeeper grows from 1 to 5 and back, past its founder, and loses no write', async () => {
  const database = new Database('sizes', 'zookeeper');
  onTestFinished(() => database.removeWithData());
  const voters = async () => {
    const ask = 'exec 3<> /dev/tcp/127.0.0.1/2181; printf conf >&3; cat <&3';
    const conf = await kubectl(['exec', (await database.leader()).metadata.name, '--', 'bash', '-c', ask]);
    return [...conf.matchAll(/^server\.(\d+)=.*:participant/gm)].map(([, id]) => Number(id));
  };
  await database.create({ replicas: 1 });
  await database.untilConverged();
  const writer = await database.startWriter(1);
  await database.changeComponent({ replicas: 5 });
  await database.untilConverged();
  expect(await voters()).toEqual([1, 2, 3, 4, 5]);
  await writer.untilWriting();

  await database.changeComponent({ replicas: 1, retire: ['sizes-zookeeper-0'] });
  await database.untilConverged();
  expect(await voters()).toEqual([2]);
  await writer.untilWriting();
  expect(await database.audit()).toMatchObject({ lost: [], phantom: [] });
});
