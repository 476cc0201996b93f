import { expect, onTestFinished, test } from 'vitest';
import { longestGapMs } from '../../../src/check/ledger.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { baton, kubectl } from '../../../tools/testbed/api.ts';
import { expectEveryWrite } from '../expectations.ts';
import { apply, get, PASSWORD, runOld, Successor } from './old-sets.ts';

function runOldValkey(name, persistence) {
  const follow = `[ "$POD" = ${name}-0 ] || set -- --replicaof ${name}-0.${name}-pods 6379`;
  const start = `exec valkey-server --dir /data ${persistence} --repl-diskless-sync-delay 0 --requirepass "$PASSWORD" --primaryauth "$PASSWORD" "$@"`;
  const container = { image: 'docker.io/valkey/valkey:9.0.3', command: ['sh', '-c', `${follow}; ${start}`] };
  return runOld(name, { replicas: 3, port: 6379, user: 1001, mountPath: '/data', container });
}

function runOldEtcd(name) {
  const peer = (pod) => `http://${pod}.${name}-pods:2380`;
  const command = [
    '/usr/local/bin/etcd',
    '--name=$(POD)',
    '--data-dir=/var/lib/old/default.etcd',
    '--listen-client-urls=http://0.0.0.0:2379',
    `--advertise-client-urls=http://$(POD).${name}-pods:2379`,
    '--listen-peer-urls=http://0.0.0.0:2380',
    `--initial-advertise-peer-urls=${peer('$(POD)')}`,
    `--initial-cluster=${[0, 1, 2].map((n) => `${name}-${n}=${peer(`${name}-${n}`)}`).join()}`,
  ];
  return runOld(name, {
    replicas: 3,
    port: 2379,
    user: 1001,
    policy: 'Parallel',
    container: { image: 'quay.io/coreos/etcd:v3.4.23', command },
  });
}

const oldEtcdctl = (pod, ...args) => kubectl(['exec', pod, '--', '/usr/local/bin/etcdctl', ...args]);

test('Valkey is adopted under load from the roots of its volumes, and keeps its password', async () => {
  await runOldValkey('jar', '--appendonly yes');
  const database = new Successor('jarx', 'valkey', { host: 'jar-rw.default.svc', port: '6379', password: PASSWORD });
  const writer = await database.startWriter(1);
  await database.adopt({ statefulSet: 'jar', secretName: 'jar-login' });
  expect((await database.dryRun()).obstacles).toEqual([expect.stringContaining('would get a new password')]);
  await database.change({ credentials: { secretName: 'jar-login' } });
  await database.consent();
  await database.untilAdopted();
  await writer.untilWriting();
  console.log(`The longest pause in writes was ${Math.round(longestGapMs(writer.entries))} ms.`);
  expect((await database.setStatus()).record.change.from).not.toBe('jarx-valkey-0');
  expect(await database.claims()).toEqual(['store-jar-0', 'store-jar-1', 'store-jar-2']);
  await baton(['restart', 'jarx']);
  await writer.untilWriting();
  await expectEveryWrite(database);
});

test.each([
  ['log', '--appendonly yes --save ""'],
  ['dump', '--save "1 1"'],
])("the claim of a stopped Valkey's leader is adopted from its %s", async (name, persistence) => {
  await runOldValkey(name, persistence);
  const database = new Successor(`${name}x`, 'valkey', {
    host: `${name}-rw.default.svc`,
    port: '6379',
    password: PASSWORD,
  });
  await database.startWriter(1);
  await database.stopWriters();
  await kubectl(['delete', `sts/${name}`, '--cascade=foreground']);
  await kubectl(['label', `svc/${name}-rw`, `baton.dev/adopt=${name}x`]);
  await database.adopt(
    { claimSelector: { matchLabels: { old: name } } },
    {},
    { credentials: { secretName: `${name}-login` } },
  );
  expect((await database.dryRun()).obstacles).toEqual([expect.stringContaining('do not tell which of them led')]);
  await kubectl(['label', `pvc/store-${name}-0`, 'led=yes']);
  await database.change({ bootstrap: { adopt: { claimSelector: { matchLabels: { led: 'yes' } } } } });
  await database.consent();
  await database.untilAdopted();
  await database.startWriter(1);
  await expectEveryWrite(database);
});

