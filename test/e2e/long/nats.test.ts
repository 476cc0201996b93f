import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { LABEL } from '../../../src/api/names.ts';
import { memberOf } from '../../../src/engines/nats/names.ts';
import { isPodReady } from '../../../src/members/facts.ts';
import { AGENT_COMMAND } from '../../../src/protocol/pod-layout.ts';
import { onNode } from '../../../tools/lab/lab.ts';
import { AGENT_PROCESS, agentPage, enginePids, kubectl, signalProcesses } from '../../../tools/testbed/api.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { podUids } from '../expectations.ts';
import { expectNothingLost, gather, natsCluster, rollBothTiers } from '../nats.ts';
import { ask, perform } from '../operating.ts';

const REQUEST = `
  const [options, subject, body] = JSON.parse(process.argv[1]);
  require('nats').connect(options)
    .then((connection) => connection.request(subject, body, { timeout: 5000 }))
    .then((reply) => reply.string(), (error) => JSON.stringify({ error: error.message }))
    .then((text) => process.stdout.write(text, () => process.exit()));`;

/** Sends one request from a node, as an application would. */
async function request(database, subject, body?, login?) {
  const { host, port, username, password } = { ...(await database.credentials()), ...login };
  const call = [
    { servers: `${host}:${port}`, user: username, pass: password, tls: null },
    subject,
    JSON.stringify(body) ?? '',
  ];
  const { file, args, env } = onNode(1, [process.execPath, '-e', REQUEST, JSON.stringify(call)]);
  return JSON.parse((await promisify(execFile)(file, args, { env, timeout: 30_000 })).stdout);
}

async function addStream(database, name, replicas, limits?) {
  // A node routes to a member a moment after status calls it ready.
  await waitFor('JetStream to answer', async () => 'streams' in (await request(database, '$JS.API.INFO')));
  const config = { name, subjects: [name], num_replicas: replicas, ...limits };
  expect(await request(database, `$JS.API.STREAM.CREATE.${name}`, config)).toMatchObject({ config });
  expect(await request(database, name, 'kept')).toMatchObject({ stream: name, seq: 1 });
}

/** The cores that hold a current replica, with the stream's leader first. */
async function holders(database, stream) {
  const { cluster } = await request(database, `$JS.API.STREAM.INFO.${stream}`);
  const current = cluster?.replicas?.filter((replica) => replica.current).map(({ name }) => name) ?? [];
  return cluster?.leader ? [cluster.leader, ...current].map(memberOf) : [];
}

async function expectStream(database, stream, replicas) {
  await waitFor(`${replicas} replicas of ${stream}`, async () => (await holders(database, stream)).length === replicas);
  // For up to a second, a node still routes the Service to a core that has just gone.
  const host = (await database.leader()).status.podIP;
  const reply = await request(database, `$JS.API.STREAM.MSG.GET.${stream}`, { seq: 1 }, { host });
  expect(reply.message?.data, `stream ${stream} answered ${JSON.stringify(reply)}`).toBe(btoa('"kept"'));
}

async function resize(cores, replicas) {
  await cores.changeComponent({ replicas });
  await cores.untilConverged();
  await waitFor(`${replicas} pods`, async () => (await cores.pods()).length === replicas);
  const { peers } = (await agentPage((await cores.leader()).metadata.name, 'observation')) as { peers: object[] };
  expect(peers).toHaveLength(replicas);
}

const untilStatusSays = (database, text) =>
  database.until(`to say "${text}"`, ({ status }) => status.conditions.some(({ message }) => message?.includes(text)));

function withCluster(name, core, tiers?) {
  const cluster = natsCluster(name);
  beforeAll(async () => {
    await cluster.cores.create(core, tiers);
    await cluster.cores.untilConverged();
  });
  afterEach(() => cluster.cores.stopWriters());
  afterAll(() => cluster.cores.removeWithData());
  return cluster;
}

