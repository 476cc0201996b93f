import { backups } from '../../api/backup.ts';
import { clusters } from '../../api/cluster.ts';
import type { S3 } from '../../api/repository.ts';
import { urlOf } from '../../api/repository.ts';
import { nextRunAfter, scheduleFault } from '../../api/schedule.ts';
import { BACKUPS_AT_RISK, remarksIn } from '../../control/conditions.ts';
import { openApi } from '../api.ts';
import type { BucketFlags } from '../backups/sources.ts';
import { s3Of } from '../backups/sources.ts';
import { describeBackups } from '../backups/summary.ts';
import { CliError } from '../errors.ts';
import type { OutputFlags } from '../flags.ts';
import { printDocument } from '../output/document.ts';
import { print, warn } from '../output/streams.ts';
import { table } from '../output/table.ts';
import { printable } from '../output/text.ts';
import { sizeOf } from '../output/units.ts';
import { parseTarget } from '../target.ts';
import { list } from './list.ts';

async function showBucket(s3: S3, { output }: OutputFlags): Promise<void> {
  const listed = await (await import('../backups/bucket-listing.ts')).listBucket(s3);
  if (output === 'json' || output === 'yaml') return printDocument(listed, output);
  if (output === 'name') return print(...listed.map(({ id }) => printable(id)));
  if (listed.length === 0) return warn(`No backups found in ${urlOf(s3)}.`);
  const rows = listed.map(({ dataset, owner, engine, version, id, state, completedAt, storedBytes }) =>
    [dataset, owner, engine, version, id, state, completedAt, sizeOf(storedBytes)].map((cell) =>
      printable(cell ?? '<none>'),
    ),
  );
  print(...table([['DATASET', 'OF', 'ENGINE', 'VERSION', 'BACKUP', 'STATE', 'COMPLETED', 'SIZE'], ...rows]));
  for (const { damage } of listed) if (damage !== undefined) warn(damage);
}

export async function listBackups(text: string | undefined, flags: OutputFlags & BucketFlags): Promise<void> {
  const s3 = s3Of(flags);
  if (s3 && text !== undefined) throw new CliError('name a Cluster or give --repository, and not both');
  if (s3) return showBucket(s3, flags);
  await list(backups.plural, text, { ...flags, headers: true });
  const target = text === undefined ? undefined : parseTarget(text);
  if (target?.kind !== 'Cluster' || (flags.output ?? 'wide') !== 'wide') return;
  const api = await openApi(flags);
  const cluster = await api.client.get(clusters, { namespace: api.namespace, name: target.name });
  if (!cluster) return warn(`There is no Cluster ${text}. For what one has left in a bucket, give --repository.`);
  if (!cluster.spec.backup) return warn(`${text} has no repository: set its spec.backup.`);
  const { status } = cluster;
  const next = scheduleFault(cluster.spec.backup) ? undefined : nextRunAfter(cluster.spec.backup, new Date());
  const risks = remarksIn(status).filter(({ type }) => type === BACKUPS_AT_RISK);
  for (const line of [
    ...(status?.backup ? describeBackups(status.backup) : []),
    ...(next ? [`Next by the schedule: ${next.toISOString()}`] : []),
    ...risks.map(({ message }) => message),
  ])
    warn(line);
}
