// `baton plan` is held against the API server's own log of what the operator then does.
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { baton, kubectl } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { operatorWritesFromNow } from '../audit-log.ts';

const WRITES_OF = {
  restart: ['end', 'create'],
  add: ['create'],
  start: ['create'],
  remove: ['end'],
  stop: ['end'],
  resize: ['resize'],
};
const VERB_OF = {
  'create pods': 'create',
  'create pods/eviction': 'end',
  'delete pods': 'end',
  'patch pods/resize': 'resize',
};

function predictedWrites(steps) {
  return steps.flatMap(({ action, members }) =>
    (WRITES_OF[action] ?? []).flatMap((verb) => members.map((member) => `${verb} ${member}`)),
  );
}

/** An eviction names its pod's UID, and is repeated until the operator's cache shows it. */
function podWrites(writes) {
  const all = writes.flatMap(({ verb, resource, name, succeeded }) => {
    const done = VERB_OF[`${verb} ${resource}`];
    return succeeded && done ? [`${done} ${name}`] : [];
  });
  return all.filter((write, index) => !write.startsWith('end') || write !== all[index - 1]);
}

const manifestOf = (kind, name, spec) =>
  JSON.stringify({ apiVersion: 'baton.dev/v1alpha1', kind, metadata: { name }, spec });

/** Plans a manifest, applies it, and compares. Gives the predicted actions. */
async function planThenApply(database, manifest, untilDone = () => database.untilConverged()) {
  const before = await database.cluster();
  const [plan] = JSON.parse(await baton(['plan', '-f', '-', '-o', 'json'], manifest)).plans;
  expect((await database.cluster())?.metadata.generation).toBe(before?.metadata.generation);
  expect(plan.outcome).toBe('Completes');

  const writes = operatorWritesFromNow();
  await kubectl(['apply', '-f', '-'], manifest);
  await untilDone();
  // The pods of a new Cluster are made together.
  const made = before ? podWrites(writes()) : podWrites(writes()).toSorted();
  expect(made).toEqual(predictedWrites(plan.steps));
  if (before) expect((await database.setStatus()).leader).toBe(plan.memberSets[0].leaderAfter);
  return plan.steps.map(({ action }) => action);
}

describe.each([
  ['postgres', { work_mem: '8MB' }, { max_connections: 120 }],
  ['etcd', undefined, { 'max-txn-ops': 256 }],
])('what plan predicts for %s, under a write load, then happens', (engine, reloadable, needsRestart) => {
  const name = `for-${engine}`;
  const database = new Database(name, engine);
  let component = { resources: { requests: { cpu: '50m' } } };

  function edit(fields) {
    component = { ...component, ...fields };
    return planThenApply(database, manifestOf('Cluster', name, { engine, components: { [engine]: component } }));
  }

  async function editUnderLoad(fields) {
    await database.startWriter(1);
    return edit(fields);
  }

  beforeAll(() => edit({}));
  afterEach(() => database.stopWriters());
  afterAll(() => database.removeWithData());

  test('changes in place', async () => {
    const podMetadata = { labels: { team: 'shop' } };
    const actions = await editUnderLoad({
      parameters: reloadable,
      podMetadata,
      resources: { requests: { cpu: '60m' } },
    });
    expect(actions).toContain('relabel');
    expect(actions).not.toContain('restart');
    expect(actions.filter((action) => action === 'resize')).toHaveLength(3);
  });

  test('a parameter that needs a restart', async () => {
    expect(await editUnderLoad({ parameters: { ...reloadable, ...needsRestart } })).toEqual([
      'restart',
      'restart',
      'handOver',
      'restart',
    ]);
  });

  test('an Operation that restarts the leader alone', async () => {
    const { leader } = await database.setStatus();
    const spec = { target: { name }, restart: { members: [leader] }, ttlSecondsAfterFinished: 60 };
    const untilComplete = () => kubectl(['wait', '--for=condition=Complete', `bop/${name}`, '--timeout=80s']);
    await database.startWriter(1);
    expect(await planThenApply(database, manifestOf('Operation', name, spec), untilComplete)).toEqual([
      'handOver',
      'restart',
    ]);
  });

  // Last, since it leaves two members on one node, whose next pods are made twice to relax their spread.
  test('the leader is retired', async () => {
    const { leader } = await database.setStatus();
    expect(await editUnderLoad({ retire: [leader] })).toEqual(['add', 'handOver', 'remove']);
  });
});
