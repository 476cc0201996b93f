// A script stands in for Ceph's programs. What it prints is what they were seen to.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { Ceph, unlessMissing } from './ceph.ts';

const { signal } = new AbortController();
const key = `AQ${'k'.repeat(36)}==`;

function cephThat(script) {
  const folder = mkdtempSync(join(tmpdir(), 'baton-ceph-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const program = join(folder, 'rbd');
  writeFileSync(program, `#!/bin/sh\n${script}\n`, { mode: 0o700 });
  return { program, ceph: new Ceph('Ceph', join(folder, 'ceph.conf'), { monHost: 'mon', username: 'client.x', key }) };
}

test('the key is in a file, and not among the arguments or in the environment', async () => {
  const { ceph, program } = cephThat('echo "$@"; env; echo FILE; cat "${1#--conf=}.keyring"');
  const [outside, file] = (await ceph.run([program], { signal })).split('FILE\n');
  expect([outside.includes(key), file.includes(key)]).toEqual([false, true]);
});

test.each([
  [`echo "rbd: bad key ${key}"; echo "2026-01-01T00:00:00 7f0 -1 noise"; exit 22`, 'Ceph says: rbd: bad key (a key)'],
  ['echo "monclient(hunting): handle_auth_bad_method"; exit 110', 'Ceph does not accept the key of client.x'],
  ['exit 110', 'Ceph does not answer in time, at mon'],
])('a failure is told without a key, a time or a thread (%#)', async (script, message) => {
  const { ceph, program } = cephThat(`exec >&2; ${script}`);
  await expect(ceph.run([program], { signal })).rejects.toHaveProperty('message', message);
});

test('a program that hangs is killed at its deadline', async () => {
  const { ceph, program } = cephThat('exec sleep 600');
  await expect(ceph.run([program], { signal, deadlineMs: 50 })).rejects.toThrow('does not answer in time');
});

test('an answer that cannot be read is not repeated', async () => {
  const { ceph, program } = cephThat(`echo '{"key": "${key}"'`);
  await expect(ceph.json(z.object({}), [program], { signal })).rejects.toThrow(
    /^\S+ gave an answer that Baton cannot read$/,
  );
});

test('a keyring or an address that is missing does not pass for a missing pool or image', async () => {
  const missing = cephThat('echo "rbd: error opening pool" >&2; exit 2');
  expect(await unlessMissing(missing.ceph.run([missing.program], { signal }))).toBeUndefined();
  const { ceph, program } = cephThat(`echo "rbd: couldn't connect to the cluster!" >&2; exit 2`);
  await expect(unlessMissing(ceph.run([program], { signal }))).rejects.toThrow("couldn't connect");
});
