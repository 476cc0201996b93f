import type { Cluster } from '../../api/cluster.ts';
import { clusters } from '../../api/cluster.ts';
import { engines } from '../../api/engine.ts';
import { judge } from '../../clusters/validation.ts';
import { faultOf } from '../../control/conditions.ts';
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

export async function checkSpec(api: Api, cluster: Cluster): Promise<void> {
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
  const progressOf = (seen: Cluster): Progress => {
    const { reason, message } = faultOf(seen, 'Available') ?? {};
    const creation = { ...progressOfCreation(seen, calm), title };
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
