// Edits of the spec that restart nothing, and those that have to.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { remarksIn } from '../../../src/control/conditions.ts';
import { services } from '../../../src/kube/kinds.ts';
import { api, kubectl } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { operatorWritesFromNow, podsCreated } from '../audit-log.ts';
import { eventWith, expectNothingLost, notUpToDate, podUids } from '../expectations.ts';
import { rolesOf, runs } from '../operating.ts';

const MIB = 2 ** 20;

const thrice = (value) => [value, value, value];
const exec = (member, ...command) => kubectl(['exec', member, '--', ...command]);

const onEveryMember = async (database, read) =>
  Promise.all((await database.pods()).map((pod) => read(pod.metadata.name, pod)));

/** What a restart of the pod, of its container or of the engine alone would change. */
const lives = (database, engineRun) =>
  onEveryMember(database, async (name, { metadata, status }) => ({
    uid: metadata.uid,
    restarts: status.containerStatuses[0].restartCount,
    engine: await engineRun(name),
  }));

async function edit(database, component) {
  await database.changeComponent(component);
  return database.untilConverged();
}

/** The limits that the kernel enforces on the container, under cgroup v2 or v1. */
async function enforced(member) {
  const script = `cd /sys/fs/cgroup
    cat memory.max cpu.max || cat memory/memory.limit_in_bytes cpu/cpu.cfs_quota_us cpu/cpu.cfs_period_us`;
  const [memory, quota, period] = (await exec(member, 'sh', '-c', script)).split(/\s+/).map(Number);
  return { mib: memory / MIB, cpus: quota / period };
}

describe('PostgreSQL', () => {
  const database = new Database('edited');
  const postmasters = () => lives(database, (name) => database.sql(name, 'select pg_postmaster_start_time()'));
  const shown = (parameter) => onEveryMember(database, (name) => database.sql(name, `show ${parameter}`));
  const reported = () => onEveryMember(database, (_, { status }) => status.containerStatuses[0].resources);
  const service = () => api().get(services, { namespace: 'default', name: database.setName });
  runs(database, {
    storage: { size: '512Mi', storageClassName: 'sized' },
    resources: { requests: { cpu: '50m', memory: '128Mi' }, limits: { cpu: 1, memory: '512Mi' } },
  });

  /** Under a write load, with no restart and no change of leader. */
  async function undisturbed(work) {
    const state = async () => [await postmasters(), (await database.setStatus()).record.epoch];
    const before = await state();
    const writer = await database.startWriter(1);
    await work();
    await writer.untilWriting();
    expect(await state()).toEqual(before);
    await expectNothingLost(database);
  }

  test("metadata comes and goes, and another's stays", () =>
    undisturbed(async () => {
      const [{ metadata: first }] = await database.pods();
      await kubectl(['annotate', `pod/${first.name}`, `service/${database.setName}`, 'example.com/other=kept']);
      const { annotations } = (await service()).metadata;
      const marks = () =>
        onEveryMember(database, (_, { metadata }) => [metadata.labels.team, metadata.annotations['example.com/note']]);

      await edit(database, {
        podMetadata: { labels: { team: 'shop' }, annotations: { 'example.com/note': 'a b' } },
        service: { type: 'NodePort', annotations: { 'example.com/pool': 'inner' } },
      });
      expect(await marks()).toEqual(thrice(['shop', 'a b']));
      expect(await service()).toMatchObject({
        metadata: { annotations: { 'example.com/pool': 'inner' } },
        spec: { type: 'NodePort' },
      });

      await edit(database, { podMetadata: null, service: null });
      expect(await marks()).toEqual(thrice([undefined, undefined]));
      const { metadata, spec } = await service();
      expect([metadata.annotations, spec.type]).toEqual([annotations, 'ClusterIP']);
      expect((await database.pods())[0].metadata.annotations['example.com/other']).toBe('kept');
    }));

  test('a reloadable parameter is set, and goes back to its default', () =>
    undisturbed(async () => {
      await edit(database, { parameters: { work_mem: '9MB', maintenance_work_mem: '70MB' } });
      expect(await shown('work_mem')).toEqual(thrice('9MB'));
      await edit(database, { parameters: { work_mem: null } });
      expect([await shown('work_mem'), await shown('maintenance_work_mem')]).toEqual([thrice('4MB'), thrice('70MB')]);
      await edit(database, { parameters: null });
      expect(await shown('maintenance_work_mem')).toEqual(thrice('64MB'));
    }));

  test('volumes grow through a pause, and a smaller size only draws a remark', () =>
    undisturbed(async () => {
      const sizeOf = async (name) =>
        Number.parseInt((await exec(name, 'df', '-BM', '--output=size', '/data')).split('\n')[1]);
      const before = await onEveryMember(database, sizeOf);
      await database.change({ paused: true });
      await edit(database, { storage: { size: '768Mi' } });
      expect(await onEveryMember(database, sizeOf)).toEqual(before.map((mib) => mib + 256));
      await database.change({ paused: null });

      const { status } = await edit(database, { storage: { size: '512Mi' } });
      expect(remarksIn(status)[0].message).toContain('data-edited-postgres-0 keeps 768Mi rather than 512Mi');
      expect(remarksIn((await edit(database, { storage: { size: '768Mi' } })).status)).toEqual([]);
    }));

  test('resources wait out a pause, and then change in place, the leader last', () =>
    undisturbed(async () => {
      const { leader } = await rolesOf(database);
      const resources = { requests: { cpu: '60m', memory: '160Mi' }, limits: { cpu: '1500m', memory: '640Mi' } };
      await database.change({ paused: true, components: { postgres: { resources } } });
      await notUpToDate(database, 'Paused');
      expect(await onEveryMember(database, enforced)).toEqual(thrice({ mib: 512, cpus: 1 }));

      const writes = operatorWritesFromNow();
      await database.change({ paused: null });
      await database.untilConverged();
      expect(await reported()).toEqual(thrice(resources));
      expect(await onEveryMember(database, enforced)).toEqual(thrice({ mib: 640, cpus: 1.5 }));
      const resized = writes().filter(({ resource, succeeded }) => resource === 'pods/resize' && succeeded);
      expect(resized.map(({ name }) => name === leader)).toEqual([false, false, true]);
    }));

  test('a lower CPU limit that is taken back halfway leaves every member as it was', () =>
    undisturbed(async () => {
      await database.changeComponent({ resources: { limits: { cpu: 1 } } });
      await database.until('to try the limit', ({ status }) => status.message?.includes('under its lower CPU limit'));
      const limits = await onEveryMember(database, enforced);
      expect(limits.map(({ cpus }) => cpus).toSorted((a, b) => a - b)).toEqual([1, 1.5, 1.5]);
      await edit(database, { resources: { limits: { cpu: '1500m' } } });
      expect(await onEveryMember(database, enforced)).toEqual(thrice({ mib: 640, cpus: 1.5 }));
    }));

  test('a request that no node can meet costs one follower, until it is taken back', async () => {
    const [before, { leader }] = [await podUids(database), await rolesOf(database)];
    await database.startWriter(1);
    await database.changeComponent({ resources: { requests: { memory: '9Ti' }, limits: { memory: '9Ti' } } });
    expect((await eventWith(database, 'ResizeFailed')).message).toContain('Infeasible');
    expect(await notUpToDate(database, 'RolloutBlocked')).toContain('Insufficient memory');

    await edit(database, { resources: { requests: { memory: '160Mi' }, limits: { memory: '640Mi' } } });
    const after = await podUids(database);
    expect(Object.keys(after).filter((name) => after[name] !== before[name])).toHaveLength(1);
    expect(after[leader]).toBe(before[leader]);
    await expectNothingLost(database);
  });

  test('a lower memory limit restarts each member once, the leader last', async () => {
    const { leader, followers } = await rolesOf(database);
    await database.startWriter(1);
    const writes = operatorWritesFromNow();
    await edit(database, { resources: { limits: { memory: '448Mi' } } });
    const created = podsCreated(writes()).filter((name) => name.startsWith(database.setName));
    expect(created).toEqual([...followers.toReversed(), leader]);
    expect(await onEveryMember(database, enforced)).toEqual(thrice({ mib: 448, cpus: 1.5 }));
    await expectNothingLost(database);
  });

  test('with every such field set, it comes to rest and causes no API write', async () => {
    await edit(database, {
      podMetadata: { labels: { team: 'shop' }, annotations: { 'example.com/note': '' } },
      service: { type: 'NodePort', annotations: { 'example.com/pool': 'inner' } },
      parameters: { work_mem: '9MB' },
      storage: { size: '0.5Gi' },
      // Kubernetes rewrites these in other units.
      resources: { requests: { cpu: '0.07' }, limits: { memory: '0.5Gi' } },
    });
    await eventWith(database, 'RolloutFinished');
    await database.startWriter(1);
    const writes = operatorWritesFromNow();
    await sleep(15_000);
    expect(writes().filter(({ name }) => name?.includes(database.ref.name))).toEqual([]);
    expect(writes().map(({ resource }) => resource)).toContain('leases');
  });

  test('a pause does not hold up deletion', async () => {
    await database.change({ paused: true, retention: { whenDeleted: 'Delete' } });
    await database.untilConverged();
    await database.remove();
    await waitFor('the Cluster to go', async () => !(await database.cluster()));
    await kubectl(['wait', '--for=delete', 'pvc', '-l', 'baton.dev/cluster=edited', '--timeout=60s']);
    expect(await kubectl(['get', 'pvc,secret,service', '-l', 'baton.dev/cluster=edited', '-o', 'name'])).toBe('');
  });
});

