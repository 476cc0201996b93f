// The client that `baton check` runs in a pod. A job names a driver, or holds a module as a data URL.
import type { ClientName } from './client.ts';
import { runJob } from './job.ts';

const CLIENTS: Record<ClientName, () => Promise<unknown>> = {
  emqx: () => import('./clients/emqx.ts'),
  etcd: () => import('./clients/etcd.ts'),
  nats: () => import('./clients/nats.ts'),
  postgres: () => import('./clients/postgres.ts'),
  valkey: () => import('./clients/valkey.ts'),
};

void runJob((client) => (client.startsWith('data:') ? import(client) : CLIENTS[client as ClientName]()));
