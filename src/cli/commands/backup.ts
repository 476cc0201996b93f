import { randomBytes } from 'node:crypto';
import type { Backup } from '../../api/backup.ts';
import { backups, DEFAULT_BACKUP_SECONDS, isOpen } from '../../api/backup.ts';
import { LABEL } from '../../api/names.ts';
import { openApi } from '../api.ts';
import { backedUpCluster } from '../backups/sources.ts';
import { CliError } from '../errors.ts';
import type { SubmitFlags } from '../flags.ts';
import { commandLine } from '../invocation.ts';
import { printObject } from '../output/objects.ts';
import { warn } from '../output/streams.ts';
import { progressOfBackup } from '../progress/progress.ts';
import { GRACE_SECONDS, track } from '../progress/track.ts';
import { printDryRun, store, submit } from '../submit.ts';
import { parseTarget } from '../target.ts';

export async function backup(text: string, flags: SubmitFlags & { name?: string }): Promise<void> {
  const { name: target } = parseTarget(text, 'Cluster');
  const name = flags.name ?? `${target}-${randomBytes(3).toString('hex')}`;
  const manifest: Backup = {
    apiVersion: backups.apiVersion,
    kind: backups.kind,
    metadata: { name, namespace: flags.namespace, labels: { [LABEL.cluster]: target } },
    spec: { target: { name: target }, timeoutSeconds: flags.timeout },
  };
  if (flags.dryRun === 'client') return printDryRun(manifest, flags);
  const api = await openApi(flags);
  await backedUpCluster(api, target);
  if (flags.dryRun) return store(api, backups, manifest, true).then(() => printDryRun(manifest, flags));
  const created = await submit(api, backups, manifest, flags);
  if (!flags.wait) return;
  const { object, end } = await track(api, {
    kind: backups,
    object: created,
    progressOf: progressOfBackup,
    patienceMs: ((flags.timeout ?? DEFAULT_BACKUP_SECONDS) + GRACE_SECONDS) * 1000,
    isAside: flags.output !== undefined,
  });
  if (end === 'interrupted')
    return warn(`Detached. The backup goes on. To see it: ${commandLine(['backups', target], flags)}`);
  if (flags.output) printObject(object, flags.output);
  if (isOpen(object)) throw new CliError(`${name} has not ended, after its timeout: check that Baton's operator runs`);
  if (object.status?.phase === 'Failed')
    throw new CliError(`${name} failed (${object.status.reason}): ${object.status.message}`);
}
