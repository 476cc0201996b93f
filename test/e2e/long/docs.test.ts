import { afterAll, beforeAll, test } from 'vitest';
import { s3Up } from '../../../tools/lab/lab.ts';
import { kubectl } from '../../../tools/testbed/api.ts';
import { expectCommandsToWork } from '../pages.ts';

beforeAll(() => s3Up());
afterAll(async () => {
  const names = ['sessions', 'config', 'events', 'broker', 'orders', 'shop', 'ledger', 'ledger-again'];
  await kubectl([
    'delete',
    ...names.map((name) => `bcl/${name}`),
    'secret/broker-config',
    'secret/orders-password',
    '--ignore-not-found',
  ]);
  await kubectl(['delete', 'pvc,secret,bbk', '-l', `baton.dev/cluster in (${names.join()})`]);
});

test.each([
  'docs/clusters.md',
  'docs/member-sets.md',
  'docs/tiers.md',
  'docs/operations.md',
  'docs/cli.md',
  'docs/security.md',
  'docs/backups.md',
  ...['postgres', 'valkey', 'etcd', 'nats', 'emqx'].map((engine) => `docs/engines/${engine}.md`),
])('the commands in %s work, in order', (page) => expectCommandsToWork(page, 200_000));
