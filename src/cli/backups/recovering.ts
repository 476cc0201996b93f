import type { Cluster } from '../../api/cluster.ts';
import { clusters } from '../../api/cluster.ts';
import { engines } from '../../api/engine.ts';
import { LABEL } from '../../api/names.ts';
import { instantOf } from '../../api/repository.ts';
import { judge } from '../../clusters/validation.ts';
import { faultOf } from '../../control/conditions.ts';
import { claims } from '../../kube/kinds.ts';
import { NO_LATER_COMMIT } from '../../protocol/backups.ts';
import type { Api } from '../api.ts';
import { unlessForbidden } from '../api.ts';
import { CliError } from '../errors.ts';
import { calmer } from '../progress/calm.ts';
import type { Progress } from '../progress/progress.ts';
import { progressOfCreation } from '../progress/progress.ts';
import type { Tracked } from '../progress/track.ts';
import { track } from '../progress/track.ts';
import { getNamed } from '../target.ts';

const DEFAULT_WAIT_SECONDS = 86_400;
/** Longer than a running Cluster takes to archive a commit, and a recovery to try again. */
const ARCHIVED_WITHIN_MS = 180_000;

const targetOf = ({ spec }: Cluster): number => instantOf(spec.bootstrap?.recovery?.targetTime ?? '') ?? -Infinity;

export async function hasClaims({ client, namespace }: Api, cluster: string): Promise<boolean> {
  return (await client.list(claims, { namespace, labelSelector: `${LABEL.cluster}=${cluster}` })).length > 0;
}

/** A Cluster takes up the claims that have its name, and would then recover nothing. */
export async function checkRecovery(api: Api, cluster: Cluster): Promise<void> {
  const { name } = cluster.metadata;
  if (targetOf(cluster) > Date.now()) throw new CliError('--time is in the future: check its date and its zone');
  if (await api.client.get(clusters, { namespace: api.namespace, name }))
    throw new CliError(
      `the Cluster ${name} exists, and a recovery makes a new one: delete it, or for a restore choose another name`,
    );
  if (await hasClaims(api, name))
    throw new CliError(
      `an earlier ${name} has left claims, whose data would be used instead. To give that up: kubectl delete pvc -n ${api.namespace} -l ${LABEL.cluster}=${name}`,
    );
  const engine = await unlessForbidden(getNamed(api, engines, cluster.spec.engine));
  const verdict =
    engine && judge({ ...cluster, metadata: { ...cluster.metadata, namespace: api.namespace } }, [engine]);
  if (verdict && 'faults' in verdict) throw new CliError(verdict.faults.join(' '));
}

/** Follows a new Cluster until it runs, or its recovery has failed. */
export function trackRecovery(
  api: Api,
  cluster: Cluster,
  title: string,
  { timeout = DEFAULT_WAIT_SECONDS, output }: { timeout?: number; output?: string },
): Promise<Tracked<Cluster>> {
  const calm = calmer(Date.now);
  const targetMs = targetOf(cluster);
  const progressOf = (seen: Cluster): Progress => {
    const { reason, message } = faultOf(seen, 'Available') ?? {};
    const creation = { ...progressOfCreation(seen, calm), title };
    const isEarly = Date.now() < targetMs + ARCHIVED_WITHIN_MS && message?.includes(NO_LATER_COMMIT);
    if (isEarly) return { ...creation, phase: 'Waiting', message: 'That time is not archived yet.', members: [] };
    if (reason === 'RecoveryFailed') return { ...creation, outcome: 'failed', members: [] };
    return reason === 'Recovering' ? { ...creation, message, members: [] } : creation;
  };
  return track(api, {
    kind: clusters,
    object: cluster,
    progressOf,
    patienceMs: timeout * 1000,
    isAside: output !== undefined,
  });
}
