import type { Cluster, ComponentSpec } from '../../api/cluster.ts';
import { clusters } from '../../api/cluster.ts';
import type { Api } from '../api.ts';
import { openApi } from '../api.ts';
import { checkRecovery, trackRecovery } from '../backups/recovering.ts';
import type { BackedUp, BucketFlags, GoalFlags } from '../backups/sources.ts';
import { backedUpCluster, recoveryFrom, s3Of } from '../backups/sources.ts';
import { CliError } from '../errors.ts';
import type { SubmitFlags } from '../flags.ts';
import { commandLine } from '../invocation.ts';
import { printObject } from '../output/objects.ts';
import { warn } from '../output/streams.ts';
import { printDryRun, store, submit } from '../submit.ts';

interface RestoreFlags extends SubmitFlags, BucketFlags, GoalFlags {
  from?: string;
  secret?: string;
  dataset?: string;
  engine?: string;
  version?: string;
  replicas?: number;
  storage?: string;
  storageClass?: string;
}

type Spec = Cluster['spec'];

/** Left out is what names the original: its certificate, its load balancer, its pods' labels and its retired members. */
function likeOriginal(original: BackedUp, flags: RestoreFlags): Spec {
  const { paused: _p, stopped: _s, restartedAt: _r, deletionProtection: _d, tls, components, ...spec } = original.spec;
  const own = Object.entries(components ?? {}).map(
    ([name, { service: _v, podMetadata: _m, retire: _t, ...component }]) => [name, component] as const,
  );
  return {
    ...spec,
    version: original.status?.pinned?.version ?? spec.version,
    components: components && Object.fromEntries(own),
    tls: tls && { mode: tls.mode },
    bootstrap: { recovery: recoveryFrom(original, flags) },
  };
}

function fromBucket(flags: RestoreFlags): Spec {
  const { engine, version, secret: secretName, dataset, backup, time: targetTime } = flags;
  const s3 = s3Of(flags);
  if (!s3) throw new CliError('say where the backups are: --from CLUSTER, or --repository s3://BUCKET/PREFIX');
  if (engine === undefined) throw new CliError('--repository needs --engine. `backups --repository` shows which it is');
  const recovery = { repository: { s3: { ...s3, secretName } }, dataset, backup, targetTime };
  return { engine, version, bootstrap: { recovery } };
}

function resized(
  spec: Spec,
  { replicas, storage: size, storageClass: storageClassName }: RestoreFlags,
  component: string,
): Spec {
  const given = spec.components?.[component];
  const storage = (size ?? storageClassName) && {
    ...given?.storage,
    ...(size && { size }),
    ...(storageClassName && { storageClassName }),
  };
  const changes: ComponentSpec = { ...(replicas !== undefined && { replicas }), ...(storage && { storage }) };
  if (Object.keys(changes).length === 0) return spec;
  return { ...spec, components: { ...spec.components, [component]: { ...given, ...changes } } };
}

async function manifestOf(name: string, flags: RestoreFlags, api: () => Promise<Api>): Promise<Cluster> {
  const original = flags.from === undefined ? undefined : await backedUpCluster(await api(), flags.from);
  const spec = original ? likeOriginal(original, flags) : fromBucket(flags);
  const stateful = Object.entries(original?.status?.pinned?.components ?? {}).find(([, { dependsOn }]) => !dependsOn);
  const { apiVersion, kind } = clusters;
  return {
    apiVersion,
    kind,
    metadata: { name, namespace: flags.namespace },
    spec: resized(spec, flags, stateful?.[0] ?? spec.engine),
  };
}

export async function restore(name: string, flags: RestoreFlags): Promise<void> {
  if (name === flags.from) throw new CliError(`a restore makes a new Cluster beside ${name}: give it another name`);
  let opened: Promise<Api> | undefined;
  const open = (): Promise<Api> => (opened ??= openApi(flags));
  const manifest = await manifestOf(name, flags, open);
  if (flags.dryRun === 'client') return printDryRun(manifest, flags);
  const api = await open();
  await checkRecovery(api, manifest);
  if (flags.dryRun) return store(api, clusters, manifest, true).then(() => printDryRun(manifest, flags));
  const created = await submit(api, clusters, manifest, flags);
  if (!flags.wait) return;

  const { object, end } = await trackRecovery(api, created, `restore ${name}`, flags);
  const watch = commandLine(['status', name, '--watch'], flags);
  if (end === 'interrupted') return warn(`Detached. Baton goes on recovering it. To watch: ${watch}`);
  if (flags.output) printObject(object, flags.output);
  if (end === 'timedOut') throw new CliError(`${name} is not ready yet, and Baton goes on. To watch: ${watch}`);
  const { phase, message, recoveredFrom } = object.status ?? {};
  if (phase !== 'Running')
    throw new CliError(
      `${message} Baton tries again until you correct spec.bootstrap.recovery of ${name}, or delete that Cluster`,
    );
  if (flags.from !== undefined && (flags.backup ?? flags.time) === undefined)
    warn(`It holds what ${flags.from} had stored in the bucket, and not its latest writes.`);
  if (!flags.output)
    warn(`Recovered from ${recoveredFrom?.backup}. To open its client: ${commandLine(['connect', name], flags)}`);
}
