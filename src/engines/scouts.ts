import type { Scout } from '../agent/scout.ts';

const SCOUTS = new Map<string, () => Promise<Scout>>([
  ['postgres', async () => (await import('./postgres/adoption/scout.ts')).postgresScout],
  ['valkey', async () => (await import('./valkey/scout.ts')).valkeyScout],
  ['etcd', async () => (await import('./etcd/scout.ts')).etcdScout],
]);

export async function loadScout(driver: string): Promise<Scout> {
  const load = SCOUTS.get(driver);
  if (!load) throw new Error(`this agent has no scout for ${driver}`);
  return load();
}
