// One Cluster, in the state that the test before left it in. Unless BATON_LAB_EMQX is set, the broker is a stand-in.
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { LABEL } from '../../../src/api/names.ts';
import { pods, services } from '../../../src/kube/kinds.ts';
import { isPodReady } from '../../../src/members/facts.ts';
import { realEmqx } from '../../../tools/lab/images/emqx.ts';
import { documents } from '../../../tools/ledger/clients/emqx.ts';
import { agentPage, api, enginePids, kubectl } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { administer, startFleet } from '../../emqx/lab.ts';
import { perform } from '../operating.ts';

const cores = new Database('broker', 'emqx', { version: '6.2.1', component: 'core' });
const replicants = cores.tier('replicant');
const PACE = { 'evacuation.wait_takeover': 1, 'evacuation.wait_health_check': 0 };
const STALLED = { 'evacuation.wait_health_check': 3600 };
let get;

const allPods = () => api().list(pods, { namespace: 'default', labelSelector: `${LABEL.cluster}=broker` });
const uidsOf = (some) => some.map(({ metadata }) => metadata.uid).toSorted((a, b) => a.localeCompare(b));
const versionOf = (pod) => pod.spec.containers[0].image.split(':').at(-1);
const give = (text) => cores.putDocuments('config', { 'license.key': documents['license.key'], 'broker.conf': text });
const loadOf = async (pod) => (await agentPage(pod.metadata.name, 'replication')).load;
const inForce = async (root) => get((await cores.pods())[0], `/configs?key=${root}`);
const untilStatusSays = (words) =>
  cores.until(`to say "${words}"`, ({ status }) => JSON.stringify(status.conditions).includes(words));

/** `look` sees every state of the pods on the way. */
async function untilReplaced(old, look = () => {}) {
  const check = async () => {
    const now = await allPods();
    look(now);
    return !uidsOf(now).some((uid) => uidsOf(old).includes(uid));
  };
  const explain = async () => (await cores.cluster()).status.message;
  await waitFor(`${old.length} pods to be replaced`, check, { timeoutMs: 220_000, explain });
  await cores.untilConverged();
}

async function untilDraining() {
  const { member } = await waitFor('a departure', async () => (await replicants.setStatus()).departures?.[0]);
  const pod = (await replicants.pods()).find(({ metadata }) => metadata.name === member);
  await waitFor('its evacuation', async () => (await get(pod, '/load_rebalance/status')).status === 'enabled');
  return pod;
}

const siteOf = async (id) => ({ id, ...(await get((await cores.pods())[0], `/ds/sites/${id}`)) });
const sites = async () => Promise.all((await get((await cores.pods())[0], '/ds/sites')).map(siteOf));

/** Gives every site that there is. */
function untilReplicasOn(count) {
  const isSettled = ({ shards = [] }) => shards.length > 0 && shards.every(({ transition }) => !transition);
  return waitFor(`replicas on ${count} cores`, async () => {
    const all = await sites();
    return all.filter(isSettled).length === count && all;
  });
}

