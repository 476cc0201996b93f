import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, onTestFinished, test } from 'vitest';
import { memberSets } from '../../../src/api/member-set.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { claims, pods } from '../../../src/kube/kinds.ts';
import { api, kubectl } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { readyOperators } from '../../../tools/testbed/operators.ts';
import {
  conditionWith,
  eventWith,
  expectEveryWrite,
  expectNothingLost,
  notUpToDate,
  podUids,
} from '../expectations.ts';
import { perform, rolesOf, runs } from '../operating.ts';

const ofCluster = ({ ref }) => ['-l', `baton.dev/cluster=${ref.name}`];
const apply = (...items) => kubectl(['apply', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
const claimUids = async ({ ref }) =>
  (await api().list(claims, { labelSelector: `baton.dev/cluster=${ref.name}` })).map(({ metadata }) => metadata.uid);
const restart = (database) => database.change({ restartedAt: new Date().toISOString() });

async function withoutOperators(act) {
  const scale = (count) => kubectl(['-n', 'baton-system', 'scale', 'deployment/baton-operator', `--replicas=${count}`]);
  await scale(0);
  await waitFor(
    'the operators to end',
    async () => (await api().list(pods, { namespace: 'baton-system' })).length === 0,
  );
  await act().finally(() => scale(2));
  await readyOperators();
}

/** As a backup tool stores them: with no status, no owner and no address. */
async function backUp(database, kinds) {
  const found = JSON.parse(await kubectl(['get', kinds, ...ofCluster(database), '-o', 'json'])).items;
  const done = JSON.parse(await kubectl(['get', 'bop', '-o', 'json'])).items.filter(
    ({ spec }) => spec.target.name === database.ref.name,
  );
  return [...found, await database.cluster(), ...done].map(
    ({ metadata: { name, labels, annotations }, status: _, ...rest }) => {
      const spec = rest.spec && { ...rest.spec, clusterIPs: undefined, volumeName: undefined };
      const kept = Object.entries(annotations ?? {}).filter(([key]) => !/^(pv|volume)\./.test(key));
      return { ...rest, spec, metadata: { name, labels, annotations: Object.fromEntries(kept) } };
    },
  );
}

describe('PostgreSQL', () => {
  const database = new Database('meddled');
  runs(database);

  test('claims that are all deleted under their pods are replaced one by one, with every write', async () => {
    const before = await claimUids(database);
    await database.startWriter(1);
    await kubectl(['delete', 'pvc', ...ofCluster(database), '--wait=false']);
    await conditionWith(database, 'DataAtRisk', 'ClaimDeleted');
    await waitFor('new claims', async () => !(await claimUids(database)).some((uid) => before.includes(uid)));
    await database.untilConverged();
    await expectNothingLost(database);
  });

  test("the leader's pod is deleted by force, and nothing is lost", async () => {
    const { metadata } = await database.leader();
    const writer = await database.startWriter(1);
    await api().remove(pods, metadata, { gracePeriodSeconds: 0 });
    await database.untilLedByAnother(metadata.name);
    await writer.untilWriting();
    await expectNothingLost(database);
  });

  test('a status that is removed is read back from the volumes', async () => {
    const [before, { epoch }] = [await podUids(database), (await database.setStatus()).record];
    await database.startWriter(1);
    await api().patchStatus(memberSets, { ...database.ref, name: database.setName }, { status: null });
    await waitFor('a leader', async () => (await database.setStatus()).servedEpoch > epoch);
    await database.untilConverged();
    expect(await podUids(database)).toEqual(before);
    await expectNothingLost(database);
  });

  test('a policy that refuses pods stops a rollout before it takes any member down', async () => {
    const [apiVersion, metadata] = ['admissionregistration.k8s.io/v1', { name: 'no-pods' }];
    const resourceRules = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }];
    const validations = [{ expression: 'false', message: 'no pods today' }];
    await apply(
      {
        apiVersion,
        kind: 'ValidatingAdmissionPolicy',
        metadata,
        spec: { matchConstraints: { resourceRules }, validations },
      },
      {
        apiVersion,
        kind: 'ValidatingAdmissionPolicyBinding',
        metadata,
        spec: { policyName: 'no-pods', validationActions: ['Deny'] },
      },
    );
    const lift = () =>
      kubectl([
        'delete',
        '--ignore-not-found',
        'validatingadmissionpolicy,validatingadmissionpolicybinding',
        'no-pods',
      ]);
    onTestFinished(lift);
    const isRefused = () =>
      kubectl(['run', 'probe', '--image=none', '--dry-run=server']).then(
        () => false,
        () => true,
      );
    await waitFor('the policy to be in force', isRefused);
    const before = await podUids(database);
    await restart(database);
    expect(await notUpToDate(database, 'Blocked')).toContain('no pods today');
    expect(await podUids(database)).toEqual(before);
    await lift();
    await database.untilConverged();
  });

  test('a quota that refuses a lost pod is named, and the pod returns when it is lifted', async () => {
    await kubectl(['create', 'quota', 'few', '--hard=pods=2']);
    const lift = () => kubectl(['delete', '--ignore-not-found', 'quota', 'few']);
    onTestFinished(lift);
    const writer = await database.startWriter(1);
    await database.removePod({ ...database.ref, name: (await rolesOf(database)).followers[0] });
    await database.until('to name the quota', ({ status }) => status.message?.includes('exceeded quota: few'));
    await writer.untilWriting();
    await lift();
    await database.untilConverged();
    await expectNothingLost(database);
  });

  test('outside its window a rollout waits and a failover does not, and an open window begins it', async () => {
    const at = (hours) => ({
      start: new Date(Date.now() + hours * 3_600_000).toISOString().slice(11, 16),
      durationMinutes: 120,
    });
    const [before, leader] = [await podUids(database), await database.leader()];
    await database.change({ maintenanceWindow: at(6), restartedAt: 'in the window' });
    expect(await notUpToDate(database, 'OutsideWindow')).toContain(`every day at ${at(6).start.slice(0, 2)}`);
    await database.killEngine(leader);
    await waitFor('a failover', async () => (await database.leader()).metadata.name !== leader.metadata.name);
    await database.until('to be ready', ({ status }) => status.phase === 'Running');
    expect(await podUids(database)).toEqual(before);
    await database.change({ maintenanceWindow: at(-1) });
    await database.untilConverged();
    for (const uid of Object.values(await podUids(database))) expect(Object.values(before)).not.toContain(uid);
    await database.change({ maintenanceWindow: null });
  });

  test('a keyring and a password that are deleted while no operator runs are made anew, with warnings', async () => {
    await database.startWriter(1);
    await database.stopWriters();
    await withoutOperators(() => kubectl(['delete', 'secret', ...ofCluster(database)]));
    for (const reason of ['KeyringReplaced', 'PasswordReplaced']) await eventWith(database, reason);
    await restart(database);
    await waitFor('the members to take the new keyring', async () => (await database.setStatus()).replacing, {
      timeoutMs: 180_000,
    });
    await database.untilConverged();
    await database.startWriter(1);
    await expectNothingLost(database);
  }, 360_000);
});

