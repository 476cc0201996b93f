import type { Cluster, ClusterStatus, Phase, Pinned } from '../api/cluster.ts';
import type { MemberSet } from '../api/member-set.ts';
import { LABEL } from '../api/names.ts';
import type { SetSummary } from '../api/replication.ts';
import type { ConditionType, Findings, Wait } from '../control/conditions.ts';
import { conditionsOf, findingOf } from '../control/conditions.ts';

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

function findingsOf({ sets, refusal, isRendered }: Standing): Findings {
  if (sets.length === 0 || sets.some((set) => !summaryOf(set))) {
    const wait = refusal ?? CREATING;
    return { Available: wait, Ready: wait, UpToDate: wait, Degraded: undefined };
  }
  const first = (type: ConditionType): Wait | undefined => sets.map((set) => findingOf(set, type)).find(Boolean);
  const isObserved = isRendered && sets.every((set) => set.status?.observedGeneration === set.metadata.generation);
  return {
    Available: first('Available'),
    Ready: first('Ready'),
    UpToDate: refusal ?? (isObserved ? first('UpToDate') : APPLYING),
    Degraded: first('Degraded'),
  };
}

function phaseOf(cluster: Cluster, { sets, refusal }: Standing, findings: Findings): Phase {
  if (cluster.metadata.deletionTimestamp) return 'Deleting';
  if (sets.length === 0) return refusal ? 'Failed' : 'Creating';
  if (findings.Degraded) return findings.Available ? 'Failed' : 'Degraded';
  if (sets.some((set) => set.status?.hasBeenReady !== true)) return 'Creating';
  return findings.Ready || (findings.UpToDate && !refusal) ? 'Updating' : 'Running';
}

/** A version counts as run once an engine has come up on it, so that a bad upgrade can always be taken back. */
function highestVersionRun(cluster: Cluster, { sets, pinned }: Standing): string | undefined {
  const images = sets
    .flatMap(({ status }) => status?.proven?.inputs.template.spec.containers ?? [])
    .map(({ image }) => image);
  return pinned && images.includes(pinned.image) ? pinned.version : cluster.status?.highestVersionRun;
}

export function statusOf(cluster: Cluster, standing: Standing, date: Date): ClusterStatus {
  const findings = findingsOf(standing);
  const components = standing.sets.flatMap((set) => {
    const summary = summaryOf(set);
    return summary ? [[set.metadata.labels?.[LABEL.component] ?? '', summary] as const] : [];
  });
  const conditions = conditionsOf(cluster, findings, date);
  return {
    phase: phaseOf(cluster, standing, findings),
    observedGeneration: cluster.metadata.generation,
    message: (standing.refusal ?? findings.Available ?? findings.UpToDate ?? findings.Ready)?.message.slice(0, 2048),
    pinned: standing.pinned,
    highestVersionRun: highestVersionRun(cluster, standing),
    components: Object.fromEntries(components),
    conditions,
  };
}
