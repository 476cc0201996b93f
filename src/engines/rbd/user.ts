/** The daemons' cephx user. The operator makes its key, so the key never has to leave this pod in a report. */
import { z } from 'zod';
import { isSameJson } from '../../base/json.ts';
import type { MirrorOrders, UserReport } from '../../protocol/mirror.ts';
import type { Ceph } from './ceph.ts';
import { unlessMissing } from './ceph.ts';

const CAPS = { mon: 'profile rbd-mirror', osd: 'profile rbd' };

const entries = z.array(z.object({ key: z.string(), caps: z.record(z.string(), z.string()) }));

export async function tendUser(
  ceph: Ceph,
  { name, key, wasInForce }: MirrorOrders['user'],
  mayChange: boolean,
  signal: AbortSignal,
): Promise<UserReport['state']> {
  if (wasInForce) {
    const [stored] = (await unlessMissing(ceph.ask(entries, { prefix: 'auth get', entity: name }, { signal }))) ?? [];
    // Whoever took the key away may have had a reason, so it is never put back.
    if (stored?.key !== key) return 'Revoked';
    if (isSameJson(stored.caps, CAPS)) return 'InForce';
  }
  if (!mayChange) return 'Pending';
  const caps = Object.entries(CAPS).map(([service, cap]) => `caps ${service} = "${cap}"`);
  const input = [`[${name}]`, `key = ${key}`, ...caps, ''].join('\n');
  await ceph.tell({ prefix: 'auth import' }, { signal, input });
  return 'InForce';
}

export async function removeUser(ceph: Ceph, name: string, signal: AbortSignal): Promise<void> {
  await unlessMissing(ceph.tell({ prefix: 'auth rm', entity: name }, { signal }));
}
