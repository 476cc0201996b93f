// Ceph is real here. Rook is not: these tests write the objects that it would.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import {
  accessTo,
  CEPH_IMAGE,
  cephImageClaiming,
  cephUp,
  RETAGGED_CEPH_IMAGE,
  stopSite,
} from '../../../tools/lab/lab.ts';
import { kubectl } from '../../../tools/testbed/api.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { conditionIn, peersIn, twoSites, uidsOf } from '../mirroring.ts';
import { ask } from '../operating.ts';

const { a, b } = twoSites();

const CRD = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'cephclusters.ceph.rook.io' },
  spec: {
    group: 'ceph.rook.io',
    scope: 'Namespaced',
    names: { kind: 'CephCluster', plural: 'cephclusters' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
};

const put = (apiVersion, kind, name, body) =>
  a.kubectl(['apply', '-f', '-'], JSON.stringify({ apiVersion, kind, metadata: { name }, ...body }));
const putMons = (data) => put('v1', 'ConfigMap', 'rook-ceph-mon-endpoints', { data: { data } });
const putAdmin = (username, key) =>
  put('v1', 'Secret', 'rook-ceph-mon', {
    stringData: { fsid: accessTo('a').fsid, 'ceph-username': username, 'ceph-secret': key },
  });

function putCluster({ wanted = CEPH_IMAGE, running = wanted, ...ceph }) {
  const status = { version: { image: running }, ceph: { health: 'HEALTH_OK', ...ceph } };
  return put('ceph.rook.io/v1', 'CephCluster', 'rook-ceph', { spec: { cephVersion: { image: wanted } }, status });
}

const erring = (name) => ({ health: 'HEALTH_ERR', details: { [name]: { severity: 'HEALTH_ERR' } } });
const restartsOf = async (site) =>
  (await site.daemons()).map(({ metadata, status }) => [metadata.uid, status.containerStatuses[0].restartCount]);

async function untilWaiting(site, reason, text) {
  const status = await site.until(`to wait with ${reason}: ${text}`, (seen) => {
    const condition = conditionIn(seen, 'UpToDate');
    return condition.reason === reason && condition.message.includes(text);
  });
  expect(conditionIn(status, 'Degraded').status).toBe('False');
  return status;
}

async function untilRolled(site, before) {
  await waitFor('every daemon to be new', async () => !(await uidsOf(site)).some((uid) => before.includes(uid)));
  await site.untilRunning();
}

/** An open gate replaces the first daemon within a second or two. */
async function expectLeftAlone(site, before) {
  await sleep(8000);
  expect(await restartsOf(site)).toEqual(before);
}

afterAll(() => kubectl(['delete', 'crd', CRD.metadata.name, '--ignore-not-found']));

describe('a Rook cluster', () => {
  test("is waited for, from before Rook's CRDs exist until it is healthy", async () => {
    const { metadata } = await a.create({ count: 2, ceph: { rookCluster: 'rook-ceph' }, image: undefined });
    expect(await untilWaiting(a, 'CephNotReady', 'no CephCluster rook-ceph')).toMatchObject({ phase: 'Creating' });
    await kubectl(['apply', '-f', '-'], JSON.stringify(CRD));
    await kubectl(['wait', '--for=condition=Established', `crd/${CRD.metadata.name}`]);
    await putCluster({});
    await untilWaiting(a, 'CephNotReady', 'the Secret rook-ceph-mon');
    await putCluster(erring('OSD_FULL'));
    await putAdmin('client.admin', accessTo('a').key);
    await putMons('a=10.90.0.1:3300');
    await a.until('to hear from Ceph', ({ cephVersion }) => cephVersion);
    await untilWaiting(a, 'CephNotReady', 'OSD_FULL');
    expect(await a.daemons()).toEqual([]);
    expect(await a.sh('ceph auth ls 2>/dev/null')).not.toContain('baton');

    await putCluster(erring('MDS_ALL_DOWN'));
    expect(await a.untilRunning()).toMatchObject({ cephVersion: '16.2.15', daemons: { readyReplicas: 2 } });
    expect(await a.kubectl(['get', 'events', `--field-selector=type=Warning,involvedObject.uid=${metadata.uid}`])).toBe(
      '',
    );
  });

  test('that is not ready holds an edit and a restart back until it is', async () => {
    const before = await restartsOf(a);
    await putCluster({ health: 'HEALTH_ERR', details: { error: { severity: 'Urgent' } } });
    await untilWaiting(a, 'CephNotReady', 'HEALTH_ERR: error');
    await a.change({ scheduling: { tolerations: [{ key: 'storage', operator: 'Exists' }] } });
    const restart = await ask(a, { restart: {} });
    await expectLeftAlone(a, before);
    expect((await restart.read()).status.phase).toBe('Pending');
    await putCluster({ health: 'HEALTH_WARN' });
    await restart.succeeded();
    await untilRolled(a, before.flat());
  });

  test('that is upgraded leaves the daemons alone until its last server is, and they then roll', async () => {
    const before = await restartsOf(a);
    const wanted = RETAGGED_CEPH_IMAGE;
    await putCluster({ wanted, running: CEPH_IMAGE });
    await untilWaiting(a, 'CephUpgrading', `to ${wanted}`);
    await expectLeftAlone(a, before);
    const versions = { mon: { 'ceph version 16.2.15 (a) pacific': 3 }, osd: { 'ceph version 16.2.14 (b) pacific': 1 } };
    await putCluster({ wanted, versions });
    expect(conditionIn(await untilWaiting(a, 'CephUpgrading', '16.2.14 and 16.2.15'), 'Ready').status).toBe('True');
    await expectLeftAlone(a, before);

    await putCluster({ wanted });
    await untilRolled(a, before.flat());
    expect((await a.daemons()).map(({ spec }) => spec.containers[0].image)).toEqual([wanted, wanted]);
  });

  test("whose monitors move rolls the daemons, but not onto an address that is dead, nor for the admin's key", async () => {
    const before = await restartsOf(a);
    await putMons('b=10.90.0.1:3399');
    await untilWaiting(a, 'CephNotReady', 'does not answer in time');
    expect(await restartsOf(a)).toEqual(before);
    await putMons('b=10.90.0.1:3399,a=10.90.0.1:3300');
    await untilRolled(a, before.flat());

    const rolled = await restartsOf(a);
    await putAdmin('client.second', await a.sh('ceph-authtool --gen-print-key'));
    await untilWaiting(a, 'CephNotReady', 'does not accept the key of client.second');
    await putAdmin(
      'client.second',
      await a.sh(`ceph auth get-or-create-key client.second mon 'allow *' osd 'allow *' mgr 'allow *'`),
    );
    await a.untilRunning();
    expect(await restartsOf(a)).toEqual(rolled);
  });

  test('that is deleted first does not keep the user from being removed', async () => {
    await a.kubectl(['delete', 'cephcluster/rook-ceph', 'secret/rook-ceph-mon', 'configmap/rook-ceph-mon-endpoints']);
    const { user } = await untilWaiting(a, 'CephNotReady', 'no CephCluster');
    await a.kubectl(['delete', 'brm', 'dr']);
    expect(await a.sh('ceph auth ls 2>/dev/null')).not.toContain(user);
  });
});

describe('an external cluster, with images that only claim another version', () => {
  test('refuses a newer daemon and one a major version behind, before anything is changed', async () => {
    await b.putPeer('site-a', { token: await a.token('rbd'), pool: 'rbd' });
    await b.create({ image: await cephImageClaiming('16.2.16'), peers: { secretNames: ['site-a'] } });
    expect(await untilWaiting(b, 'VersionRefused', 'may be newer')).toMatchObject({ phase: 'Failed' });
    await b.change({ image: await cephImageClaiming('15.2.17') });
    await untilWaiting(b, 'VersionRefused', 'a major version behind');
    await waitFor('the idle pods to go', async () => (await b.daemons()).length === 0);
    expect(await peersIn(b, 'rbd')).toEqual([]);
    expect(await b.sh('ceph auth ls 2>/dev/null')).not.toContain('baton');
  });

  test('warns of one that is a minor version behind, and keeps it when the next is refused', async () => {
    await b.change({ image: await cephImageClaiming('16.1.0') });
    expect(conditionIn(await b.untilRunning(), 'VersionBehind').message).toContain('has Ceph 16.1.0');
    const before = await restartsOf(b);
    await b.change({ image: await cephImageClaiming('17.2.0') });
    await untilWaiting(b, 'VersionRefused', 'may be newer');
    await expectLeftAlone(b, before);
    await b.change({ image: CEPH_IMAGE });
    await untilRolled(b, before.flat());
    expect(conditionIn(await b.status(), 'VersionBehind')).toBeUndefined();
  });

  test('is waited for while it is down, and no daemon restarts', async () => {
    const before = await restartsOf(b);
    await stopSite('b');
    expect(conditionIn(await untilWaiting(b, 'CephNotReady', 'does not answer'), 'Ready').status).toBe('False');
    await b.change({ count: 2, scheduling: { tolerations: [{ key: 'storage', operator: 'Exists' }] } });
    await expectLeftAlone(b, before);
    await cephUp();
    await untilRolled(b, before.flat());
  });
});

test("a user who may not read Ceph's key cannot write an RbdMirror", async () => {
  await b.kubectl(['create', 'role', 'editor', '--verb=get,patch', '--resource=rbdmirrors']);
  await b.kubectl(['create', 'rolebinding', 'editor', '--role=editor', '--user=editor']);
  onTestFinished(async () => {
    await b.kubectl(['delete', 'role,rolebinding', 'editor']);
  });
  const edit = ['--as=editor', 'patch', 'brm', 'dr', '--type=merge', '-p'];
  await expect(b.kubectl([...edit, '{"spec": {"image": "mine"}}'])).rejects.toThrow('you may not read the Secret ceph');
  await b.kubectl([...edit, '{"metadata": {"labels": {"team": "storage"}}}']);
});
