import type { Cluster, Pinned } from '../api/cluster.ts';
import { traitsOf } from '../api/drivers.ts';
import { amountOf } from '../api/quantity.ts';
import type { Repository } from '../api/repository.ts';
import { instantOf } from '../api/repository.ts';
import { scheduleFault } from '../api/schedule.ts';

/** The agent and two of its couriers take about half of this. */
const MIN_MEMORY_LIMIT = '256Mi';

/** What is wrong with `backup` and `bootstrap.recovery`. Only the bucket can tell the rest. */
export function backupFaults({ spec }: Cluster, { components }: Pinned): string[] {
  const { backup, bootstrap: { recovery } = {}, identity } = spec;
  if (!backup && !recovery) return [];
  const [ability, ...others] = Object.values(components).flatMap((runtime) => traitsOf(runtime).backups ?? []);
  const field = backup ? 'spec.backup' : 'spec.bootstrap.recovery';
  if (!ability) return [`${field}: this engine takes no backups. Remove it.`];
  if (others.length > 0) return [`${field}: several components of this Engine have a backup action. Only one may.`];
  const keyless = (path: string, repository: Repository | undefined): string | undefined =>
    repository && !repository.s3.secretName && !identity
      ? `${path}.repository.s3: nothing opens the bucket. Name a Secret in secretName, or set spec.identity.`
      : undefined;
  const cramped = Object.entries(spec.components ?? {}).filter(
    ([, { resources }]) => amountOf(resources?.limits?.memory ?? MIN_MEMORY_LIMIT) < amountOf(MIN_MEMORY_LIMIT),
  );
  const { targetTime } = recovery ?? {};
  return [
    scheduleFault(backup),
    ...cramped.map(
      ([name]) =>
        `spec.components.${name}.resources.limits.memory: it leaves backups no room. Write at least ${MIN_MEMORY_LIMIT}.`,
    ),
    keyless('spec.backup', backup?.repository),
    keyless('spec.bootstrap.recovery', recovery?.repository),
    recovery &&
      !recovery.repository &&
      !backup &&
      'spec.bootstrap.recovery: it has no repository. Add one, or set spec.backup.',
    targetTime &&
      !ability.hasLog &&
      'spec.bootstrap.recovery.targetTime: this engine archives no log. Name a backup instead.',
    targetTime &&
      instantOf(targetTime) === undefined &&
      `spec.bootstrap.recovery.targetTime: there is no such time as ${targetTime}. Correct it.`,
  ].flatMap((fault) => fault || []);
}
