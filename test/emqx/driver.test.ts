// The drivers against the stand-in, which is not EMQX.
import { cpSync, existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LICENCE, LoopbackCluster, PASSWORD, preparesStandIn, signal, until } from './loopback.ts';

preparesStandIn();

const pidOf = (node) => Number(readFileSync(join(node.context.runDirectory, 'pid'), 'utf8'));
const statusOf = (node) => node.api('GET', '/load_rebalance/status');
const rootOf = (node, root) => node.api('GET', `/configs?key=${root}`);
const peersOf = async ({ driver }) => (await driver.listPeers(signal)).map(({ name }) => name);

async function loadOf({ driver }) {
  await driver.probe(signal);
  return driver.load();
}

describe.concurrent('against the stand-in for EMQX', () => {
  test('settings are applied live, removed again, or kept for the next start', async ({ onTestFinished }) => {
    const cluster = new LoopbackCluster(onTestFinished, {
      'a.conf': 'mqtt.max_inflight = 7\nlog.console.level = info',
    });
    const [core] = await cluster.serve('b-core-0');
    expect(await rootOf(core, 'mqtt')).toContain('"max_inflight":7');

    cluster.give({
      'a.conf': 'listeners.tcp.Extra_One.bind = 1884\ngateway.coap.listeners.udp.default.bind = "0.0.0.0:5683"',
    });
    cluster.assign({ parameters: { 'mqtt.retain_available': 'off' } });
    expect(await core.driver.configure(signal)).toEqual({ needsRestart: false });
    expect(await rootOf(core, 'mqtt')).toBe('mqtt = {"retain_available":false}\n');
    expect(await rootOf(core, 'log')).toBe('log = {}\n');
    expect((await core.driver.probe(signal)).listeners).toEqual([
      { name: 'tcp-default', port: 1883, protocol: 'TCP' },
      { name: 'tcp-extra-one', port: 1884, protocol: 'TCP' },
      { name: 'coap-udp-default', port: 5683, protocol: 'UDP' },
      { name: 'ssl-default', port: 8883, protocol: 'TCP' },
    ]);

    cluster.give({ 'a.conf': 'node.max_ports = 4096' });
    expect(await core.driver.configure(signal)).toEqual({ needsRestart: true });
    expect(await core.restart({ documents: undefined, password: undefined })).toEqual({ needsRestart: false });
    expect(await rootOf(core, 'node')).toContain('"max_ports":4096');
    expect(await core.driver.asksFor(PASSWORD, signal)).toBe(true);

    cluster.assign({ password: 'n'.repeat(200) });
    await core.driver.configure(signal);
    expect(await core.driver.asksFor('n'.repeat(200), signal)).toBe(true);
    expect(await core.driver.asksFor(PASSWORD, signal)).toBe(false);
  });

  test('a core that died without a word returns at another address, and rejoins', async ({ onTestFinished }) => {
    const cluster = new LoopbackCluster(onTestFinished, LICENCE);
    const [survivor, lost] = await cluster.serve('b-core-0', 'b-core-1');
    const [pid, home] = [pidOf(lost), lost.context.runDirectory];
    process.kill(pid, 'SIGSTOP');
    onTestFinished(() => process.kill(pid, 'SIGKILL'));
    expect(await survivor.api('GET', '/nodes')).toHaveLength(1);
    renameSync(home, `${home}.lost`);
    const returned = cluster.add('b-core-1');
    cpSync(join(`${home}.lost`, 'data'), returned.context.dataDirectory, { recursive: true });
    await returned.serve();
    expect((await returned.api('GET', '/cluster')).nodes).toEqual([survivor.node, returned.node]);
  });

  test('a refused configuration leaves the old one in force, across a restart too', async ({ onTestFinished }) => {
    const good = 'mqtt.max_inflight = 7\nnode.max_ports = 4096';
    const cluster = new LoopbackCluster(onTestFinished, { 'a.conf': good });
    const [core] = await cluster.serve('b-core-0');
    const refusals = [
      ['mqtt.max_inflight = 0', 'mqtt.max_inflight'],
      ['mqt.max_inflight = 8', 'unknown_fields'],
      ['mqtt.max_inflight = 8\nnode.max_prots = 1', 'path => "node.max_prots"'],
      ['node.cookie = mine', 'node.cookie is set by Baton'],
      ['mqtt {', 'key a.conf of Secret mine, line 1: a } is missing'],
      ['license.key = "forged-key"', 'Root key: license Reason: bad_license_format'],
      ['mqtt.max_inflight = 8\nnode.max_ports = 8192\nlisteners.tcp.taken.bind = 18083', 'Reason: eaddrinuse'],
    ];
    for (const [text, words] of refusals) {
      cluster.give({ 'a.conf': text });
      const verdict = await core.driver.configure(signal);
      expect(verdict).toEqual({ rejection: expect.stringContaining(words), needsRestart: false });
      expect(verdict.rejection).not.toContain('forged-key');
      expect(await rootOf(core, 'mqtt')).toContain('"max_inflight":7');
    }
    expect((await core.restart()).rejection).toContain('eaddrinuse');
    expect(await rootOf(core, 'mqtt')).toContain('"max_inflight":7');
    expect(await rootOf(core, 'node')).toContain('"max_ports":4096');
    cluster.give({ 'a.conf': good });
    expect(await core.driver.configure(signal)).toEqual({ needsRestart: false });
  });

  test('settings that pass the check and then kill the node are repaired by good ones', async ({ onTestFinished }) => {
    const cluster = new LoopbackCluster(onTestFinished, { 'a.conf': 'dashboard.listeners.https.bind = 1883' });
    const core = cluster.add('b-core-0');
    await core.driver.start(signal, () => {});
    expect(await until('its exit', () => core.exits[0])).toMatch(/^EMQX exited with 1: .*EADDRINUSE/);
    cluster.give({});
    expect(await core.serve()).toEqual({ needsRestart: false });
  });

  test('settings that kill the node give way to the last that it booted with', async ({ onTestFinished }) => {
    const cluster = new LoopbackCluster(onTestFinished, { 'a.conf': 'node.max_ports = 4096' });
    const [core] = await cluster.serve('b-core-0');
    cluster.give({ 'a.conf': 'node.max_ports = 8192\ndashboard.listeners.https.bind = 1883' });
    expect(await core.driver.configure(signal)).toEqual({ needsRestart: true });
    await core.driver.stop();

    core.newPod({ documents: undefined });
    await core.driver.start(signal, () => {});
    await until('its exit', () => core.exits[0]);
    await core.driver.start(signal, () => {});
    await until('its answer', () => core.exits[1] ?? core.driver.probe(signal));
    expect(core.exits).toHaveLength(1);
    expect(await rootOf(core, 'node')).toContain('"max_ports":4096');
    core.driver.assign(cluster.assignment);
    const verdict = await core.driver.configure(signal);
    expect(verdict).toEqual({ rejection: expect.stringContaining('EADDRINUSE'), needsRestart: false });

    cluster.give({ 'a.conf': 'node.max_ports = 8192' });
    expect(await core.driver.configure(signal)).toEqual({ needsRestart: true });
    expect(await core.restart()).toEqual({ needsRestart: false });
    expect(await rootOf(core, 'node')).toContain('"max_ports":8192');
  });

  test('a missing licence is named, and a replicant waits for a core of its version', async ({ onTestFinished }) => {
    const cluster = new LoopbackCluster(onTestFinished, {});
    const [core] = await cluster.serve('b-core-0');
    const replicant = cluster.add('b-replicant-0');
    await replicant.driver.start(signal, () => {});
    expect(await until('its exit', () => replicant.exits[0])).toMatch(/needs a licence.*license\.key/);
    await expect(cluster.add('b-core-1').serve()).rejects.toThrow('needs a licence');

    cluster.seat('b-core-1', { isJoining: true });
    cluster.give(LICENCE);
    await core.driver.configure(signal);
    const newer = cluster.add('b-replicant-1', '6.3.0');
    await newer.driver.start(signal, () => {});
    await replicant.serve();
    await expect(newer.driver.probe(signal)).rejects.toThrow("EMQX's API did not answer (ECONNREFUSED)");
  });

  test('a drain moves every session, around recipients that are unfit or withdrawn', async ({ onTestFinished }) => {
    const cluster = new LoopbackCluster(onTestFinished, { ...LICENCE, 'a.conf': 'durable_sessions.enable = true' });
    const [core, donor, other] = await cluster.serve('b-core-0', 'b-replicant-0', 'b-replicant-1');
    const fleet = await cluster.fleet({ online: 3, offline: 3 }, donor, other);
    expect(await loadOf(donor)).toEqual({ sessions: 6, connections: 3 });
    await expect(donor.drainTo()).rejects.toThrow('no other member can take its sessions');

    cluster.assign({ parameters: { 'evacuation.wait_health_check': '600', 'evacuation.wait_takeover': '0' } });
    expect(await other.drainTo(core)).toBe(false);
    expect(await other.drainTo(core), 'empty, but not yet fenced').toBe(false);
    await expect(donor.drainTo(other)).rejects.toThrow('Nodes unavailable');
    await donor.drainTo(other, core);
    expect((await statusOf(donor)).session_recipients).toEqual([core.node]);
    expect((await donor.driver.probe(signal)).refusal).toBeUndefined();

    await other.driver.undrain(signal);
    await until('the drain to end', () => donor.drainTo(other));
    expect((await statusOf(donor)).state).not.toBe('prohibiting');
    expect(await loadOf(core)).toEqual({ sessions: 0, connections: 0 });
    await donor.driver.stop();
    expect(await fleet.census()).toEqual({ survived: 6, lost: 0, moved: 3 });
  });

  test("Baton's own evacuation is stopped, and an administrator's never", async ({ onTestFinished }) => {
    const cluster = new LoopbackCluster(onTestFinished, LICENCE);
    const [core, replicant] = await cluster.serve('b-core-0', 'b-replicant-0');
    await until('the drain to end', () => core.drainTo(replicant));
    expect(existsSync(join(core.context.dataDirectory, '.evacuation'))).toBe(true);
    await core.restart();
    expect(await statusOf(core)).toEqual({ status: 'disabled' });

    await core.api('POST', `/load_rebalance/${core.node}/evacuation/start`, { wait_health_check: 0 });
    await until('the drain to end', () => core.drainTo(replicant));
    await core.driver.undrain(signal);
    await core.restart();
    expect((await core.driver.probe(signal)).refusal).toContain('an evacuation that Baton did not start');
  });

  test('a silent node is neither empty nor out of the cluster', async ({ onTestFinished }) => {
    const cluster = new LoopbackCluster(onTestFinished, LICENCE);
    const [first, second] = await cluster.serve('b-core-1', 'b-core-10');
    process.kill(pidOf(second), 'SIGSTOP');
    onTestFinished(() => {
      if (second.exits.length === 0) process.kill(pidOf(second), 'SIGCONT');
    });
    const silence = "EMQX's API did not answer within 3 s";
    await Promise.all([
      expect(second.drainTo(first)).rejects.toThrow(silence),
      expect(second.driver.probe(signal)).rejects.toThrow(silence),
    ]);
    expect(second.driver.load()).toBeUndefined();
    expect(await first.api('GET', '/nodes')).toHaveLength(1);
    expect(await peersOf(first)).toEqual(['b-core-1', 'b-core-10']);
    process.kill(pidOf(second), 'SIGKILL');
    expect(await until('its exit', () => second.exits[0])).toContain('killed by SIGKILL');
  });

  test('durable storage spreads, leaves a retiring core, and forgets a lost one', async ({ onTestFinished }) => {
    const cluster = new LoopbackCluster(onTestFinished, { ...LICENCE, 'a.conf': 'durable_sessions.enable = true' });
    const cores = await cluster.serve('b-core-0', 'b-core-1', 'b-core-2');
    const [survivor, lost, retiring] = cores;
    const untilReplicasOn = (some) =>
      until(`replicas on ${some.length} sites`, async () => {
        await Promise.all(some.map(({ driver }) => driver.probe(signal)));
        const ids = await survivor.api('GET', '/ds/sites');
        const sites = await Promise.all(ids.map((id) => survivor.api('GET', `/ds/sites/${id}`)));
        const isSettled = ({ shards }) => shards.length > 0 && shards.every(({ transition }) => !transition);
        return sites.length === some.length && sites.every(isSettled);
      });
    await untilReplicasOn(cores);
    const restarting = (absent) => survivor.driver.objectionTo({ isForGood: false, absent }, signal);
    expect(await restarting([])).toBeUndefined();
    expect(await restarting(['b-core-1'])).toContain('would lose the quorum');

    const leave = { isForGood: true, absent: [] };
    expect(await retiring.driver.objectionTo(leave, signal)).toContain('still moving');
    await until('its replicas to move', async () => !(await retiring.driver.objectionTo(leave, signal)));
    for (const name of ['b-core-1', 'b-core-2']) cluster.seat(name, { wasAskedToLeave: true });
    await survivor.driver.perform('memberLeave', 'b-core-2', signal);
    await expect(survivor.driver.perform('memberLeave', 'b-core-2', signal), 'repeated').resolves.toBe('');
    await expect(retiring.driver.probe(signal)).rejects.toThrow('not in one cluster');

    await lost.driver.stop();
    await survivor.api('DELETE', `/cluster/${lost.node}/force_leave`);
    await untilReplicasOn([survivor]);
    expect(await peersOf(survivor)).toEqual(['b-core-0']);
  });

  test('a rebalance evens the sessions out, and stops when it is called off', async ({ onTestFinished }) => {
    const cluster = new LoopbackCluster(onTestFinished, LICENCE);
    const [core, donor] = await cluster.serve('b-core-0', 'b-replicant-0');
    const fleet = await cluster.fleet({ online: 8, offline: 0 }, donor, core);
    const rebalance = (settings, stop = signal) =>
      core.driver.rebalance({ settings, among: [core.colleague, donor.colleague] }, stop);
    expect(await rebalance({})).toContain('found the sessions even');

    const cancel = new AbortController();
    const slow = rebalance({ absoluteConnectionThreshold: 2 }, cancel.signal);
    await until('the donor to say so', async () => (await donor.driver.probe(signal)).refusal);
    await expect(donor.drainTo(core)).rejects.toThrow('it waits for a rebalance to end');
    cancel.abort();
    await expect(slow).rejects.toThrow('aborted');
    await until(
      'the job to end',
      async () => (await core.api('GET', '/load_rebalance/global_status')).rebalances.length === 0,
    );

    const waits = { waitHealthCheckSeconds: 0, waitTakeoverSeconds: 0 };
    expect(await rebalance({ absoluteConnectionThreshold: 2, ...waits })).toContain('has evened');
    expect(await fleet.census()).toEqual({ survived: 8, lost: 0, moved: 4 });
  });
});
