import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LABEL } from '../../../src/api/names.ts';
import { kubectl, nodeOf } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { notUpToDate, podUids } from '../expectations.ts';

describe.each(['postgres', 'valkey', 'etcd'])('%s', (engine) => {
  const database = new Database('planned', engine);
  const remains = () => kubectl(['get', 'pvc,secret', '-l', `${LABEL.cluster}=planned`, '-o', 'name']);

  async function expectNothingLost(excusedReason?) {
    const { acknowledged, lost, phantom } = await database.auditSoFar();
    expect([acknowledged > 0, lost, phantom]).toEqual([true, [], []]);
    const warnings = (await database.events()).filter(
      ({ type, reason }) => type === 'Warning' && reason !== excusedReason,
    );
    expect(warnings.map(({ message }) => message)).toEqual([]);
  }

  beforeAll(async () => {
    await database.create();
    await database.untilConverged();
    await database.startWriter(1);
  });
  afterAll(async () => (await database.cluster()) && database.removeWithData());

  test('a pause holds a restart back, and then Parallel replaces every pod and loses nothing', async () => {
    const before = await podUids(database);
    await database.changeComponent({ update: { strategy: 'Parallel' } });
    await database.change({ paused: true, restartedAt: 'now' });
    await notUpToDate(database, 'Paused');
    expect(await podUids(database)).toEqual(before);

    await database.change({ paused: null });
    await database.untilConverged();
    const kept = Object.values(await podUids(database)).filter((uid) => Object.values(before).includes(uid));
    expect(kept).toEqual([]);
    expect((await database.events()).map(({ reason }) => reason)).not.toContain('Switchover');
    await expectNothingLost();
  });

  test('the leader retires by name, and another member takes its place', async () => {
    const { name } = (await database.leader()).metadata;
    await database.changeComponent({ retire: [name] });
    await database.untilConverged();
    const members = [0, 1, 2, 3].map((ordinal) => `${database.setName}-${ordinal}`);
    expect(Object.keys(await podUids(database))).toEqual(members.filter((member) => member !== name));
    expect(await remains()).toContain(`data-${name}`);

    // The successor was placed while all three nodes had a member, so the scheduler was free to pick any.
    const sharesNode = new Set((await database.pods()).map(nodeOf)).size < 3;
    const warnsOfIt = async () =>
      (await database.cluster()).status.conditions.some(({ type }) => type === 'NodeShared');
    await expect.poll(warnsOfIt, { timeout: 30_000 }).toBe(sharesNode);
    await expectNothingLost(sharesNode ? 'QuorumOnOneNode' : undefined);
  });

  test('whenDeleted: Delete takes the claims and Secrets with the Cluster, but not with its MemberSet', async () => {
    await database.change({ retention: { whenDeleted: 'Delete' } });
    await database.until('to hold its finalizer', ({ metadata }) => metadata.finalizers?.length);
    await database.stopWriters();
    const before = await remains();
    await kubectl(['delete', 'bms', database.setName, '--cascade=foreground']);
    await database.until('to be down', ({ status }) => status.phase !== 'Running');
    await database.untilConverged();
    expect([await remains(), (await database.audit()).lost]).toEqual([before, []]);

    await database.remove();
    await expect.poll(remains, { timeout: 60_000 }).toBe('');
  });
});
