import { z } from 'zod';
import { errorsIn, versionIn, versionsIn } from '../../protocol/ceph-status.ts';
import type { CephFacts } from '../../protocol/mirror.ts';
import type { Ceph } from './ceph.ts';

const status = z.object({
  fsid: z.string(),
  health: z.object({
    checks: z.record(z.string(), z.object({ severity: z.string(), muted: z.boolean().optional() })),
  }),
});

/** `daemon` is the command of the daemons, which run from the same image. */
export async function readFacts(ceph: Ceph, daemon: string[], signal: AbortSignal): Promise<CephFacts> {
  const [{ fsid, health }, versions, own] = await Promise.all([
    ceph.ask(status, { prefix: 'status' }, { signal }),
    ceph.ask(z.record(z.string(), z.record(z.string(), z.number())), { prefix: 'versions' }, { signal }),
    ceph.run([...daemon, '--version'], { signal }),
  ]);
  return { fsid, errors: errorsIn(health.checks), versions: versionsIn(versions), daemonVersion: versionIn(own) };
}
