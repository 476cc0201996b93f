import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { signalProcesses } from '../../tools/testbed/api.ts';
import { Database } from '../../tools/testbed/database.ts';
import { activeOperator } from '../../tools/testbed/operators.ts';
import { waitFor } from '../../src/check/waiting.ts';
import { operatorWritesFromNow, podsCreated } from './audit-log.ts';
import { eventWith, expectNothingLost, notUpToDate, podUids } from './expectations.ts';

const database = new Database('restart');
const restart = () => database.change({ restartedAt: new Date().toISOString() });

beforeAll(async () => {
  await database.create();
  await database.untilConverged();
});
afterEach(() => database.stopWriters());
afterAll(() => database.removeWithData());

test('a restart survives the operator being killed, twice, and restarts each member once', async () => {
  const leader = (await database.leader()).metadata.name;
  const writer = await database.startWriter(1);
  const writes = operatorWritesFromNow();
  await restart();

  for (const restarted of [1, 2]) {
    await waitFor(`${restarted} members to restart`, () => podsCreated(writes()).length >= restarted);
    signalProcesses(await activeOperator(), /operator\.cjs/, 'SIGKILL');
  }
  await database.untilConverged();
  await writer.untilWriting();

  const order = podsCreated(writes());
  expect(order.toSorted()).toEqual(['restart-postgres-0', 'restart-postgres-1', 'restart-postgres-2']);
  expect(order.at(-1)).toBe(leader);
  expect(writes().filter(({ verb, resource }) => verb === 'delete' && resource === 'pods')).toEqual([]);
  expect((await database.events()).filter(({ reason }) => reason === 'Switchover')).toHaveLength(1);
  await expectNothingLost(database);
});

test('when the candidate stalls, the epoch rises and the old leader keeps its pod and serves again', async () => {
  const leader = await database.leader();
  const { record: before } = await database.setStatus();
  const writer = await database.startWriter(1);
  await restart();

  // It still receives and acknowledges WAL, so nothing shows until the sealed leader's last record must be replayed.
  const message = await waitFor('the handover to be announced', async () =>
    /handing over to (\S+):/.exec((await database.cluster()).status.message ?? ''),
  );
  const candidate = (await database.pods()).find(({ metadata }) => metadata.name === message[1]);
  signalProcesses(candidate, /startup/, 'SIGSTOP');

  expect(await notUpToDate(database, 'HandoverFailed')).toContain(`${candidate.metadata.name} did not reach the end`);
  const { record } = await database.setStatus();
  expect(record.epoch).toBeGreaterThan(before.epoch);
  expect(record.leader).toBe(leader.metadata.name);
  expect(await writer.untilWriting()).toBe(leader.metadata.name);
  const { metadata } = await database.leader();
  expect([metadata.uid, metadata.deletionTimestamp]).toEqual([leader.metadata.uid, undefined]);
  expect(await eventWith(database, 'HandoverFailed')).toMatchObject({ type: 'Warning' });

  await database.untilConverged();
  await expectNothingLost(database);
});

test('a rollout that cannot proceed stops at one member, says why, and is repaired by the next spec', async () => {
  const before = await podUids(database);
  const writer = await database.startWriter(1);
  await database.changeComponent({ resources: { requests: { cpu: 1000 } } });

  expect(await notUpToDate(database, 'RolloutBlocked')).toContain('Insufficient cpu');
  expect((await eventWith(database, 'RolloutBlocked')).message).toContain('Insufficient cpu');
  const during = await podUids(database);
  const untouched = Object.keys(before).filter((name) => before[name] === during[name]);
  expect(untouched).toHaveLength(2);
  await writer.untilWriting();

  await database.changeComponent({ resources: null });
  await database.untilConverged();
  const after = await podUids(database);
  expect(untouched.map((name) => after[name])).toEqual(untouched.map((name) => before[name]));
  await expectNothingLost(database);
});

test('a reloadable parameter restarts nothing, and one that the engine rejects changes nothing', async () => {
  const before = await podUids(database);
  const prefix = "%m it's \\ $(HOME) ü ";
  await database.changeComponent({ parameters: { work_mem: '9MB', log_line_prefix: `${prefix}|` } });
  await database.untilConverged();
  await database.changeComponent({ parameters: { work_mem: '10MB', timezone: 'Mars/Olympus' } });
  expect(await notUpToDate(database, 'ParametersRejected')).toContain('Mars/Olympus');

  for (const member of Object.keys(before)) {
    expect(await database.sql(member, 'show work_mem; show log_line_prefix')).toBe(`9MB\n${prefix}|`);
  }
  await database.changeComponent({ parameters: null });
  await database.untilConverged();
  expect(await podUids(database)).toEqual(before);
});
