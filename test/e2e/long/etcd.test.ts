import { execFile } from 'node:child_process';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { applicationSecretName, claimName, LABEL } from '../../../src/api/names.ts';
import { onNode, podProcesses, powerOff, powerOn } from '../../../tools/lab/lab.ts';
import { killEngine, kubectl, nodeOf } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { placeActiveOperator, readyOperators } from '../../../tools/testbed/operators.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { podUids } from '../expectations.ts';
import { expectRefused, perform, rolesOf } from '../operating.ts';

const etcdctl = (member, ...args) => kubectl(['exec', member, '--', 'etcdctl', ...args]);
const namesOf = (pods) => pods.map(({ metadata }) => metadata.name).sort();
const podNamed = async (database, name) => (await database.pods()).find(({ metadata }) => metadata.name === name);
const isServing = (pod) =>
  !pod.metadata.deletionTimestamp &&
  pod.status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');

/** Calls a member's JSON gateway from a node, as an application would. */
async function post(address, method, body, token?) {
  const request = { method: 'POST', body: JSON.stringify(body), headers: token && { authorization: token } };
  const script = 'fetch(...JSON.parse(process.argv[1])).then((reply) => reply.text()).then(console.log)';
  const call = JSON.stringify([`http://${address}:2379/v3/${method}`, request]);
  const { file, args, env } = onNode(1, [process.execPath, '-e', script, call]);
  return JSON.parse((await promisify(execFile)(file, args, { env, timeout: 20_000 })).stdout);
}

/** The data directory, as the pod's own processes see it. */
const dataOf = (pod) => `/proc/${podProcesses(pod.metadata.uid)[0].pid}/root/data/etcd`;

/** The ids of the voters that have started, by name, in etcd's own words. */
async function voters(database) {
  const rows = (await etcdctl((await database.leader()).metadata.name, 'member', 'list')).split('\n');
  const fields = rows.map((row) => row.split(', '));
  expect(fields.filter((row) => row[1] !== 'started' || row[5] !== 'false')).toEqual([]);
  return Object.fromEntries(fields.map(([id, , name]) => [name, id]));
}

async function claims(database) {
  const listed = await kubectl(['get', 'pvc', '-l', `${LABEL.cluster}=${database.ref.name}`, '-o', 'json']);
  return namesOf(JSON.parse(listed).items);
}

async function resize(database, replicas) {
  await database.changeComponent({ replicas });
  await database.untilConverged();
  await waitFor(`${replicas} pods`, async () => (await database.pods()).length === replicas);
  expect(Object.keys(await voters(database)).sort()).toEqual(namesOf(await database.pods()));
}

async function expectEqualData(database, down?) {
  const members = namesOf((await database.pods()).filter(({ metadata }) => !metadata.deletionTimestamp));
  const hashes = () =>
    Promise.all(members.filter((name) => name !== down).map((name) => etcdctl(name, 'endpoint', 'hashkv')));
  await waitFor('the members to hold equal data', async () => new Set(await hashes()).size === 1);
}

/** Every acknowledged key is there, and all members that should be up hold the same. */
async function expectNothingLost(database, down?) {
  const { acknowledged, lost, phantom } = await database.audit();
  expect({ lost, phantom }).toEqual({ lost: [], phantom: [] });
  expect(acknowledged).toBeGreaterThan(0);
  await expectEqualData(database, down);
}

function withCluster(name, component) {
  const database = new Database(name, 'etcd');
  beforeAll(async () => {
    await database.create(component);
    await database.untilConverged();
  });
  afterEach(() => database.stopWriters());
  afterAll(() => database.removeWithData());
  return database;
}