describe.each(['postgres', 'etcd'])('objects of %s that are restored without their status', (engine) => {
  const database = new Database(`restored-${engine}`, engine);
  runs(database, {});
  const restore = async (items) => {
    await database.remove();
    await kubectl(['delete', 'bop', '--all']);
    await withoutOperators(async () => {
      if (items.some(({ kind }) => kind === 'PersistentVolumeClaim'))
        await kubectl(['delete', 'pvc', ...ofCluster(database)]);
      await apply(...items);
    });
  };

  test('serve their data again, and run no Operation twice', async () => {
    await database.startWriter(1);
    await perform(database, { switchover: {} });
    const ended = () => kubectl(['get', 'bop', '-o', 'jsonpath={.items[*].metadata.annotations}']);
    await waitFor('the Operation to be marked', ended);
    await restore(await backUp(database, 'bms,service,pdb'));
    await database.untilConverged();
    expect(await kubectl(['get', 'bop', '-o', 'jsonpath={.items[*].status.reason}'])).toBe('AlreadyRun');
    await expectEveryWrite(database);
  });

  test('say that the data is lost if the volumes came back empty', async () => {
    await restore(await backUp(database, 'pvc'));
    expect(await conditionWith(database, 'Available', 'DataLost')).toContain('starts no empty one');
    await sleep(5000);
    expect((await database.cluster()).status.phase).toBe('Failed');
  });
});

