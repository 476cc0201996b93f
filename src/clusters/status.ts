import type { Cluster, ClusterStatus, Phase, Pinned } from '../api/cluster.ts';
import type { MemberSet } from '../api/member-set.ts';
import { LABEL } from '../api/names.ts';
import type { SetSummary } from '../api/replication.ts';
import { DEFAULT_REPLICAS } from '../api/replication.ts';
import type { ConditionType, Faults, Wait } from '../control/conditions.ts';
import { conditionsOf, faultOf } from '../control/conditions.ts';

const CREATING: Wait = { reason: 'Creating', message: 'The members are being created.' };
const APPLYING: Wait = { reason: 'Applying', message: 'The spec is being applied.' };

export interface Standing {
  sets: MemberSet[];
  pinned: Pinned | undefined;
  /** Why the spec is not being carried out. */
  refusal: Wait | undefined;
  /** Whether the MemberSets already say what the spec does. */
  isRendered: boolean;
}

const componentOf = ({ metadata }: MemberSet): string => metadata.labels?.[LABEL.component] ?? '';

function summaryOf({ status }: MemberSet): SetSummary | undefined {
  if (!status?.conditions) return undefined;
  const { leader, members, durability, replicas, readyReplicas, updatedReplicas, currentRevision, updateRevision } =
    status;
  return {
    leader,
    members,
    durability,
    replicas,
    readyReplicas,
    updatedReplicas,
    currentRevision,
    updateRevision,
  } as SetSummary;
}

function faultsOf({ sets, refusal, isRendered }: Standing): Faults {
  if (sets.length === 0 || sets.some((set) => !summaryOf(set))) {
    const wait = refusal ?? CREATING;
    const none = refusal ? { reason: refusal.reason, message: `No member runs. ${refusal.message}` } : wait;
    return { Available: none, Ready: none, UpToDate: wait, Degraded: undefined };
  }
  const first = (type: ConditionType): Wait | undefined => sets.map((set) => faultOf(set, type)).find(Boolean);
  const isObserved = isRendered && sets.every((set) => set.status?.observedGeneration === set.metadata.generation);
  return {
    Available: first('Available'),
    Ready: first('Ready'),
    UpToDate: refusal ?? (isObserved ? first('UpToDate') : APPLYING),
    Degraded: first('Degraded'),
  };
}

function phaseOf(cluster: Cluster, { sets, refusal }: Standing, faults: Faults): Phase {
  if (cluster.metadata.deletionTimestamp) return 'Deleting';
  if (sets.length === 0) return refusal ? 'Failed' : 'Creating';
  if (faults.Available?.reason === 'Stopped')
    return sets.some(({ status }) => status?.replicas) ? 'Stopping' : 'Stopped';
  if (faults.Degraded) return faults.Available ? 'Failed' : 'Degraded';
  if (sets.some((set) => set.status?.hasBeenReady !== true)) return 'Creating';
  const isRefused = refusal !== undefined || ['ParametersRejected', 'Paused'].includes(faults.UpToDate?.reason ?? '');
  return faults.Ready || (faults.UpToDate && !isRefused) ? 'Updating' : 'Running';
}

/** A version counts as run once an engine has come up on it, so that a bad upgrade can always be taken back. */
function highestVersionRun(cluster: Cluster, { sets, pinned }: Standing): string | undefined {
  const images = sets
    .flatMap(({ status }) => status?.proven?.inputs.template.spec.containers ?? [])
    .map(({ image }) => image);
  return pinned && images.includes(pinned.image) ? pinned.version : cluster.status?.highestVersionRun;
}

export function statusOf(cluster: Cluster, standing: Standing, date: Date): ClusterStatus {
  const faults = faultsOf(standing);
  const components = standing.sets.flatMap((set) => {
    const summary = summaryOf(set);
    return summary ? [[componentOf(set), summary] as const] : [];
  });
  const conditions = conditionsOf(cluster, faults, date);
  return {
    phase: phaseOf(cluster, standing, faults),
    observedGeneration: cluster.metadata.generation,
    message: (
      standing.refusal ??
      faults.Available ??
      faults.UpToDate ??
      faults.Degraded ??
      faults.Ready
    )?.message.slice(0, 2048),
    pinned: standing.pinned,
    highestVersionRun: highestVersionRun(cluster, standing),
    sizes: {
      ...cluster.status?.sizes,
      ...Object.fromEntries(standing.sets.map((set) => [componentOf(set), set.spec.replicas ?? DEFAULT_REPLICAS])),
    },
    components: Object.fromEntries(components),
    conditions,
  };
}