describe('Valkey', () => {
  const database = new Database('tuned', 'valkey');
  const runIdOf = async (name) => /run_id:(\w+)/.exec(await exec(name, 'valkey-cli', 'info', 'server'))[1];
  const shown = (parameter) =>
    onEveryMember(
      database,
      async (name) => (await exec(name, 'valkey-cli', 'config', 'get', parameter)).split('\n')[1],
    );
  runs(database, { parameters: { 'maxmemory-samples': 9 } });

  test('a parameter goes back to its default, whether it was set live or from the start', async () => {
    const before = await lives(database, runIdOf);
    await database.startWriter(1);
    await edit(database, { parameters: { maxmemory: '64mb' } });
    expect([await shown('maxmemory'), await shown('maxmemory-samples')]).toEqual([thrice(`${64 * MIB}`), thrice('9')]);
    await edit(database, { parameters: null });
    expect([await shown('maxmemory'), await shown('maxmemory-samples')]).toEqual([thrice('0'), thrice('5')]);
    expect(await lives(database, runIdOf)).toEqual(before);
    expect(await database.audit()).toMatchObject({ lost: [], phantom: [] });
  });
});

describe('etcd', () => {
  const database = new Database('flagged', 'etcd');
  runs(database, { replicas: 1, parameters: { 'max-txn-ops': 256 } });

  test('a removed parameter that needs a restart goes back to its default', async () => {
    const puts = Array.from({ length: 200 }, (_, index) => `put key-${index} value\n`).join('');
    const transact = () => kubectl(['exec', '-i', 'flagged-etcd-0', '--', 'etcdctl', 'txn'], `\n${puts}\n\n`);
    expect(await transact()).toContain('SUCCESS');
    await edit(database, { parameters: null });
    await expect(transact()).rejects.toThrow('too many operations');
  });
});
