import { expect, onTestFinished, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { baton, kubectl } from '../../../tools/testbed/api.ts';

const imported = (name) => baton(['import', '--strict', '-f', `test/imports/${name}.yaml`]);

test('the API server takes what each format becomes', async () => {
  const said = await kubectl(['create', '--dry-run=server', '--validate=strict', '-f', '-'], await imported('others'));
  expect(said.split('\n')).toHaveLength(7);
});

test('an imported ReplicatedStateMachine for etcd runs, and its imported Restart hands over by the old action', async () => {
  const [set, restart] = parseAllDocuments(await imported('machine')).map(String);
  const own = ['-l', 'baton.dev/member-set=notes-kv'];
  const uids = async () =>
    (await kubectl(['get', 'pods', ...own, '-o', 'jsonpath={.items[*].metadata.uid}'])).split(' ');
  const etcdctl = (...args) => kubectl(['exec', 'notes-kv-0', '--', '/usr/local/bin/etcdctl', ...args]);
  onTestFinished(async () => {
    await kubectl(['delete', 'bms/notes-kv', 'bop/notes-restart', '--ignore-not-found']);
    await kubectl(['delete', 'pvc,secret', ...own]);
  });
  await kubectl(['create', '-f', '-'], set);
  await kubectl(['wait', 'bms/notes-kv', '--for=condition=Ready', '--timeout=60s'], '', 70_000);
  await etcdctl('put', 'word', 'kept');
  const before = await uids();
  await kubectl(['create', '-f', '-'], restart);
  await kubectl(['wait', 'bop/notes-restart', '--for=condition=Complete', '--timeout=120s'], '', 130_000);
  expect((await uids()).filter((uid) => before.includes(uid))).toEqual([]);
  expect(await etcdctl('get', 'word', '--print-value-only')).toBe('kept');
});
