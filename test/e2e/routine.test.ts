import { afterEach, expect, test } from 'vitest';
import { memberSets } from '../../src/api/member-set.ts';
import { waitFor } from '../../src/check/waiting.ts';
import { disruptionBudgets, secrets, services } from '../../src/kube/kinds.ts';
import { api, kubectl, nodeOf } from '../../tools/testbed/api.ts';
import { Database } from '../../tools/testbed/database.ts';
import { drain } from '../../tools/testbed/nodes.ts';
import { conditionWith, eventWith, expectNothingLost, podUids, untilItSays } from './expectations.ts';
import { runs } from './operating.ts';

const database = new Database('routine');
const named = (suffix = '') => ({ namespace: 'default', name: database.setName + suffix });

runs(database);
afterEach(() => kubectl(['uncordon', 'n1', 'n2', 'n3']));

test.each([
  ['cordon', ['cordon'], [], []],
  ["autoscaler's taint", ['taint', 'node'], ['karpenter.sh/disrupted:NoSchedule'], ['karpenter.sh/disrupted-']],
])("the leader hands over at its node's %s, and no pod restarts", async (_, verb, taint, undo) => {
  const [leader, before] = [await database.leader(), await podUids(database)];
  await database.startWriter(1);
  await kubectl([...verb, leader.spec.nodeName, ...taint]);
  await database
    .untilLedByAnother(leader.metadata.name)
    .finally(() => kubectl([...verb, leader.spec.nodeName, ...undo]));
  expect((await database.setStatus()).record.change).toMatchObject({ kind: 'Handover', cause: 'NodeDrain' });
  expect(await podUids(database)).toEqual(before);
  await expectNothingLost(database);
});

test("a drain of the leader's node finishes, its member waits for the node, and a second drain gets no quorum", async () => {
  const leader = await database.leader();
  const writer = await database.startWriter(1);
  await drain(nodeOf(leader));
  expect((await database.setStatus()).record.change.kind).toBe('Handover');
  await untilItSays(database, `waits for its volume, which is on node ${leader.spec.nodeName}, which is cordoned`);

  const other = await database.leader();
  await expect(drain(nodeOf(other), 3)).rejects.toThrow('disruption budget');
  expect(await conditionWith(database, 'DrainBlocked', 'OthersAreDown')).toContain(
    `until ${leader.metadata.name} is back`,
  );
  await writer.untilWriting();
  await kubectl(['uncordon', 'n1', 'n2', 'n3']);
  await database.untilConverged();
  await expectNothingLost(database);
});

test('a deleted MemberSet comes back, with the same pods and the same address', async () => {
  const address = async () => (await api().get(services, named())).spec.clusterIP;
  const before = [await podUids(database), await address()];
  const { epoch, datasetId } = (await database.setStatus()).record;
  await database.startWriter(1);
  await api().remove(memberSets, named());
  await waitFor('a leader under the new set', async () => (await database.setStatus()).servedEpoch > epoch);
  await database.untilConverged();
  expect([await podUids(database), await address()]).toEqual(before);
  expect((await database.setStatus()).record.datasetId).toBe(datasetId);
  await database.startWriter(1);
  await expectNothingLost(database);
});

test.each([
  ['keyring', secrets, '-keyring', { data: { 'shared.key': 'AAAA', 'ca.key': null } }],
  ["application's Secret", secrets, '-app', { data: { password: null } }],
  ['read Service', services, '-read', { spec: { type: 'NodePort', selector: { a: 'b' } } }],
  ['budget', disruptionBudgets, '', { spec: { minAvailable: null, maxUnavailable: 3 } }],
])(
  'the %s comes back as it was after an edit, the loss of its labels, and its deletion',
  async (_, kind, suffix, edit) => {
    const gist = async () => {
      const { metadata, data, spec } = (await api().get(kind, named(suffix))) ?? {};
      return { labels: metadata?.labels, data, spec: spec && { ...spec, clusterIP: 0, clusterIPs: 0 } };
    };
    const before = await gist();
    for (const meddle of [
      () => api().patch(kind, named(suffix), edit),
      () => api().patch(kind, named(suffix), { metadata: { labels: { 'app.kubernetes.io/managed-by': null } } }),
      () => api().remove(kind, named(suffix)),
    ]) {
      await meddle();
      await expect.poll(gist, { timeout: 30_000 }).toEqual(before);
    }
    if (kind === secrets) await eventWith(database, 'SecretRestored');
  },
);
