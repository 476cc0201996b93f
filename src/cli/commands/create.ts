import { clusters } from '../../api/cluster.ts';
import type { Cluster, ComponentSpec } from '../../api/cluster.ts';
import { engines } from '../../api/engine.ts';
import type { Engine } from '../../api/engine.ts';
import { listOf } from '../../base/wording.ts';
import { judge } from '../../clusters/validation.ts';
import { openApi, unlessForbidden } from '../api.ts';
import { CliError } from '../errors.ts';
import type { ResourceFlags, SubmitFlags } from '../flags.ts';
import { commandLine } from '../invocation.ts';
import { resourcesOf } from '../options.ts';
import { printObject } from '../output/objects.ts';
import { warn } from '../output/streams.ts';
import { calmer } from '../progress/calm.ts';
import { progressOfCreation } from '../progress/progress.ts';
import { track } from '../progress/track.ts';
import { printDryRun, store, submit } from '../submit.ts';
import { getNamed } from '../target.ts';

interface CreateFlags extends SubmitFlags, ResourceFlags {
  engine: string;
  version?: string;
  component?: string;
  replicas?: number;
  storage?: string;
  storageClass?: string;
  set?: Record<string, string>;
}

const DEFAULT_WAIT_SECONDS = 600;

function componentName(flags: CreateFlags, engine: Engine | undefined): string {
  const [only = flags.engine, ...others] = Object.entries(engine?.spec.components ?? {}).flatMap(
    ([name, { dependsOn }]) => (dependsOn ? [] : [name]),
  );
  if (flags.component !== undefined || others.length === 0) return flags.component ?? only;
  throw new CliError(
    `Engine ${flags.engine} has several components: pass --component ${listOf([only, ...others], 'or')}`,
  );
}

/** It holds only what was asked for, so the operator's defaults apply to the rest. */
function manifestOf(name: string, flags: CreateFlags, engine: Engine | undefined): Cluster {
  const { replicas, storage: size, storageClass: storageClassName } = flags;
  const storage = (size ?? storageClassName) ? { size, storageClassName } : undefined;
  const component: ComponentSpec = { replicas, storage, resources: resourcesOf(flags), parameters: flags.set };
  const isPlain = flags.component === undefined && Object.values(component).every((value) => value === undefined);
  return {
    apiVersion: clusters.apiVersion,
    kind: clusters.kind,
    metadata: { name, namespace: flags.namespace },
    spec: {
      engine: flags.engine,
      version: flags.version,
      components: isPlain ? undefined : { [componentName(flags, engine)]: component },
    },
  };
}

export async function create(name: string, flags: CreateFlags): Promise<void> {
  if (flags.dryRun === 'client') return printDryRun(manifestOf(name, flags, undefined), flags);
  const api = await openApi(flags);
  const engine = await unlessForbidden(getNamed(api, engines, flags.engine));
  const manifest = manifestOf(name, flags, engine);
  const verdict = engine && judge(manifest, [engine]);
  if (verdict && 'faults' in verdict) throw new CliError(verdict.faults.join(' '));
  if (flags.dryRun) {
    await store(api, clusters, manifest, true);
    if (!engine) warn('Note: the version and the parameters were not checked, because you may not read Engines.');
    return printDryRun(manifest, flags);
  }
  const created = await submit(api, clusters, manifest, flags);
  if (!flags.wait) return;

  const calm = calmer(Date.now);
  const { object, end } = await track(api, {
    kind: clusters,
    object: created,
    progressOf: (cluster) => progressOfCreation(cluster, calm),
    patienceMs: (flags.timeout ?? DEFAULT_WAIT_SECONDS) * 1000,
    isAside: flags.output !== undefined,
  });
  const watch = commandLine(['status', name, '--watch'], flags);
  if (end === 'interrupted') return warn(`Detached. Baton goes on creating it. To watch: ${watch}`);
  if (flags.output) printObject(object, flags.output);
  if (end === 'timedOut') throw new CliError(`${name} is not ready yet, and Baton goes on. To watch: ${watch}`);
  if (object.status?.phase === 'Failed')
    throw new CliError(`${name} was created, but Baton refuses it: ${object.status.message}`);
  if (!flags.output) warn(`To open its client: ${commandLine(['connect', name], flags)}`);
}
