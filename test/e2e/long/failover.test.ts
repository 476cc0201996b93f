import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { faultOf } from '../../../src/control/conditions.ts';
import * as lab from '../../../tools/lab/lab.ts';
import { acknowledgedAfterSuccession } from '../../../src/check/ledger.ts';
import { nodeOf, signalProcesses } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { LEADER_FAULTS, strikeLeader } from '../../../tools/testbed/leader-faults.ts';
import { placeActiveOperator } from '../../../tools/testbed/operators.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { eventWith, expectNothingLost } from '../expectations.ts';
import { expectSafeFailover } from '../failover-trial.ts';

const database = new Database('faults');
const unavailable = async (reason) =>
  faultOf(
    await database.until(`to report ${reason}`, (found) => faultOf(found, 'Available')?.reason === reason),
    'Available',
  ).message;

beforeAll(async () => {
  await database.create();
  await database.untilConverged();
});
// A handover ends a streak of failovers, whose back-off would only make these tests slow.
beforeEach(async () => {
  const { kind, streak } = (await database.setStatus()).record.change;
  if (kind !== 'Failover' || streak < 3) return;
  const leader = await database.leader();
  await LEADER_FAULTS['pod deleted'].inject(leader);
  await database.untilLedByAnother(leader.metadata.name);
});
afterEach(async () => {
  await database.stopWriters();
  for (const node of [1, 2, 3]) await lab.heal(node);
});
afterAll(() => database.removeWithData());

describe('under Required', () => {
  // The main scenarios have the other cases.
  test.each([
    ['engine hung', 'off'],
    ['agent killed', 'off'],
    ['node loses power', 'off'],
    ['node loses power', 'on'],
    ['node cut off', 'off'],
    ['node cut from its peers', 'off'],
    ['node cut from its peers', 'on'],
  ])('%s, with the active operator %s that node: nothing is lost', (fault, operator) =>
    expectSafeFailover(database, fault, operator),
  );

  test('after every node has lost power at once, nothing is lost', async () => {
    await database.startWriter(1);
    await Promise.all([1, 2, 3].map((node) => lab.powerOff(node)));
    await Promise.all([1, 2, 3].map((node) => lab.powerOn(node)));
    await waitFor('the members to answer', () => database.sql('faults-postgres-0', 'select 1').catch(() => false));
    await database.startWriter(2);
    await database.untilConverged();
    await expectNothingLost(database);
  });

  test('with the leader and a follower gone it stays down, names both, and goes on when the follower returns', async () => {
    const leader = await database.leader();
    const [lost, survivor] = (await database.pods()).filter(({ metadata }) => metadata.name !== leader.metadata.name);
    await placeActiveOperator('on', nodeOf(survivor));
    const writer = await database.startWriter(nodeOf(survivor));
    const { epoch } = (await database.setStatus()).record;
    await Promise.all([lab.cut(nodeOf(leader)), lab.cut(nodeOf(lost))]);

    const message = await unavailable('FailoverUnsafe');
    for (const { metadata } of [leader, lost]) expect(message).toContain(`${metadata.name} does not answer`);
    expect((await database.setStatus()).record.epoch).toBe(epoch);
    await lab.heal(nodeOf(lost));
    await writer.untilWriting((member) => member !== leader.metadata.name);
    await lab.heal(nodeOf(leader));
    await database.untilConverged();
    await expectNothingLost(database);
  });

  test('with Manual failover it waits for the leader, and says so', async () => {
    await database.changeComponent({ failover: { mode: 'Manual' } });
    await database.untilConverged();
    const leader = await database.leader();
    await placeActiveOperator('off', nodeOf(leader));
    await lab.cut(nodeOf(leader));
    expect(await unavailable('FailoverIsManual')).toContain(leader.metadata.name);
    await lab.heal(nodeOf(leader));
    await database.changeComponent({ failover: { detectionSeconds: 2 } });
    await database.untilConverged();
    expect((await database.leader()).metadata.name).toBe(leader.metadata.name);
    await database.changeComponent({ failover: null });
  });
});

test('under Preferred the leader writes on alone, and takes its followers back', async () => {
  await database.changeComponent({ durability: 'Preferred' });
  await database.untilConverged();
  const leader = await database.leader();
  const writer = await database.startWriter(nodeOf(leader));
  const followers = (await database.pods()).filter(({ metadata }) => metadata.name !== leader.metadata.name);
  for (const pod of followers) signalProcesses(pod, /^postgres/, 'SIGSTOP');

  await waitFor('the rule to shrink', async () => (await database.setStatus()).record.copies === 1);
  expect(await writer.untilWriting()).toBe(leader.metadata.name);
  for (const pod of followers) signalProcesses(pod, /^postgres/, 'SIGCONT');
  await database.untilConverged();
  expect((await database.setStatus()).record).toMatchObject({ copies: 2, leader: leader.metadata.name });
  await expectNothingLost(database);
});

test('under Async a leader whose postmaster is hung is killed when its lease ends, since its sessions would commit on', async () => {
  await database.changeComponent({ durability: 'Async' });
  await database.untilConverged();
  const { inject, heal } = LEADER_FAULTS['node cut off'];
  const hangAndCut = (leader) => (signalProcesses(leader, /postgres -D/, 'SIGSTOP'), inject(leader));
  const { deposed, routed, beside } = await strikeLeader(database, { inject: hangAndCut, heal }, 'off');
  expect(acknowledgedAfterSuccession([...routed, ...beside], deposed)).toEqual([]);
});

test('under Async a leader that is cut off stops before its successor starts, and an Event admits the loss', async () => {
  await database.changeComponent({ durability: 'Async' });
  await database.untilConverged();
  const { deposed, routed, beside } = await strikeLeader(database, LEADER_FAULTS['node cut off'], 'off');
  expect(acknowledgedAfterSuccession([...routed, ...beside], deposed)).toEqual([]);
  expect((await eventWith(database, 'Failover')).message).toContain('not yet replicated are lost');
  // The client beside the old leader went on being answered until its lease ended.
  expect((await database.audit()).lost.length).toBeGreaterThan(0);
});
