import { afterAll, describe, expect, test } from 'vitest';
import { LABEL } from '../../../src/api/names.ts';
import { faultOf } from '../../../src/control/conditions.ts';
import { claims } from '../../../src/kube/kinds.ts';
import * as lab from '../../../tools/lab/lab.ts';
import { api, kubectl, nodeOf } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { placeActiveOperator, readyOperators } from '../../../tools/testbed/operators.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { expectNothingLost, podUids } from '../expectations.ts';
import { ask, expectRefused, perform, rolesOf, runs } from '../operating.ts';

const changedBetween = (before, after) => Object.keys(after).filter((name) => before[name] !== after[name]);

async function claimsOf(database) {
  const found = await api().list(claims, {
    namespace: 'default',
    labelSelector: `${LABEL.cluster}=${database.ref.name}`,
  });
  return Object.fromEntries(found.map((claim) => [claim.metadata.labels[LABEL.member], claim]));
}

const podNamed = async (database, name) => (await database.pods()).find(({ metadata }) => metadata.name === name);

afterAll(() => kubectl(['delete', 'bop', '--all']));

describe('planned work on PostgreSQL, under a write load', () => {
  const database = new Database('verbs');
  const component = async () => (await database.cluster()).spec.components.postgres;
  const onEveryMember = async (statement) =>
    Promise.all((await database.pods()).map(({ metadata }) => database.sql(metadata.name, statement)));
  runs(database, {
    storage: { size: '512Mi', storageClassName: 'sized' },
    resources: { requests: { cpu: '50m', memory: '128Mi' }, limits: { memory: '512Mi' } },
  });

  test('bad input fails at once, names the choices and changes nothing', async () => {
    const [{ metadata }, pods] = [await database.cluster(), await podUids(database)];
    const { leader, followers } = await rolesOf(database);
    await expectRefused(database, { target: { name: 'verb' }, stop: {} }, 'UnknownTarget', 'verbs');
    await expectRefused(database, { scale: { component: 'pg', replicas: 1 } }, 'UnknownComponent', 'Write postgres.');
    await expectRefused(database, { reconfigure: { parameters: { workmem: 1 } } }, 'InvalidParameter', 'work_mem?');
    await expectRefused(database, { expandVolume: { size: '256Mi' } }, 'VolumeWouldShrink', 'Write 512Mi or more');
    await expectRefused(database, { upgrade: { version: '18' } }, 'InvalidVersion', 'a later version of 15');
    await expectRefused(database, { rebuild: { member: leader } }, 'UnfitMember', followers.join(' or '));
    await expectRefused(database, { failover: { acceptDataLoss: true } }, 'Serving', 'switchover');
    const owned = { kind: 'MemberSet', name: database.setName };
    await expectRefused(database, { target: owned, scale: { replicas: 1 } }, 'Owned', 'Cluster verbs');
    expect((await database.cluster()).metadata.generation).toBe(metadata.generation);
    expect(await podUids(database)).toEqual(pods);
  });

  test('restart of one member leaves the others alone, and waits while the Cluster is paused', async () => {
    const before = await podUids(database);
    const { leader } = await rolesOf(database);
    await database.startWriter(1);
    await database.change({ paused: true });
    const restart = await ask(database, { restart: { members: [leader] } });
    expect((await restart.until('to wait', () => true)).reason).toBe('TargetPaused');
    await database.change({ paused: null });
    expect((await restart.succeeded()).progress).toBe('1/1');
    expect(changedBetween(before, await podUids(database))).toEqual([leader]);
    await expectNothingLost(database);
  });

  test('switchover moves the lead to the candidate', async () => {
    const candidate = (await rolesOf(database)).followers.at(-1);
    await database.startWriter(1);
    await perform(database, { switchover: { candidate } });
    expect(await database.sql(candidate, 'select pg_is_in_recovery()')).toBe('f');
    await expectNothingLost(database);
  });

  test('reconfigure reloads, resets, and takes back what the engine rejects', async () => {
    const before = await podUids(database);
    await database.startWriter(1);
    await perform(database, { reconfigure: { parameters: { work_mem: '9MB' } } });
    expect(await onEveryMember('show work_mem')).toEqual(['9MB', '9MB', '9MB']);

    const rejected = await (await ask(database, { reconfigure: { parameters: { timezone: 'Mars/Olympus' } } })).ended();
    expect(rejected).toMatchObject({ phase: 'Failed', reason: 'ParametersRejected' });
    expect((await component()).parameters).toEqual({ work_mem: '9MB' });

    await perform(database, { reconfigure: { reset: ['work_mem'] } });
    expect(await onEveryMember('show work_mem')).toEqual(['4MB', '4MB', '4MB']);
    expect(await podUids(database)).toEqual(before);
    await expectNothingLost(database);
  });

  test('expandVolume grows every file system, and resize every container, in place', async () => {
    const before = await podUids(database);
    await database.startWriter(1);
    await perform(database, { expandVolume: { size: '768Mi' } });
    await perform(database, { resize: { resources: { limits: { memory: '640Mi' } } } });
    for (const { metadata, status } of await database.pods()) {
      const size = await kubectl(['exec', metadata.name, '--', 'df', '-BM', '--output=size', '/data']);
      expect(Number.parseInt(size.split('\n')[1])).toBeGreaterThan(600);
      expect(status.containerStatuses[0].resources.limits.memory).toBe('640Mi');
    }
    expect(await podUids(database)).toEqual(before);
    await expectNothingLost(database);
  });

  test('scale grows, and a cancelled one puts the size back', async () => {
    await database.startWriter(1);
    expect((await perform(database, { scale: { replicas: 4 } })).members).toMatchObject([{ name: 'verbs-postgres-3' }]);
    expect((await database.setStatus()).record.members).toHaveLength(4);
    await perform(database, { scale: { replicas: 3 } });

    const scale = await ask(database, { scale: { replicas: 5 } });
    await scale.until('to create pods', ({ members }) => members?.some(({ phase }) => phase === 'Running'));
    await scale.cancel();
    expect((await scale.ended()).phase).toBe('Cancelled');
    expect((await component()).replicas).toBe(3);
    expect(await database.pods()).toHaveLength(3);
    await expectNothingLost(database);
  });

  test('a resize that cannot be scheduled is blocked, and the next one supersedes it', async () => {
    await database.startWriter(1);
    const stuck = await ask(database, { resize: { resources: { requests: { cpu: 1000 } } } });
    expect((await stuck.until('to block', ({ reason }) => reason === 'Blocked')).message).toContain('Insufficient cpu');
    await perform(database, { resize: { resources: { requests: { cpu: '50m' } } } });
    expect(await stuck.ended()).toMatchObject({ phase: 'Failed', reason: 'Superseded' });
    await expectNothingLost(database);
  });

  test('rebuild gives a follower a new claim and a fresh copy', async () => {
    const [member] = (await rolesOf(database)).followers;
    const uids = async () =>
      Object.entries(await claimsOf(database)).map(([name, claim]) => [name, claim.metadata.uid]);
    const before = Object.fromEntries(await uids());
    await database.startWriter(1);
    await perform(database, { rebuild: { member } });
    expect(changedBetween(before, Object.fromEntries(await uids()))).toEqual([member]);
    await expectNothingLost(database);
  });

  test('stop and start keep every write, and a restart between them fails', async () => {
    const writer = await database.startWriter(1);
    await perform(database, { stop: {} });
    expect(await database.pods()).toEqual([]);
    await expectRefused(database, { restart: {} }, 'TargetStopped', 'Start it first');
    await perform(database, { start: {} });
    await writer.untilWriting();
    await expectNothingLost(database);
  });

  test('rotateCredentials makes every member refuse the old password, and ends no session', async () => {
    const { password: old } = await database.credentials();
    const writer = await database.startWriter(1);
    await perform(database, { rotateCredentials: {} });
    const { password, uri } = await database.credentials();
    expect(uri).toContain(password);
    for (const { metadata, status } of await database.pods()) {
      const script = `read -r PGPASSWORD; export PGPASSWORD; psql -h ${status.podIP} -U app -XAtc 'select 1' app`;
      const logIn = (given) => kubectl(['exec', '-i', metadata.name, '--', 'sh', '-c', script], `${given}\n`);
      expect(await logIn(password)).toBe('1');
      await expect(logIn(old)).rejects.toThrow('password authentication failed');
    }
    await writer.untilWriting();
    await expectNothingLost(database);
  });
});