describe(realEmqx() ? 'EMQX' : 'the stand-in for EMQX', () => {
  beforeAll(async () => {
    const configFrom = [await cores.putDocuments('config', { 'broker.conf': '' })];
    const replicant = { replicas: 3, parameters: PACE, update: { maxSurge: '100%' } };
    await cores.create({ replicas: 3, parameters: PACE, configFrom }, { replicant });
  });
  afterAll(() => cores.removeWithData());

  test('a missing licence is named as the cause, and adding one is the fix', async () => {
    await untilStatusSays('EMQX needs a licence for more than one node: put one under the key license.key');
    await give('');
    await cores.untilConverged();
    get = await administer(cores);
    const nodes = await get((await cores.pods())[0], '/nodes');
    expect(nodes.map(({ role }) => role).filter((role) => role === 'core')).toHaveLength(3);
    expect(nodes).toHaveLength(6);
  });

  test('200 sessions survive a change of version, and no replicant lacks a core of its own', async () => {
    const census = await startFleet(cores, { online: 150, offline: 50 });
    const old = await allPods();
    const orphans = new Set();
    await cores.change({ version: '6.2.2' });
    await untilReplaced(old, (now) => {
      const isCore = ({ metadata }) => metadata.labels[LABEL.component] === 'core';
      const serving = now.filter((pod) => isCore(pod) && isPodReady(pod) && !pod.metadata.deletionTimestamp);
      for (const pod of now.filter((one) => !isCore(one)))
        if (!serving.map(versionOf).includes(versionOf(pod))) orphans.add(pod.metadata.name);
    });
    expect([...orphans]).toEqual([]);
    expect((await allPods()).map(versionOf)).toEqual(Array(6).fill('6.2.2'));
    expect(await census()).toEqual({ survived: 200, lost: 0, moved: 150 });
  });

  test('control: replicants that go without an evacuation lose their sessions', async () => {
    const census = await startFleet(cores, { online: 15, offline: 5 });
    const old = await replicants.pods();
    await replicants.changeComponent({ parameters: STALLED, update: { drainDeadlineSeconds: 1 } });
    await cores.untilConverged();
    await perform(cores, { restart: { components: ['replicant'] } });
    await untilReplaced(old);
    expect(await census()).toMatchObject({ survived: 0, lost: 20 });
    await replicants.changeComponent({ parameters: PACE, update: { drainDeadlineSeconds: null } });
    await cores.untilConverged();
  });

  test('a live change restarts nothing, and the Services follow a new listener', async () => {
    const before = uidsOf(await allPods());
    const portsOf = async (name) =>
      (await api().get(services, { namespace: 'default', name })).spec.ports.map((one) => `${one.name}:${one.port}`);
    await give('mqtt.max_inflight = 7\nlisteners.tcp.devices.bind = 1884');
    for (const name of ['broker-emqx', 'broker-core', 'broker-replicant'])
      await expect
        .poll(() => portsOf(name), { timeout: 60_000 })
        .toEqual(['tcp-default:1883', 'tcp-devices:1884', 'ssl-default:8883']);
    await cores.untilConverged();
    expect(await inForce('mqtt')).toMatch(/max_inflight\W+7\b/);
    expect(uidsOf(await allPods())).toEqual(before);
  });

  test("a rejected configuration leaves the old one in force, with the broker's words in status", async () => {
    await give('mqtt.max_inflight = 9\nlisteners.tcp.devices.bind = 18083');
    await untilStatusSays('eaddrinuse');
    const hasRejected = async ({ metadata }) => (await agentPage(metadata.name, 'observation')).rejectedParameters;
    await waitFor('every core to reject it', async () =>
      (await Promise.all((await cores.pods()).map(hasRejected))).every(Boolean),
    );
    expect(await inForce('mqtt')).toMatch(/max_inflight\W+7\b/);
    expect((await allPods()).filter(isPodReady)).toHaveLength(6);
    await give('');
    await cores.untilConverged();
    expect(await inForce('listeners')).not.toContain('devices');
  });

  test('a rebalance moves connections off the member that has them all', async () => {
    const [crowded] = await replicants.pods();
    const census = await startFleet(cores, { online: 30, offline: 0 }, crowded);
    const waits = { waitHealthCheckSeconds: 5, waitTakeoverSeconds: 1 };
    await perform(cores, { rebalance: { absoluteConnectionThreshold: 2, ...waits } });
    expect(await census()).toMatchObject({ survived: 30 });
    expect((await loadOf(crowded)).connections).toBeLessThan(20);
    await cores.untilConverged();
  });

  test('a drain is undone when the change is taken back', async () => {
    const before = uidsOf(await replicants.pods());
    await replicants.changeComponent({ replicas: 2, parameters: STALLED });
    const pod = await untilDraining();
    await replicants.changeComponent({ replicas: 3 });
    await cores.untilConverged();
    await waitFor('3 ready replicants', async () => (await replicants.pods()).filter(isPodReady).length === 3);
    expect(await get(pod, '/load_rebalance/status')).toEqual({ status: 'disabled' });
    expect(uidsOf(await replicants.pods())).toEqual(before);
  });

  test('a member whose API is silent stays until the deadline of its drain', async () => {
    await replicants.changeComponent({ replicas: 2, update: { drainDeadlineSeconds: 20 } });
    const pod = await untilDraining();
    const frozen = enginePids(pod);
    for (const pid of frozen) process.kill(pid, 'SIGSTOP');
    onTestFinished(() => replicants.changeComponent({ parameters: PACE, update: { drainDeadlineSeconds: null } }));
    await untilStatusSays("may still hold sessions, so it stays for up to 20 s: EMQX's API did not answer");
    await untilReplaced([pod]);
    const timedOut = (await cores.events()).filter(({ reason }) => reason === 'DrainTimedOut');
    expect(timedOut.map(({ message }) => message).join()).toContain(`${pod.metadata.name} was not seen to be drained`);
  });

  test('a setting that keeps a core from starting is tried on no other', async () => {
    const before = uidsOf(await cores.pods());
    await give('dashboard.listeners.https.bind = 1883');
    await untilStatusSays('at its start');
    await waitFor('3 ready cores', async () => (await cores.pods()).filter(isPodReady).length === 3);
    await give('');
    await cores.untilConverged();
    expect(uidsOf(await cores.pods()).filter((uid) => before.includes(uid))).toHaveLength(2);
  });

  test('a setting that is read only at the start rolls both tiers', async () => {
    const old = await allPods();
    await give('durable_sessions.enable = true');
    await untilReplaced(old);
    for (const pod of await allPods()) expect(await get(pod, '/ds/storages')).toContain('messages');
  });

  test('a core that lost its disk joins anew, and gets replicas of durable storage again', async () => {
    const before = await untilReplicasOn(3);
    const [, lost] = await cores.pods();
    const { claimName } = lost.spec.volumes[0].persistentVolumeClaim;
    await kubectl(['delete', `pvc/${claimName}`, `pod/${lost.metadata.name}`, '--wait=false']);
    await untilReplaced([lost]);
    await waitFor('a new site', async () => (await sites()).some(({ id }) => !before.some((old) => old.id === id)));
    expect(await untilReplicasOn(3)).toHaveLength(3);
    await cores.untilConverged();
  });

  test('a core is removed only after its replicas of durable storage have moved', async () => {
    const [survivor, , retiring] = await cores.pods();
    const { id } = (await sites()).find(({ node }) => node.startsWith(`emqx@${retiring.metadata.name}.`));

    await cores.changeComponent({ replicas: 2 });
    const seen = [];
    await waitFor('its site to be forgotten', async () => {
      seen.push(await siteOf(id));
      return seen.at(-1).code === 'NOT_FOUND';
    });
    expect(seen.some(({ up, shards }) => up && shards.length === 0)).toBe(true);
    expect(seen.filter(({ up, shards = [] }) => !up && shards.length > 0)).toEqual([]);
    await untilReplaced([retiring]);
    expect(await untilReplicasOn(2)).toHaveLength(2);
    expect((await get(survivor, '/nodes')).filter(({ role }) => role === 'core')).toHaveLength(2);
  });
});
