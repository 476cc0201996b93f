import type { Driver, DriverContext } from '../agent/driver.ts';
import type { PeerDriver } from '../agent/peer/driver.ts';
import { CommandDriver } from './command/driver.ts';
import { EmqxCoreDriver } from './emqx/core-driver.ts';
import { EmqxReplicantDriver } from './emqx/replicant-driver.ts';
import { EtcdDriver } from './etcd/driver.ts';
import { NatsCoreDriver } from './nats/core-driver.ts';
import { NatsLeafDriver } from './nats/leaf-driver.ts';
import { PostgresDriver } from './postgres/driver.ts';
import { RbdAdminDriver } from './rbd/admin-driver.ts';
import { RbdMirrorDriver } from './rbd/daemon-driver.ts';
import { ValkeyDriver } from './valkey/driver.ts';

export function createDriver(name: string, context: DriverContext): Driver | PeerDriver {
  if (name === 'postgres') return new PostgresDriver(context);
  if (name === 'valkey') return new ValkeyDriver(context);
  if (name === 'etcd') return new EtcdDriver(context);
  if (name === 'emqx') return new EmqxCoreDriver(context);
  if (name === 'emqx-replicant') return new EmqxReplicantDriver(context);
  if (name === 'nats') return new NatsCoreDriver(context);
  if (name === 'nats-leaf') return new NatsLeafDriver(context);
  if (name === 'rbd-mirror') return new RbdMirrorDriver(context);
  if (name === 'rbd-admin') return new RbdAdminDriver(context);
  if (name === 'command') return new CommandDriver(context);
  throw new Error(`this agent has no driver named ${name}`);
}
