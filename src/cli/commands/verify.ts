import type { Cluster } from '../../api/cluster.ts';
import { clusters } from '../../api/cluster.ts';
import { waitFor } from '../../check/waiting.ts';
import { openApi } from '../api.ts';
import { checkRecovery, hasClaims, trackRecovery } from '../backups/recovering.ts';
import type { BackedUp, GoalFlags } from '../backups/sources.ts';
import { backedUpCluster, recoveryFrom } from '../backups/sources.ts';
import { CliError } from '../errors.ts';
import type { SubmitFlags } from '../flags.ts';
import { commandLine } from '../invocation.ts';
import { print, warn } from '../output/streams.ts';
import { store } from '../submit.ts';

interface VerifyFlags extends SubmitFlags, GoalFlags {
  name?: string;
  keep?: boolean;
}

/** With its suffix, a Cluster's name has at most 40 characters. */
const MAX_STEM_LENGTH = 33;

/** It has no `backup`, and so writes nothing to the bucket. Its name is always the same, for a cloud role to trust. */
function scratchOf(original: BackedUp, flags: VerifyFlags): Cluster {
  const { metadata, spec, status } = original;
  const stateful = Object.entries(status?.pinned?.components ?? {}).filter(([, { dependsOn }]) => !dependsOn);
  const components = stateful.map(([name]) => {
    const { storage, resources, parameters, configFrom, scheduling } = spec.components?.[name] ?? {};
    return [name, { replicas: 1, storage, resources, parameters, configFrom, scheduling }] as const;
  });
  return {
    apiVersion: clusters.apiVersion,
    kind: clusters.kind,
    metadata: { name: `${metadata.name.slice(0, MAX_STEM_LENGTH)}-verify` },
    spec: {
      engine: spec.engine,
      version: status?.pinned?.version,
      components: Object.fromEntries(components),
      identity: spec.identity,
      networkPolicy: spec.networkPolicy && {},
      bootstrap: { recovery: recoveryFrom(original, flags) },
      retention: { whenDeleted: 'Delete' },
    },
  };
}

export async function verify(text: string, flags: VerifyFlags): Promise<void> {
  if ((flags.dryRun ?? flags.name ?? flags.output) !== undefined || !flags.wait)
    throw new CliError('--dry-run, --name, --no-wait and -o are for taking a backup: leave them out of verify');
  const api = await openApi(flags);
  const original = await backedUpCluster(api, text);
  const manifest = scratchOf(original, flags);
  const { name } = manifest.metadata;
  await checkRecovery(api, manifest);
  const scratch = await store(api, clusters, manifest, false);
  const remove = async (): Promise<void> => {
    if (flags.keep) return warn(`${name} is kept. To open its client: ${commandLine(['connect', name], flags)}`);
    warn(`Removing ${name} and its data`);
    await api.client.remove(clusters, scratch.metadata, { uid: scratch.metadata.uid });
    await waitFor(
      `${name} to go`,
      async () => !(await api.client.get(clusters, scratch.metadata)) && !(await hasClaims(api, name)),
      { everyMs: 500 },
    );
  };
  const { object, end } = await trackRecovery(api, scratch, `verify ${original.metadata.name}`, flags).finally(remove);
  const { phase, message, recoveredFrom } = object.status ?? {};
  if (end === 'interrupted') return;
  if (phase !== 'Running' || !recoveredFrom?.backup)
    throw new CliError(`${end === 'timedOut' ? 'it was not recovered in time' : 'it cannot be recovered'}: ${message}`);
  print(`Verified: ${recoveredFrom.backup} matched its checksums, was recovered, and served.`);
}