describe('accounts', () => {
  const database = withCluster('accounts', { parameters: { 'max-txn-ops': 256 } });
  const member = `${database.setName}-0`;
  const asClient = (user, ...args) => etcdctl(member, `--user=${user}`, ...args);

  test('the application may use every key, and change neither members nor users', async () => {
    const app = `app:${(await database.credentials()).password}`;
    expect(await asClient(app, 'put', 'any', 'value')).toBe('OK');
    const { [member]: id } = await voters(database);
    await expect(asClient(app, 'member', 'remove', id)).rejects.toThrow('permission denied');
    await expect(asClient(app, 'user', 'add', 'other:secret')).rejects.toThrow('permission denied');
    await expect(asClient('root:guess', 'get', 'any')).rejects.toThrow('authentication failed');
  });

  test('no member serves a client that has not logged in', async () => {
    for (const { status } of await database.pods())
      expect(await post(status.podIP, 'kv/range', { key: btoa('any') })).toMatchObject({
        message: 'etcdserver: user name is empty',
      });
  });

  test('a token from one member is good on all', async () => {
    const { username: name, password } = await database.credentials();
    const addresses = (await database.pods()).map(({ status }) => status.podIP);
    const { token } = await post(addresses[0], 'auth/authenticate', { name, password });
    for (const address of addresses)
      expect(await post(address, 'kv/put', { key: btoa('any') }, token)).toHaveProperty('header.revision');
  });

  test('a changed password applies without a restart', async () => {
    const [before, { password: old }] = [await podUids(database), await database.credentials()];
    const password = `it's "new" $(1)`;
    const patch = JSON.stringify({ stringData: { password } });
    await kubectl(['patch', 'secret', applicationSecretName(database.setName), '-p', patch]);
    await waitFor('the new password to work', () => asClient(`app:${password}`, 'put', 'any', 'x').catch(() => ''));
    await expect(asClient(`app:${old}`, 'get', 'any')).rejects.toThrow('authentication failed');
    expect(await podUids(database)).toEqual(before);
  });
});

describe('changing size', () => {
  const database = withCluster('sizes', { replicas: 1 });

  test('each new member is a learner first, one at a time', async () => {
    await database.startWriter(1);
    await resize(database, 5);
    const log = await kubectl(['logs', `${database.setName}-0`]);
    const sizes = [...log.matchAll(/switched to configuration voters=\(([\d ]+)\)(?: learners=\(([\d ]+)\))?/g)].map(
      ([, voting, learning]) => `${voting.split(' ').length}+${learning?.split(' ').length ?? 0}`,
    );
    expect([...new Set(sizes)]).toEqual(['1+0', '1+1', '2+0', '2+1', '3+0', '3+1', '4+0', '4+1', '5+0']);
    await expectNothingLost(database);
  });

  test('a scale-in that is reversed half-way brings the removed member back as a new one', async () => {
    await database.startWriter(1);
    const before = await voters(database);
    await database.changeComponent({ replicas: 2 });
    const left = await waitFor('a member to leave', async () => {
      const { seats } = (await database.setStatus()).roster;
      return Object.keys(before).find((name) => !seats[name]);
    });
    await resize(database, 5);
    expect((await voters(database))[left]).not.toBe(before[left]);
    await expectNothingLost(database);
  });

  test('the claim of a member that left is kept, unless retention says Delete', async () => {
    await database.startWriter(1);
    await resize(database, 5);
    await resize(database, 4);
    expect(await claims(database)).toContain(claimName(`${database.setName}-4`));

    await database.change({ retention: { whenScaled: 'Delete' } });
    await resize(database, 3);
    await waitFor(
      'the claim to go',
      async () => !(await claims(database)).includes(claimName(`${database.setName}-3`)),
    );
    const inUse = namesOf(await database.pods()).map((name) => claimName(name));
    expect(await claims(database)).toEqual(expect.arrayContaining(inUse));
    await expectNothingLost(database);
  });
});

describe('replacing a member', () => {
  const database = withCluster('replaced', {});

  async function expectReplaced(lose) {
    await database.startWriter(1);
    const [before, victim] = [await voters(database), await database.leader()];
    const { name } = victim.metadata;
    const volumeId = async () => (await database.setStatus()).roster.seats[name]?.volumeId;
    const old = await volumeId();
    await lose(victim);
    await waitFor('a new volume to be seated', async () => ((await volumeId()) ?? old) !== old);
    await waitFor('it to vote', async () => (await database.setStatus()).roster.seats[name].isVoter);
    await database.untilConverged();
    expect(await voters(database)).toEqual({ ...before, [name]: expect.not.stringMatching(before[name]) });
    await expectNothingLost(database);
  }

  test('a leader whose claim and pod are deleted comes back under a new id', () =>
    expectReplaced(({ metadata: { name } }) =>
      kubectl(['delete', `pvc/${claimName(name)}`, `pod/${name}`, '--wait=false']),
    ));

  test('a leader whose data directory is emptied comes back under a new id', () =>
    expectReplaced((pod) => {
      rmSync(join(dataOf(pod), 'member'), { recursive: true });
      killEngine(pod);
    }));

  test('a member that an administrator removes keeps its claim, and comes back once that is deleted as status says', () =>
    expectReplaced(async ({ metadata: { name } }) => {
      const { [name]: id, ...others } = await voters(database);
      const remove = () => etcdctl(Object.keys(others)[0], 'member', 'remove', id);
      // etcd refuses until the others have been connected for 5 s.
      await waitFor('etcd to remove it', () => remove().catch(() => ''));
      await database.until('to say what to do', ({ status }) =>
        status.conditions.some(({ message }) => message?.includes('delete its claim and pod')),
      );
      await kubectl(['delete', `pvc/${claimName(name)}`, `pod/${name}`, '--wait=false']);
    }));

  test('a leader that is named to retire hands over, and another member takes its place', async () => {
    await database.startWriter(1);
    const { name } = (await database.leader()).metadata;
    const { [name]: _, ...others } = await voters(database);
    await database.changeComponent({ retire: [name] });
    await database.untilConverged();
    await waitFor('its pod to go', async () => !(await podNamed(database, name)));
    expect(await voters(database)).toEqual({ ...others, [`${database.setName}-3`]: expect.any(String) });
    await expectNothingLost(database);
  });
});

