import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { Database } from '../../tools/testbed/database.ts';
import { eventWith } from './expectations.ts';
import { expectSafeFailover } from './failover-trial.ts';

const database = new Database('failover');

beforeAll(async () => {
  await database.create();
  await database.untilConverged();
});
afterEach(() => database.stopWriters());
afterAll(() => database.removeWithData());

test('a killed engine is replaced, with an Event that says why', async () => {
  const { name } = (await database.leader()).metadata;
  await expectSafeFailover(database, 'engine killed', 'off');
  expect((await eventWith(database, 'Failover')).message).toContain(`the engine of ${name} ended`);
});

test('a leader whose pod is deleted hands over first', async () => {
  await expectSafeFailover(database, 'pod deleted', 'off');
  expect((await eventWith(database, 'Switchover')).message).toContain('is being deleted');
});

test('a leader that is cut off together with the active operator is replaced by the standby', () =>
  expectSafeFailover(database, 'node cut off', 'on'));
