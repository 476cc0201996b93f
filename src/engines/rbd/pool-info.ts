import { join } from 'node:path';
import { z } from 'zod';
import { digestOf } from '../../base/json.ts';
import type { CephAccess } from '../../protocol/mirror.ts';
import { cephAccess } from '../../protocol/mirror.ts';
import { Ceph, unlessMissing } from './ceph.ts';

const peer = z.object({
  uuid: z.string(),
  direction: z.string(),
  site_name: z.string(),
  client_name: z.string().optional(),
  mon_host: z.string().optional(),
  key: z.string().optional(),
});
export type PoolPeer = z.infer<typeof peer>;

const poolInfo = z.object({ mode: z.string(), site_name: z.string().default(''), peers: z.array(peer).default([]) });
export type PoolInfo = z.infer<typeof poolInfo>;

/** Undefined if there is no such pool. Only an admin may ask `withKeys`. */
export function readPoolInfo(
  ceph: Ceph,
  pool: string,
  { signal, withKeys }: { signal: AbortSignal; withKeys?: true },
): Promise<PoolInfo | undefined> {
  const command = ['rbd', 'mirror', 'pool', 'info', `--pool=${pool}`, ...(withKeys ? ['--all'] : [])];
  return unlessMissing(ceph.json(poolInfo, command, { signal }));
}

/** The one that this site copies from. Ceph allows a pool no more. */
export const sourceIn = ({ peers }: PoolInfo): PoolPeer | undefined =>
  peers.find(({ direction }) => direction !== 'tx-only');

export const accessIn = ({ mon_host, client_name, key }: PoolPeer): Omit<CephAccess, 'fsid'> | undefined =>
  cephAccess.omit({ fsid: true }).safeParse({ monHost: mon_host, username: client_name, key }).data;

export function otherSite(directory: string, { monHost, username, key }: Omit<CephAccess, 'fsid'>): Ceph {
  const access = { monHost, username, key };
  return new Ceph('the other site', join(directory, `peer-${digestOf(access)}.conf`), access);
}