describe('an upgrade of Valkey, under a write load', () => {
  const database = new Database('builds', 'valkey', { version: '9.0' });
  const buildOf = async ({ metadata }) =>
    /valkey_version:(\S+)/.exec(await kubectl(['exec', metadata.name, '--', 'valkey-cli', 'info', 'server']))[1];
  const builds = async () => Promise.all((await database.pods()).map(buildOf));
  runs(database);

  test('upgrade moves every member to another build, and there is no way back', async () => {
    expect(await builds()).toEqual(['9.0.3', '9.0.3', '9.0.3']);
    await database.change({ version: null });
    await kubectl(['wait', '--for=condition=UpdateAvailable', 'bcl/builds', '--timeout=30s']);
    const writer = await database.startWriter(1);

    await perform(database, { upgrade: {} });
    expect(await builds()).toEqual(['9.1.0', '9.1.0', '9.1.0']);
    expect((await database.cluster()).spec.version).toBeUndefined();
    await writer.untilWriting();
    expect(await database.audit()).toMatchObject({ lost: [], phantom: [] });
    await expectRefused(database, { upgrade: { version: '9.0' } }, 'InvalidVersion', 'is a downgrade');
  });
});

describe('repairs of PostgreSQL, under a write load', () => {
  const database = new Database('repairs');
  const untilUnavailable = (reason) =>
    database.until(`to report ${reason}`, (cluster) => faultOf(cluster, 'Available')?.reason === reason);
  runs(database, { failover: { mode: 'Manual' } });

  async function whileOff(nodes, work) {
    try {
      for (const node of nodes) await lab.powerOff(node);
      await work();
    } finally {
      for (const node of nodes) await lab.powerOn(node);
    }
    await database.untilConverged();
    await readyOperators();
  }

  test('failover replaces a lost leader under Manual, and rebuild brings its member back on another node', async () => {
    const leader = await database.leader();
    const [deposed, node] = [leader.metadata.name, nodeOf(leader)];
    await placeActiveOperator('off', node);
    const writer = await database.startWriter((node % 3) + 1);
    await whileOff([node], async () => {
      await untilUnavailable('FailoverIsManual');
      const { epoch } = (await database.setStatus()).record;
      await expectRefused(database, { failover: { expectedEpoch: epoch - 1 } }, 'EpochChanged', `epoch ${epoch}`);
      await perform(database, { failover: { expectedEpoch: epoch } });
      await writer.untilWriting((member) => member !== deposed);
      await expectRefused(
        database,
        { switchover: { candidate: deposed } },
        'UnfitCandidate',
        'Write repairs-postgres-',
      );

      await perform(database, { rebuild: { member: deposed } });
      expect(nodeOf(await podNamed(database, deposed))).not.toBe(node);
    });
    await expectNothingLost(database);
  });
});