describe('three cores and three leaves', () => {
  const { cores, leaves } = withCluster('tiers', { replicas: 3 }, { leaf: { replicas: 3 } });

  test('roll under 500 clients and a publisher, within the budget', async () => {
    const [crowd, writer] = await Promise.all([gather(cores, 500), cores.startWriter(1)]);
    expect(await rollBothTiers({ cores, leaves })).toBeGreaterThanOrEqual(3);
    expect(Math.min(...(await crowd.untilConnected()))).toBe(1);
    await expectNothingLost(cores, writer);
  });

  test('let in only who has the password, and a new one restarts no leaf', async () => {
    const [old, leafPods] = [await cores.credentials(), await podUids(leaves)];
    const refused = { error: expect.stringContaining('Authorization Violation') };
    expect(await request(cores, '$JS.API.INFO', undefined, { username: undefined, password: undefined })).toEqual(
      refused,
    );
    await perform(cores, { rotateCredentials: {} });
    await cores.untilConverged();
    for (const { status } of [...(await cores.pods()), ...(await leaves.pods())]) {
      expect(await request(cores, '$JS.API.INFO', undefined, { ...old, host: status.podIP })).toEqual(refused);
      expect(await request(cores, '$JS.API.INFO', undefined, { host: status.podIP })).toHaveProperty('streams');
    }
    expect(await podUids(leaves)).toEqual(leafPods);
    const logs = await kubectl(['logs', '--tail=-1', '-l', `${LABEL.cluster}=tiers`]);
    expect(logs).not.toContain((await cores.credentials()).password);
  });

  test('apply a live parameter to the leaves without a restart', async () => {
    const pids = async () => (await leaves.pods()).flatMap(enginePids);
    const before = await pids();
    await leaves.changeComponent({ parameters: { ping_max: 7 } });
    await cores.untilConverged();
    const [{ metadata }] = await leaves.pods();
    expect(await kubectl(['logs', metadata.name])).toContain('Reloaded: ping_max = 7');
    expect(await pids()).toEqual(before);
  });

  test('take a leaf that has no core out of the Service', async () => {
    const corePods = await cores.pods();
    await leaves.changeComponent({ parameters: { ping_interval: '1s', ping_max: 2 } });
    await cores.untilConverged();
    const signalAll = (signal) => corePods.flatMap((pod) => signalProcesses(pod, /^\/nats-server/, signal));
    signalAll('SIGSTOP');
    try {
      await waitFor('no leaf to be ready', async () => !(await leaves.pods()).some(isPodReady));
    } finally {
      signalAll('SIGCONT');
    }
    await waitFor('every leaf to be ready', async () => (await leaves.pods()).every(isPodReady));
    await cores.untilConverged();
  });
});

describe('cores that come and go', () => {
  const { cores } = withCluster('sizes', { replicas: 3, parameters: { max_file_store: 2 ** 30 } });

  test('3 to 5 to 3 and 5 again, with every stream intact and no restart', async () => {
    const writer = await cores.startWriter(1);
    const founders = await podUids(cores);
    await addStream(cores, 'ballast', 3, { max_bytes: 2 ** 27 });
    await resize(cores, 5);
    // JetStream favours the cores with the most room, which the ballast makes those that leave.
    const singles = ['a', 'b', 'c', 'd', 'e', 'f'];
    for (const name of singles) await addStream(cores, name, 1);
    await addStream(cores, 'triple', 3);
    const homes = await Promise.all(singles.map((name) => holders(cores, name)));
    expect(homes.flat()).toContainEqual(expect.stringMatching(/-[34]$/));
    await addStream(cores, 'wide', 5);

    await cores.changeComponent({ replicas: 3 });
    await untilStatusSays(cores, 'stream wide has 5 replicas, and only 3 of the cores would stay');
    await request(cores, '$JS.API.STREAM.DELETE.wide');
    await untilStatusSays(cores, 'has one replica, and nats-server can lose all of it in a move');
    await cores.changeComponent({ parameters: { allow_lossy_moves: true } });
    await resize(cores, 3);
    for (const name of singles) await expectStream(cores, name, 1);
    await expectStream(cores, 'triple', 3);
    expect(await podUids(cores)).toEqual(founders);

    await resize(cores, 5);
    await expectNothingLost(cores, writer);
  });

  test('a restart waits while it would take the quorum of a stream', async () => {
    const { leader } = await cores.setStatus();
    const [frozen, spared] = (await holders(cores, 'triple')).filter((name) => name !== leader);
    const podOf = async (name) => (await cores.pods()).find(({ metadata }) => metadata.name === name);
    const [frozenPod, { metadata }] = [await podOf(frozen), await podOf(spared)];
    signalProcesses(frozenPod, /^\/nats-server/, 'SIGSTOP');
    const thaw = () => signalProcesses(frozenPod, /^\/nats-server/, 'SIGCONT');
    onTestFinished(() => void thaw());
    await waitFor(`${frozen} to be unready`, async () => !isPodReady(await podOf(frozen)));

    const restart = await ask(cores, { restart: { members: [spared] } });
    await untilStatusSays(cores, `would lose its quorum: its replica on ${frozen} is down or behind`);
    expect((await podOf(spared)).metadata).toMatchObject({ uid: metadata.uid });
    thaw();
    await restart.succeeded();
    expect((await podOf(spared)).metadata.uid).not.toBe(metadata.uid);
  });

  test('a rebuilt core gets its replicas back', async () => {
    await resize(cores, 3);
    const writer = await cores.startWriter(1);
    const { leader } = await cores.setStatus();
    const member = (await holders(cores, 'triple')).find((name) => name !== leader);
    await perform(cores, { rebuild: { member } });
    await cores.untilConverged();
    await expectStream(cores, 'triple', 3);
    await expectNothingLost(cores, writer);
  });
});

