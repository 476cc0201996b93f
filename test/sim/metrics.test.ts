// Simulated: what the operators' metrics say as things happen.
import { expect, test } from 'vitest';
import { clusters } from '../../src/api/cluster.ts';
import { expose } from '../../src/base/exposition.ts';
import { subjectsOf } from '../../src/control/subjects.ts';
import { Meter } from '../../src/operator/metrics/meter.ts';
import { stateSamples } from '../../src/operator/metrics/state.ts';
import { ClusterScenario } from './world/scenario.ts';
import { Stage } from './world/stage.ts';
import { CLUSTER } from './world/world.ts';

async function metered() {
  const [stage, meters] = [new Stage(1, true), []];
  stage.meterFor = (clock) => meters[meters.push(new Meter(clock, stage.logger('meter'))) - 1];
  const db = new ClusterScenario(stage, { postgres: { replicas: 3 } });
  await db.converges();
  const series = async (pattern) =>
    (await Promise.all(meters.map((meter) => meter.page())))
      .flatMap((page) => String(page).split('\n'))
      .filter((line) => !line.startsWith('#') && pattern.test(line));
  const sum = async (pattern) =>
    (await series(pattern)).reduce((total, line) => total + Number(line.split(' ').at(-1)), 0);
  return { db, series, sum };
}

test('of two operators one tells the state, and each change of leader is counted and timed once', async () => {
  const { db, series, sum } = await metered();
  expect((await series(/^baton_operator_active/)).toSorted()).toEqual([
    'baton_operator_active 0',
    'baton_operator_active 1',
  ]);
  expect(await series(/^baton_phase/)).toEqual([
    'baton_phase{namespace="ns",kind="Cluster",name="db",phase="Running"} 1',
  ]);

  await db.ends(db.requests.submit({ switchover: {} }));
  await db.converges();
  const { leader } = db.record;
  db.engineOf(leader).crash('it was killed');
  await db.reaches(() => db.record.leader !== leader && db.isConverged);
  await db.passes(5000);
  for (const change of ['handover', 'failover']) {
    expect(await series(new RegExp(`^baton_leader_changes_total.*"${change}"} 0`))).toHaveLength(1);
    expect(await sum(new RegExp(`^baton_leader_changes_total.*"${change}"`))).toBe(1);
    expect(await sum(new RegExp(`^baton_leader_change_duration_seconds_count.*"${change}"`))).toBe(1);
  }
  expect(await sum(/^baton_operations_finished_total/)).toBe(1);
});

test('an outage shows with its reason, and so does an Operation that it blocks', async () => {
  const { db, series } = await metered();
  const name = db.requests.submit({ restart: {} });
  await db.reaches(() => db.statusOf(name)?.work);
  for (const member of [db.record.leader, db.followers[0]]) db.kubelet.powerOff(db.podOf(member).spec.nodeName);
  await db.reaches(() => db.statusOf(name).reason === 'Blocked');
  await db.passes(1000);
  expect(await series(/^baton_condition.*"Available"/)).toContainEqual(expect.stringMatching(/reason="\w+"} 0$/));
  expect(await series(/^baton_operations_open/)).toContainEqual(expect.stringContaining('state="Blocked"} 1'));
});

test('a time from the bucket that cannot be read costs no other metric', async () => {
  const { db } = await metered();
  const lastGood = { name: 'b', startTime: 'yesterday', completionTime: 'today' };
  const { metadata, spec, status } = db.set;
  const odd = {
    ...db.set,
    metadata: { namespace: metadata.namespace, name: 'odd' },
    spec: { ...spec, backup: { schedule: '0 3 * * *' } },
  };
  const caches = { secrets: new Map(), operations: { indexed: () => [] } };
  const [subject] = subjectsOf([], [], [{ ...odd, status: { ...status, backup: { lastGood } } }]);
  const page = expose(stateSamples(subject, caches));
  expect([page.includes('baton_members_ready'), /NaN|baton_backup/.test(page)]).toEqual([true, false]);
});

test('work adds no series of a Cluster, and a deleted one leaves none although its Operations stay', async () => {
  const { db, series } = await metered();
  const before = (await series(/name="db"/)).length;
  for (const verb of ['restart', 'switchover', 'rotateCredentials']) await db.ends(db.requests.submit({ [verb]: {} }));
  await db.converges();
  await db.passes(5000);
  expect(await series(/^baton_info/)).toHaveLength(1);
  expect([before, (await series(/name="db"/)).length]).toEqual([22, 22]);

  db.stage.api.remove(clusters, CLUSTER);
  await db.stage.clock.run(10_000);
  expect(await series(/db|"ns"/)).toEqual([]);
});