describe('a lost quorum of PostgreSQL, under a write load', () => {
  const database = new Database('forced');
  runs(database);

  test('failover is refused without acceptDataLoss, and with it the last member takes writes', async () => {
    const [candidate] = (await rolesOf(database)).followers;
    const node = nodeOf(await podNamed(database, candidate));
    const others = [1, 2, 3].filter((other) => other !== node);
    await placeActiveOperator('on', node);
    const writer = await database.startWriter(node);
    try {
      await Promise.all(others.map((other) => lab.powerOff(other)));
      await database.until('to be down', (cluster) => cluster.status.phase === 'Failed');
      await expectRefused(database, { failover: {} }, 'WouldRiskData', `has not reached ${candidate} is lost`);
      await perform(database, { failover: { acceptDataLoss: true } });
      await writer.untilWriting((member) => member === candidate);
    } finally {
      for (const other of others) await lab.powerOn(other);
    }
    await database.untilConverged();
    await readyOperators();
    expect((await database.setStatus()).record).toMatchObject({ leader: candidate, copies: 2 });

    const { lost } = await database.audit();
    const byNewLeader = writer.entries.filter(
      ({ member, outcome }) => member === candidate && outcome === 'acknowledged',
    );
    expect(byNewLeader.filter(({ id }) => lost.includes(id))).toEqual([]);
    const digest = ({ metadata }) =>
      database.sql(metadata.name, "select md5(string_agg(id, ',' order by id)) from ledger");
    const pods = await database.pods();
    await waitFor(
      'the members to hold equal data',
      async () => new Set(await Promise.all(pods.map(digest))).size === 1,
    );
  });
});