describe('five members, of which one stays down', () => {
  const database = withCluster('five', { replicas: 5, update: { strategy: 'BestEffortParallel' } });

  test('BestEffortParallel rolls the other four, never two at once', async () => {
    const writer = await database.startWriter(1);
    const { name: leader } = (await database.leader()).metadata;
    const victim = (await database.pods()).find(({ metadata }) => metadata.name !== leader);
    const down = victim.metadata.name;
    // A spoilt log keeps it down in any pod, and is not a lost disk, which Baton would repair.
    const log = join(dataOf(victim), 'member', 'wal');
    for (const file of readdirSync(log)) writeFileSync(join(log, file), 'not a log'.repeat(100), { flag: 'r+' });
    killEngine(victim);
    await waitFor(`${down} to be down`, async () => !isServing(await podNamed(database, down)));

    const before = await podUids(database);
    await database.change({ restartedAt: new Date().toISOString() });
    let fewestServing = 4;
    const isRolled = async () => {
      const serving = (await database.pods()).filter(isServing);
      expect(namesOf(serving)).not.toContain(down);
      fewestServing = Math.min(fewestServing, serving.length);
      return serving.filter(({ metadata }) => metadata.uid !== before[metadata.name]).length === 4;
    };
    const explain = async () => JSON.stringify((await database.cluster()).status.conditions);
    await waitFor('the other four to be replaced', isRolled, { explain });
    expect(fewestServing).toBe(3);
    await writer.untilWriting();
    await expectNothingLost(database, down);
  });
});

describe('Operations', () => {
  const database = withCluster('operated', {});

  test('switchover moves the lead to the candidate, and rebuild gives a follower a new id', async () => {
    await database.startWriter(1);
    const [candidate, member] = (await rolesOf(database)).followers;
    const before = await voters(database);
    await expectRefused(database, { failover: { acceptDataLoss: true } }, 'Serving', 'switchover');
    await perform(database, { switchover: { candidate } });
    expect((await etcdctl(candidate, 'endpoint', 'status')).split(', ')[4]).toBe('true');

    await perform(database, { rebuild: { member } });
    expect(await voters(database)).toEqual({ ...before, [member]: expect.not.stringMatching(before[member]) });
    await expectNothingLost(database);
  });

  test('a forced failover founds the group anew on the last member, and the others return as new ones', async () => {
    const [survivor] = (await rolesOf(database)).followers;
    const node = nodeOf(await podNamed(database, survivor));
    const others = [1, 2, 3].filter((other) => other !== node);
    const before = await voters(database);
    await placeActiveOperator('on', node);
    const writer = await database.startWriter(node);
    const acknowledged = () => writer.entries.filter(({ outcome }) => outcome === 'acknowledged').map(({ id }) => id);
    let atRisk;
    try {
      await Promise.all(others.map((other) => powerOff(other)));
      await database.until('to be down', ({ status }) => status.phase === 'Failed');
      await expectRefused(database, { failover: {} }, 'WouldRiskData', `that ${survivor} has not seen committed`);
      atRisk = acknowledged().slice(-20);
      await perform(database, { failover: { acceptDataLoss: true } });
      expect(await voters(database)).toEqual({ [survivor]: before[survivor] });
      await writer.untilWriting();
    } finally {
      for (const other of others) await powerOn(other);
    }
    await database.untilConverged();
    await readyOperators();
    const after = await voters(database);
    expect(Object.keys(after).sort()).toEqual(Object.keys(before).sort());
    expect(Object.keys(after).filter((name) => after[name] === before[name])).toEqual([survivor]);

    await writer.untilWriting();
    const { lost, phantom } = await database.audit();
    expect({ lost: lost.filter((id) => !atRisk.includes(id)), phantom }).toEqual({ lost: [], phantom: [] });
    await expectEqualData(database);
  });
});