test('etcd is adopted under load, hands over before its leader goes, and keeps its users', async () => {
  await runOldEtcd('book');
  await waitFor('a leader', () => oldEtcdctl('book-0', 'user', 'add', `root:${PASSWORD}`).catch(() => undefined));
  for (const words of [
    'role add root',
    'user grant-role root root',
    'user add clerk:pen',
    'user grant-role clerk root',
    'auth enable',
  ])
    await oldEtcdctl('book-0', ...words.split(' '));
  const database = new Successor('bookx', 'etcd', {
    host: 'book-all.default.svc',
    port: '2379',
    username: 'clerk',
    password: 'pen',
  });
  const writer = await database.startWriter(1);
  await database.adopt({ statefulSet: 'book', secretName: 'book-login' });
  const phases = new Set();
  await database.consent();
  await waitFor(
    'the leader to hand over',
    async () => phases.add((await database.setStatus()).adoption.phase).has('HandingOver'),
    { everyMs: 20, timeoutMs: 180_000 },
  );
  await database.untilAdopted();
  await writer.untilWriting();
  console.log(`The longest pause in writes was ${Math.round(longestGapMs(writer.entries))} ms.`);
  expect(await database.claims()).toEqual(['store-book-0', 'store-book-1', 'store-book-2']);
  expect(await database.exec('bookx-etcd-0', ['/usr/local/bin/etcdctl', 'member', 'list'])).not.toContain('book-pods');
  await baton(['restart', 'bookx']);
  await expectEveryWrite(database);
  database.login = undefined;
  await database.startWriter(1);
});

test("a stopped etcd is founded anew from its leader's claim, and still asks for no password", async () => {
  await runOldEtcd('note');
  const database = new Successor('notex', 'etcd', { host: 'note-all.default.svc', port: '2379' });
  await database.startWriter(1);
  await database.stopWriters();
  await kubectl(['delete', 'sts/note', '--cascade=foreground']);
  await kubectl(['label', 'svc/note-all', 'pvc/store-note-1', 'baton.dev/adopt=notex']);
  await database.adopt(
    { claimSelector: { matchLabels: { 'baton.dev/adopt': 'notex' } } },
    {},
    { credentials: { secretName: 'note-login' } },
  );
  await database.untilAdopted();
  expect(await database.claims()).toEqual(['store-note-1', 'data-notex-etcd-1', 'data-notex-etcd-2']);
  await database.startWriter(1);
  await expectEveryWrite(database);
});

test('a MemberSet that is written directly takes the claims of a StatefulSet, the labelled leader last', async () => {
  const image = 'docker.io/valkey/valkey:9.0.3';
  const serve = 'exec valkey-server --dir /tmp';
  await runOld('box', {
    replicas: 3,
    port: 6379,
    user: 1001,
    container: { image, command: ['sh', '-c', `echo $POD > /var/lib/old/mark; ${serve}`] },
  });
  await kubectl(['label', 'pod/box-1', 'example.com/role=head']);
  onTestFinished(() => kubectl(['delete', 'bms/box', 'secret/box-keyring']));
  await apply({
    apiVersion: 'baton.dev/v1alpha1',
    kind: 'MemberSet',
    metadata: { name: 'box' },
    spec: {
      bootstrap: { adopt: { statefulSet: 'box' } },
      port: 6379,
      roles: [{ name: 'head', leader: true }, { name: 'tail' }],
      actions: { roleProbe: { exec: { command: ['sh', '-c', 'grep -q box-1 /data/mark && echo head || echo tail'] } } },
      template: { spec: { containers: [{ name: 'engine', image, command: ['sh', '-c', serve] }] } },
      volumeClaimTemplates: [{ metadata: { name: 'files' }, spec: { resources: { requests: { storage: '1Gi' } } } }],
    },
  });
  await baton(['adopt', 'bms/box', '--yes', '--no-wait']);
  await kubectl(['wait', 'bms/box', '--for=condition=Ready', '--timeout=150s'], '', 160_000);
  const pods = await Promise.all([0, 1, 2].map((n) => get(`pod/box-${n}`)));
  expect(
    pods
      .toSorted((a, b) => a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp))
      .map(({ metadata }) => metadata.name),
  ).toEqual(['box-2', 'box-0', 'box-1']);
  expect(await kubectl(['exec', 'box-2', '--', 'sh', '-c', 'cat /data/mark; id -u'])).toBe('box-2\n1001');
});
