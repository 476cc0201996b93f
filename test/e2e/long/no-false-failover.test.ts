import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import * as lab from '../../../tools/lab/lab.ts';
import { kubectl, nodeOf } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { activeOperator, placeActiveOperator, readyOperators } from '../../../tools/testbed/operators.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { expectNothingLost, failedWrites } from '../expectations.ts';

const database = new Database('calm');
const NODES = [1, 2, 3];

beforeAll(async () => {
  await database.create();
  await database.untilConverged();
});
afterAll(() => database.removeWithData());

/** Gives what a client on another node saw during the ordeal. */
async function expectSameEpochAfter(ordeal: (leader) => Promise<unknown>) {
  const leader = await database.leader();
  const { epoch } = (await database.setStatus()).record;
  const writer = await database.startWriter((nodeOf(leader) % 3) + 1);
  await ordeal(leader);
  await activeOperator();
  await database.untilConverged();
  await writer.untilWriting();
  expect((await database.setStatus()).record.epoch).toBe(epoch);
  await expectNothingLost(database);
  return writer.entries;
}

test.each(['off', 'on'])(
  'a cut from the API server alone, with the active operator %s that node, goes unnoticed',
  async (where) => {
    await placeActiveOperator(where, nodeOf(await database.leader()));
    const entries = await expectSameEpochAfter(async (leader) => {
      await lab.cut(nodeOf(leader), 'api');
      // The first is long enough for Kubernetes to give the node up.
      await sleep(where === 'off' ? 65_000 : 15_000);
      await lab.heal(nodeOf(leader));
    });
    expect(failedWrites(entries)).toEqual([]);
  },
);

test('with the operator and the API server both down for 60 s, writes go on without an error', async () => {
  const scale = (replicas) =>
    kubectl(['scale', '-n', 'baton-system', 'deployment/baton-operator', `--replicas=${replicas}`]);
  const entries = await expectSameEpochAfter(async () => {
    await scale(0);
    await waitFor(
      'the operators to go',
      async () => (await kubectl(['get', 'pods', '-n', 'baton-system', '-o', 'name'])) === '',
    );
    await lab.stopApi();
    await sleep(60_000);
    await lab.startApi();
    await scale(2);
    await readyOperators();
  });
  expect(failedWrites(entries)).toEqual([]);
});

test('2% packet loss on every node causes no failover', async () => {
  await expectSameEpochAfter(async () => {
    for (const node of NODES) await lab.setPacketLoss(node, 2);
    await sleep(60_000);
    for (const node of NODES) await lab.heal(node);
  });
});

test('every core saturated for 5 minutes causes no failover', { timeout: 480_000 }, async () => {
  await expectSameEpochAfter(async (leader) => {
    // In each node's own cgroup, and in the leader's container, where they compete with the agent and the engine.
    const spin = ['timeout', '300', 'sh', '-c', 'while :; do :; done'];
    const commands = [
      ...NODES.map((node) => lab.onNode(node, spin)),
      lab.inLab(['kubectl', 'exec', leader.metadata.name, '--', ...spin]),
    ];
    const spinners = commands.map(({ file, args, env }) => spawn(file, args, { env, stdio: 'ignore' }));
    onTestFinished(() => spinners.forEach((spinner) => spinner.kill()));
    const codes = await Promise.all(spinners.map((spinner) => new Promise((resolve) => spinner.on('exit', resolve))));
    expect(codes).toEqual([124, 124, 124, 124]);
  });
});
