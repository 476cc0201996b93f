import type { Cluster } from '../../api/cluster.ts';
import { clusters } from '../../api/cluster.ts';
import { LABEL } from '../../api/names.ts';
import { waitFor } from '../../check/waiting.ts';
import { claims } from '../../kube/kinds.ts';
import { isAlreadyExists } from '../../kube/transport.ts';
import { openApi } from '../api.ts';
import { checkSpec, trackRecovery } from '../backups/recovering.ts';
import type { BackedUp, GoalFlags } from '../backups/sources.ts';
import { backedUpCluster, recoveryFrom } from '../backups/sources.ts';
import { CliError } from '../errors.ts';
import type { ApiFlags } from '../flags.ts';
import { commandLine } from '../invocation.ts';
import { print, warn } from '../output/streams.ts';
import { store } from '../submit.ts';

interface VerifyFlags extends ApiFlags, GoalFlags {
  timeout?: number;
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
  const api = await openApi(flags);
  const original = await backedUpCluster(api, text);
  const manifest = scratchOf(original, flags);
  const { name } = manifest.metadata;
  await checkSpec(api, manifest);
  // Claims of that name would be taken up in place of a recovery, and then deleted.
  const scope = { namespace: api.namespace, labelSelector: `${LABEL.cluster}=${name}` };
  const hasClaims = async (): Promise<boolean> => (await api.client.list(claims, scope)).length > 0;
  const inTheWay = new CliError(
    `the Cluster ${name}, or a claim of it, exists. If no verification is running, delete it`,
  );
  if (await hasClaims()) throw inTheWay;
  const scratch = await store(api, clusters, manifest, false).catch((error: unknown) =>
    Promise.reject(isAlreadyExists(error) ? inTheWay : error),
  );
  const remove = async (): Promise<void> => {
    if (flags.keep) return warn(`${name} is kept. To open its client: ${commandLine(['connect', name], flags)}`);
    warn(`Removing ${name} and its data`);
    await api.client.remove(clusters, scratch.metadata, { uid: scratch.metadata.uid });
    await waitFor(
      `${name} to go`,
      async () => !(await api.client.get(clusters, scratch.metadata)) && !(await hasClaims()),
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
