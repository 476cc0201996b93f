import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { acknowledgedAfterSuccession, longestGapMs } from '../../../src/check/ledger.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import * as lab from '../../../tools/lab/lab.ts';
import { kubectl, nodeOf } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { addSparedNode, drain, nodeNumbers, restoreNodes, rotateNodes } from '../../../tools/testbed/nodes.ts';
import { conditionWith, eventWith, expectEveryWrite, expectNothingLost, untilItSays } from '../expectations.ts';
import { rolesOf } from '../operating.ts';

const REBUILD = { storage: { onNodeLoss: 'Rebuild', rebuildAfterSeconds: 5 } };
let clients;

async function running(database, component) {
  onTestFinished(() => database.removeWithData());
  await database.create(component);
  await database.untilConverged();
  return database;
}

beforeAll(async () => void (clients = await addSparedNode()));
afterEach(async () => kubectl(['uncordon', ...(await nodeNumbers()).map((node) => `n${node}`)]));
afterAll(() => restoreNodes());

test('members spread over zones, although one zone has two nodes', async () => {
  const zones = { n1: 'a', n2: 'a', n3: 'b', [`n${clients}`]: 'c' };
  for (const [node, zone] of Object.entries(zones))
    await kubectl(['label', 'node', node, `topology.kubernetes.io/zone=${zone}`]);
  onTestFinished(() => kubectl(['label', 'node', '--all', 'topology.kubernetes.io/zone-']));
  const database = await running(new Database('zoned'), { scheduling: { tolerations: [{ operator: 'Exists' }] } });
  expect((await database.pods()).map(({ spec }) => zones[spec.nodeName]).toSorted()).toEqual(['a', 'b', 'c']);
});

test('a set of one says that it blocks a drain, which goes on once there is a member to spare', async () => {
  const database = await running(new Database('single'), { replicas: 1 });
  const [leader, writer] = [await database.leader(), await database.startWriter(clients)];
  const drained = drain(nodeOf(leader));
  expect(await conditionWith(database, 'DrainBlocked', 'NoMemberToSpare')).toContain('Raise replicas to 3');
  await database.changeComponent({ replicas: 3 });
  await drained;
  await writer.untilWriting((member) => member !== leader.metadata.name);
  await expectEveryWrite(database);
});

test('with a node cut off, Wait names it, a scale-in passes its stuck pod, and a leader that was rebuilt returns harmless', async () => {
  const waiting = await running(new Database('waiting'), {});
  const rebuilt = await running(new Database('rebuilt'), REBUILD);
  const leader = await rebuilt.leader();
  const node = nodeOf(leader);
  const stuck = (await waiting.pods()).find((pod) => nodeOf(pod) === node);
  const [routed, beside] = [await rebuilt.startWriter(clients), await rebuilt.startWriter(node, leader)];
  await waiting.startWriter(clients);
  onTestFinished(() => lab.heal(node));
  await lab.cut(node);
  await waitFor('a failover', async () => (await rolesOf(waiting)).leader !== stuck.metadata.name);
  await kubectl(['delete', 'pod', stuck.metadata.name, '--grace-period=2', '--wait=false']);
  // Kubernetes still counts that node's pods as ready.
  await waitFor(
    'the budget to close',
    async () => (await kubectl(['get', 'pdb', rebuilt.setName, '-o', 'jsonpath={.status.disruptionsAllowed}'])) === '0',
    { timeoutMs: 20_000 },
  );

  await untilItSays(waiting, `is on node n${node}, which is down. Bring that back, or rebuild the member.`);
  await waiting.changeComponent({ replicas: 2, retire: [stuck.metadata.name] });
  await waiting.untilConverged();
  await eventWith(waiting, 'PodAbandoned');

  await eventWith(rebuilt, 'Rebuilding');
  await rebuilt.untilConverged();
  expect((await rebuilt.pods()).map(nodeOf)).not.toContain(node);
  await lab.heal(node);
  await waitFor('the old leader to end', () => lab.podProcesses(leader.metadata.uid).length === 0);
  await routed.untilWriting();
  await rebuilt.untilConverged();
  expect(
    acknowledgedAfterSuccession([...(await routed.stop()), ...(await beside.stop())], leader.metadata.name),
  ).toEqual([]);
  for (const database of [rebuilt, waiting]) await expectNothingLost(database);
}, 400_000);

test('a whole node pool is rotated under every engine, with no help and no write lost', async () => {
  const old = (await nodeNumbers()).filter((node) => node !== clients);
  const engines = { postgres: 'postgres', valkey: 'valkey', etcd: 'etcd', nats: 'core', emqx: 'core' };
  const all = await Promise.all(
    Object.entries(engines).map(([engine, component]) =>
      running(new Database(`pool-${engine}`, engine, { component }), REBUILD),
    ),
  );
  const writers = await Promise.all(
    all.map((one) => one.startSlowWriter(clients, { intervalMs: 50, lifetimeMs: 1_200_000 })),
  );
  const volumes = async () => (await kubectl(['get', 'pvc', '-o', 'jsonpath={.items[*].spec.volumeName}'])).split(' ');
  const before = await volumes();
  await rotateNodes(old, (step) => console.log(step));
  await waitFor('every volume to be replaced', async () => !(await volumes()).some((name) => before.includes(name)));
  for (const [index, database] of all.entries()) {
    await database.untilConverged();
    await writers[index].untilWriting();
    console.log(`${database.ref.name}: the longest pause was ${Math.round(longestGapMs(writers[index].entries))} ms`);
    await expectEveryWrite(database);
  }
}, 1_200_000);
