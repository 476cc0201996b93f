import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { inLab } from '../../../tools/lab/lab.ts';
import { kubectl } from '../../../tools/testbed/api.ts';

afterAll(async () => {
  const names = ['sessions', 'config', 'events', 'broker', 'orders', 'shop'];
  await kubectl(['delete', ...names.map((name) => `bcl/${name}`), 'secret/broker-config', '--ignore-not-found']);
  await kubectl(['delete', 'pvc,secret', '-l', `baton.dev/cluster in (${names.join()})`]);
});

test.each([
  'docs/clusters.md',
  'docs/member-sets.md',
  'docs/tiers.md',
  'docs/operations.md',
  'docs/cli.md',
  ...['postgres', 'valkey', 'etcd', 'nats', 'emqx'].map((engine) => `docs/engines/${engine}.md`),
])('the commands in %s work, in order', (page) => {
  const script = [...readFileSync(page, 'utf8').matchAll(/```sh\n([^]*?)```/g)]
    .map(([, commands]) => commands)
    .join('');
  const { file, args, env } = inLab(['sh', '-exc', script]);
  const { status, stderr } = spawnSync(file, args, { env, encoding: 'utf8', timeout: 200_000 });
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining('+ kubectl') });
});