describe.each(['valkey', 'etcd', 'nats', 'emqx'])('%s', (engine) => {
  const isTiered = ['nats', 'emqx'].includes(engine);
  const database = new Database(`orphan-${engine}`, engine, { component: isTiered ? 'core' : engine });
  afterEach(() => database.removeWithData());

  test('keeps its pods and its writes when its MemberSets and its Secrets are deleted', async () => {
    await database.create({}, isTiered ? { [engine === 'nats' ? 'leaf' : 'replicant']: { replicas: 1 } } : {});
    await database.untilConverged();
    const uids = () => kubectl(['get', 'pods', ...ofCluster(database), '-o', 'jsonpath={.items[*].metadata.uid}']);
    const [before, writer] = [await uids(), await database.startWriter(1)];
    await kubectl(['delete', 'secret', '-l', `baton.dev/member-set=${database.setName}`]);
    await eventWith(database, 'SecretRestored');
    await kubectl(['delete', 'bms', ...ofCluster(database)]);
    await waitFor('the new set to be ready', async () => (await database.setStatus()).hasBeenReady);
    await database.untilConverged();
    await writer.untilWriting();
    expect(await uids()).toBe(before);
    await perform(database, { restart: { members: [`${database.setName}-0`] } });
    await expectEveryWrite(database);
  });
});

test('a set of one whose claim is deleted is left running, and is saved by a second member', async () => {
  const database = new Database('alone');
  onTestFinished(() => database.removeWithData());
  await database.create({ replicas: 1 });
  await database.untilConverged();
  await database.startWriter(1);
  const [before, [claim]] = [await podUids(database), await claimUids(database)];
  await kubectl(['delete', 'pvc', ...ofCluster(database), '--wait=false']);
  expect(await conditionWith(database, 'DataAtRisk', 'ClaimDeleted')).toContain('add one');
  await restart(database);
  expect(await notUpToDate(database, 'RolloutBlocked')).toContain('its claim would go with its pod');
  expect(await podUids(database)).toEqual(before);
  await database.changeComponent({ replicas: 2 });
  await waitFor('the claim to go', async () => !(await claimUids(database)).includes(claim));
  await database.untilConverged();
  await expectNothingLost(database);
});

test('a namespace cannot be deleted while it holds a protected Cluster, and goes whole afterwards', async () => {
  await kubectl(['create', 'namespace', 'doomed']);
  const spec = { engine: 'postgres', deletionProtection: true, retention: { whenDeleted: 'Delete' } };
  await apply({
    apiVersion: 'baton.dev/v1alpha1',
    kind: 'Cluster',
    metadata: { name: 'db', namespace: 'doomed' },
    spec,
  });
  await kubectl(['-n', 'doomed', 'wait', 'bcl/db', '--for=condition=Ready', '--timeout=80s']);
  await expect(kubectl(['delete', 'namespace', 'doomed', '--dry-run=server'])).rejects.toThrow(
    'holds the Cluster db, which is protected',
  );
  await kubectl(['-n', 'doomed', 'patch', 'bcl/db', '--type=merge', '-p', '{"spec":{"deletionProtection":false}}']);
  await waitFor('the namespace to be deletable', () =>
    kubectl(['delete', 'namespace', 'doomed', '--wait=false']).catch(() => ''),
  );
  await kubectl(['wait', 'namespace/doomed', '--for=delete', '--timeout=85s']);
});
