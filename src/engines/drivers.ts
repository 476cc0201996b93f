import type { Driver, DriverContext } from '../agent/driver.ts';
import type { PeerDriver } from '../agent/peer/driver.ts';
import type { DriverName } from '../api/drivers.ts';

/** A pod loads its own driver and no other. */
const DRIVERS: Record<DriverName, () => Promise<new (context: DriverContext) => Driver | PeerDriver>> = {
  postgres: async () => (await import('./postgres/driver.ts')).PostgresDriver,
  valkey: async () => (await import('./valkey/driver.ts')).ValkeyDriver,
  etcd: async () => (await import('./etcd/driver.ts')).EtcdDriver,
  emqx: async () => (await import('./emqx/core-driver.ts')).EmqxCoreDriver,
  'emqx-replicant': async () => (await import('./emqx/replicant-driver.ts')).EmqxReplicantDriver,
  nats: async () => (await import('./nats/core-driver.ts')).NatsCoreDriver,
  'nats-leaf': async () => (await import('./nats/leaf-driver.ts')).NatsLeafDriver,
  'rbd-mirror': async () => (await import('./rbd/daemon-driver.ts')).RbdMirrorDriver,
  'rbd-admin': async () => (await import('./rbd/admin-driver.ts')).RbdAdminDriver,
  command: async () => (await import('./command/driver.ts')).CommandDriver,
};

export async function createDriver(name: string, context: DriverContext): Promise<Driver | PeerDriver> {
  if (!Object.hasOwn(DRIVERS, name)) throw new Error(`this agent has no driver named ${name}`);
  return new (await DRIVERS[name as DriverName]())(context);
}