describe('a meta leader that once missed a snapshot', () => {
  const { cores } = withCluster('stale', { replicas: 3 });

  test('catches up a core that joins', async () => {
    const metaGroup = async () => {
      const pod = await cores.leader();
      const read = `fetch('http://127.0.0.1:8222/jsz').then((reply) => reply.text()).then(console.log)`;
      const command = [...AGENT_COMMAND.slice(0, 4), '-e', read];
      return JSON.parse(await kubectl(['exec', pod.metadata.name, '--', ...command])).meta_cluster;
    };
    const leader = async () => (await cores.setStatus()).leader;
    await addStream(cores, 'only', 3);
    const away = await cores.leader();
    const { name } = away.metadata;

    // It misses a change of leader, and a snapshot that differs from its own in nothing but the term and the index.
    const [agent] = signalProcesses(away, AGENT_PROCESS, 'SIGSTOP');
    try {
      signalProcesses(away, /^\/nats-server/, 'SIGINT');
      await waitFor('another leader', async () => ((await leader()) ?? name) !== name);
      await waitFor('the others to be ready', async () => (await cores.pods()).filter(isPodReady).length === 2);
      // A server takes one snapshot in two seconds at most.
      for (const end = Date.now() + 5000; Date.now() < end;) {
        await request(cores, '$JS.API.STREAM.CREATE.passing', { name: 'passing' });
        await request(cores, '$JS.API.STREAM.DELETE.passing');
      }
    } finally {
      process.kill(agent, 'SIGCONT');
    }
    await cores.untilConverged();

    // NATS picks the next leader at random.
    while ((await leader()) !== name) await perform(cores, { switchover: {} });
    await resize(cores, 4);
    await waitFor('every core to be current', async () => (await metaGroup()).replicas.every(({ current }) => current));
  });
});

describe('a single core', () => {
  const { cores } = withCluster('single', { replicas: 1, parameters: { allow_lossy_moves: true } });

  test('keeps its stream through a restart, growing to 3 and shrinking to 1', async () => {
    const servers = async () => (await cores.pods()).flatMap(enginePids).length;
    await addStream(cores, 'only', 1);
    await perform(cores, { restart: {} });
    await expectStream(cores, 'only', 1);

    await resize(cores, 3);
    await waitFor('the companion to go', async () => (await servers()) === 3);
    await expectStream(cores, 'only', 1);

    await cores.changeComponent({ retire: ['single-core-0'] });
    await resize(cores, 1);
    expect(await servers()).toBe(2);
    await expectStream(cores, 'only', 1);
  });
});
