import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { applicationSecretName } from '../../../src/api/names.ts';
import { STATUS_PORT } from '../../../src/protocol/pod-layout.ts';
import * as lab from '../../../tools/lab/lab.ts';
import { exec } from '../../../tools/lab/system/exec.ts';
import { AGENT_PROCESS, kubectl, nodeOf, signalProcesses } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { placeActiveOperator } from '../../../tools/testbed/operators.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { eventWith, podUids } from '../expectations.ts';

const ENGINE = /^valkey-server/;
const database = new Database('cache', 'valkey');
const small = new Database('small', 'valkey');

const cli = (pod, ...words) => kubectl(['exec', pod.metadata.name, '--', 'valkey-cli', ...words]);
const onEach = async (...words) => Promise.all((await database.pods()).map((pod) => cli(pod, ...words)));
const acknowledged = (entries) => entries.filter(({ outcome }) => outcome === 'acknowledged');

async function observationOf(pod) {
  const script = 'fetch(process.argv[1]).then((response) => response.text()).then(console.log)';
  const url = `http://${pod.status.podIP}:${STATUS_PORT}/observation`;
  const { file, args, env } = lab.onNode(nodeOf(pod), [process.execPath, '-e', script, url]);
  return JSON.parse(await exec([file, ...args], { env }));
}

/** Gives a key that every member holds. */
async function replicatedKey() {
  const key = crypto.randomUUID();
  expect(await cli(await database.leader(), 'set', key, 'kept')).toBe('OK');
  await waitFor('the key to be replicated', async () => (await onEach('get', key)).every((value) => value === 'kept'));
  return key;
}

async function untilRecoveredFrom(epoch) {
  await waitFor('a later epoch to serve', async () => (await database.setStatus()).servedEpoch > epoch);
  await waitFor('every member to replicate', async () => {
    const info = await cli(await database.leader(), 'info', 'replication').catch(() => '');
    return info.match(/state=online/g)?.length === 2;
  });
  await database.untilConverged();
}

beforeAll(async () => {
  await database.create();
  await database.untilConverged();
});
afterEach(() => Promise.all([database.stopWriters(), small.stopWriters()]));
afterAll(() => Promise.all([database.removeWithData(), small.removeWithData()]));

test('a changed password and a live parameter apply on every member, with no restart', async () => {
  const [before, { password: old }] = [await podUids(database), await database.credentials()];
  const logsIn = async (password) => (await onEach('auth', 'default', password)).map((reply) => reply === 'OK');
  const patch = JSON.stringify({ stringData: { password: 'a new "one"' } });
  await kubectl(['patch', 'secret', applicationSecretName(database.setName), '--patch', patch]);
  await database.changeComponent({ parameters: { maxmemory: '64mb', 'lazyfree-lazy-expire': false } });
  await database.untilConverged();

  await waitFor('the password to apply', async () => (await logsIn('a new "one"')).every(Boolean));
  expect(await logsIn(old)).toEqual([false, false, false]);
  expect(await onEach('config', 'get', 'maxmemory')).toEqual(Array(3).fill(`maxmemory\n${64 * 2 ** 20}`));
  expect(await onEach('config', 'get', 'lazyfree-lazy-expire')).toEqual(Array(3).fill('lazyfree-lazy-expire\nno'));
  expect(await podUids(database)).toEqual(before);
  await database.startWriter(1);
});

test('all members killed at once come back, under the same leader and with all its writes', async () => {
  const writer = await database.startWriter(1);
  const [{ record }, pods] = [await database.setStatus(), await database.pods()];
  for (const pod of pods) signalProcesses(pod, AGENT_PROCESS, 'SIGSTOP');
  for (const pod of pods) signalProcesses(pod, ENGINE, 'SIGKILL');
  for (const pod of pods) signalProcesses(pod, AGENT_PROCESS, 'SIGKILL');
  await untilRecoveredFrom(record.epoch);
  await writer.untilWriting();
  expect((await database.leader()).metadata.name).toBe(record.leader);
  expect(await database.audit()).toMatchObject({ lost: [], phantom: [] });
});

test.each([
  ['empty', 'rm -r /data/valkey'],
  ['with less than they hold', 'for log in /data/valkey/appendonlydir/*.incr.aof; do : > $log; done'],
])('a leader that restarts %s never empties its followers', async (_, damage) => {
  const key = await replicatedKey();
  const [leader, { record }] = [await database.leader(), await database.setStatus()];
  await kubectl(['exec', leader.metadata.name, '--', 'sh', '-c', damage]);
  // With no API server the leader's own restart comes first.
  await lab.stopApi();
  try {
    signalProcesses(leader, ENGINE, 'SIGKILL');
    await waitFor('the leader to hold back', async () => {
      const { data, problem } = await observationOf(leader);
      return data === 'broken' || problem?.includes('has crashed');
    });
  } finally {
    await lab.startApi();
  }
  await untilRecoveredFrom(record.epoch);
  expect((await database.leader()).metadata.name).not.toBe(leader.metadata.name);
  expect(await onEach('get', key)).toEqual(['kept', 'kept', 'kept']);
});

test('a leader that is cut off with a frozen agent stops acknowledging before its successor starts', async () => {
  const [leader, { record }] = [await database.leader(), await database.setStatus()];
  const node = nodeOf(leader);
  await placeActiveOperator('off', node);
  const beside = await database.startWriter(node, leader);
  const routed = await database.startWriter((node % 3) + 1);
  signalProcesses(leader, AGENT_PROCESS, 'SIGSTOP');
  let afterCut;
  try {
    await lab.cut(node, 'peers');
    await waitFor('the Service to fail', () => routed.entries.at(-1).outcome !== 'acknowledged');
    afterCut = routed.entries.length;
    await routed.untilWriting();
  } finally {
    await database.stopWriters();
    await lab.heal(node);
    signalProcesses(leader, AGENT_PROCESS, 'SIGCONT');
  }
  expect(beside.entries.at(-1).error).toContain('NOREPLICAS');
  const [successorsFirst] = acknowledged(routed.entries.slice(afterCut));
  expect(acknowledged(beside.entries).at(-1).endedAt).toBeLessThan(successorsFirst.sentAt);
  expect((await eventWith(database, 'Failover')).message).toContain('not yet replicated are lost');
  await untilRecoveredFrom(record.epoch);
});

test('a set of one resumes after a crash, and as a set of two it rolls and fails over', async () => {
  await small.create({ replicas: 1 });
  await small.untilConverged();
  const writer = await small.startWriter(1);
  const strike = async (pod) => {
    const from = writer.entries.length;
    signalProcesses(pod, ENGINE, 'SIGKILL');
    await waitFor('a write to fail', () =>
      writer.entries.slice(from).some(({ outcome }) => outcome !== 'acknowledged'),
    );
    await writer.untilWriting();
    await small.untilConverged();
  };
  const { epoch } = (await small.setStatus()).record;
  await strike(await small.leader());
  expect((await small.setStatus()).record.epoch).toBe(epoch);

  await small.changeComponent({ replicas: 2 });
  await small.untilConverged();
  await small.change({ restartedAt: 'now' });
  await small.untilConverged();
  const leader = await small.leader();
  expect(await small.auditSoFar()).toMatchObject({ lost: [], phantom: [] });
  await strike(leader);
  // Status skips the middle of a quick change, so writes can be back before it names the new leader.
  await small.untilLedByAnother(leader.metadata.name);
});
