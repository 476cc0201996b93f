/** The revisions that members run or lately ran, so that they can be ordered and a lost pod can come back on one. */
import type { Keeper, PastRevision } from '../api/member-set.ts';
import { LABEL } from '../api/names.ts';
import { DEFAULT_HISTORY } from '../api/tiers.ts';
import { isHealthy } from './facts.ts';
import { revisionInputsOf } from './revision.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** Any number of revisions may be alive, but an object has a size limit. */
const MAX_WITH_INPUTS = 16;

const labelled = ({ pod }: MemberView): string | undefined => pod?.metadata.labels?.[LABEL.revision];

/** A stateless member has to last for `minReadySeconds`, which status records. */
function proves(snapshot: Snapshot, member: MemberView): boolean {
  const { set, policy } = snapshot;
  const hasLasted = (): unknown =>
    set.status?.members?.some(({ name, available }) => name === member.name && available);
  return isHealthy(snapshot, member) && (!policy.traits.isStateless || policy.minReadyMs === 0 || hasLasted() === true);
}

export function historyOf(snapshot: Snapshot, keepers: Keeper[] = []): PastRevision[] {
  const { set, members, updateRevision } = snapshot;
  const stored = set.status?.revisions ?? [];
  const earlier = new Set([...members.flatMap((member) => labelled(member) ?? []), updateRevision]);
  const forgotten = [...earlier].filter((revision) => !stored.some((one) => one.revision === revision));
  const names = [...forgotten, ...stored.map(({ revision }) => revision)].filter((one) => one !== updateRevision);
  const all = [...names, updateRevision].map((revision): PastRevision => {
    const { isProven = false, inputs } = stored.find((one) => one.revision === revision) ?? {};
    const running = members.filter((member) => labelled(member) === revision);
    return {
      revision,
      replicas: running.length,
      isProven: isProven || running.some((member) => proves(snapshot, member)),
      inputs: revision === updateRevision ? revisionInputsOf(set.spec) : inputs,
    };
  });

  const lastProven = (fits: (one: PastRevision) => boolean): PastRevision | undefined =>
    all.findLast((one) => one.isProven && fits(one));
  const needed = [
    all.at(-1),
    lastProven(() => true),
    ...keepers.map(({ version }) => lastProven(({ inputs }) => inputs?.version === version)),
  ];
  const idle = all.filter((one) => one.replicas === 0 && !needed.includes(one));
  const dropped = idle.slice(0, Math.max(0, idle.length - (set.spec.update?.revisionHistoryLimit ?? DEFAULT_HISTORY)));
  return all
    .filter((one) => !dropped.includes(one))
    .map((one, index, kept) =>
      kept.length - index > MAX_WITH_INPUTS && !needed.includes(one) ? { ...one, inputs: undefined } : one,
    );
}
