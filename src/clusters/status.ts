import type { Cluster, ClusterStatus, Pinned } from '../api/cluster.ts';
import type { MemberSet } from '../api/member-set.ts';
import type { Operation } from '../api/operation.ts';
import type { RunningOperation } from '../api/replication.ts';
import { DEFAULT_REPLICAS } from '../api/replication.ts';
import type { Condition } from '../api/schema.ts';
import type { ConditionType, Faults, Wait } from '../control/conditions.ts';
import {
  ALARMS,
  conditionOf,
  conditionsOf,
  faultOf,
  foremost,
  MAX_MESSAGE_LENGTH,
  remarksIn,
} from '../control/conditions.ts';
import { begunFromGitAfter, listedAsRunning } from '../control/operations.ts';
import { phaseOf, summaryOf } from '../control/phase.ts';
import { sharedNameOf } from './component.ts';
import { componentOf } from '../control/subjects.ts';
import { isAwaitedTier } from './entry.ts';

const CREATING: Wait = { reason: 'Creating', message: 'The members are being created.' };
const APPLYING: Wait = { reason: 'Applying', message: 'The spec is being applied.' };

export interface Standing {
  sets: MemberSet[];
  pinned: Pinned | undefined;
  /** Why the spec is not being carried out. */
  refusal: Wait | undefined;
  /** Whether the MemberSets already say what the spec does. */
  isRendered: boolean;
  operations: Operation[];
  newerVersion: string | undefined;
}

function faultsOf(cluster: Cluster, { sets, refusal, isRendered }: Standing): Faults {
  // While a dependent set has no member to offer, clients are sent to its parent.
  const parents = sets.filter(({ spec }) => spec.dependsOn === undefined);
  if (parents.length === 0 || parents.some((set) => !summaryOf(set))) {
    const wait = refusal ?? CREATING;
    const none = refusal ? { reason: refusal.reason, message: `No member runs. ${refusal.message}` } : wait;
    return { Available: none, Ready: none, UpToDate: wait, Degraded: undefined };
  }
  const first = (type: ConditionType, among = sets): Wait | undefined =>
    foremost(among.flatMap((set) => faultOf(set, type) ?? []));
  const isObserved = isRendered && sets.every((set) => set.status?.observedGeneration === set.metadata.generation);
  const isAwaited = sets.some((set) => isAwaitedTier(cluster, set) && !set.status?.availableReplicas);
  return {
    Available: first('Available', parents) ?? (isAwaited ? CREATING : undefined),
    Ready: first('Ready') ?? (sets.every(summaryOf) ? undefined : CREATING),
    UpToDate: refusal ?? (isObserved ? first('UpToDate') : APPLYING),
    Degraded: first('Degraded'),
  };
}

/** Its own, and those that were aimed at one of its sets. */
function runningOf({ operations, sets }: Standing): RunningOperation[] {
  // Leaving the list is what stops an edit that has yet to be made.
  const own = operations.filter(({ status }) => status?.phase !== 'Cancelling' || status.work?.ending);
  const all = [...listedAsRunning(own), ...sets.flatMap(({ status }) => status?.operations ?? [])];
  return all.filter(({ uid }, index) => all.findIndex((other) => other.uid === uid) === index);
}

function updateConditions(cluster: Cluster, { newerVersion }: Standing, date: Date): Condition[] {
  if (newerVersion === undefined) return [];
  const message = `The Engine offers ${newerVersion}. An upgrade Operation moves to it.`;
  return [conditionOf(cluster, { type: 'UpdateAvailable', status: 'True', reason: 'NewerVersion', message }, date)];
}

/** A version counts as run once an engine has come up on it, so that a bad upgrade can always be taken back. */
function highestVersionRun(cluster: Cluster, { sets, pinned }: Standing): string | undefined {
  const images = sets
    .flatMap(({ status }) => status?.proven?.inputs.template.spec.containers ?? [])
    .map(({ image }) => image);
  return pinned && images.includes(pinned.image) ? pinned.version : cluster.status?.highestVersionRun;
}

export function statusOf(cluster: Cluster, standing: Standing, date: Date): ClusterStatus {
  const faults = faultsOf(cluster, standing);
  const components = standing.sets.flatMap((set) => {
    const summary = summaryOf(set);
    return summary ? [[componentOf(set), summary] as const] : [];
  });
  const remarks = new Map(
    standing.sets
      .toReversed()
      .flatMap(({ status }) => remarksIn(status))
      .map((one) => [one.type, one]),
  );
  const conditions = [
    ...conditionsOf(cluster, faults, date),
    ...updateConditions(cluster, standing, date),
    ...[...remarks.values()].map((remark) => conditionOf(cluster, remark, date)),
  ];
  const running = runningOf(standing);
  const phase = phaseOf(cluster, standing.sets, faults, standing.refusal !== undefined);
  const wait = standing.refusal ?? faults.Available ?? faults.UpToDate ?? faults.Degraded ?? faults.Ready;
  const sentences = [
    ...running.map(({ name, verb }) => `Operation ${name}: ${verb}.`),
    ...(wait ? [wait.message] : []),
    ...ALARMS.flatMap((type) => remarks.get(type)?.message ?? []),
  ];
  return {
    phase: phase === 'Running' && running.length > 0 ? 'Updating' : phase,
    observedGeneration: cluster.metadata.generation,
    message: sentences.join(' ').slice(0, MAX_MESSAGE_LENGTH) || undefined,
    operations: running.length > 0 ? running : undefined,
    begunFromGit: begunFromGitAfter(cluster.status?.begunFromGit, running),
    pinned: standing.pinned,
    entry: Object.values(standing.pinned?.components ?? {}).some(({ dependsOn }) => dependsOn)
      ? sharedNameOf(cluster)
      : undefined,
    newerVersion: standing.newerVersion,
    highestVersionRun: highestVersionRun(cluster, standing),
    sizes: {
      ...cluster.status?.sizes,
      ...Object.fromEntries(
        standing.sets.filter(summaryOf).map((set) => [componentOf(set), set.spec.replicas || DEFAULT_REPLICAS]),
      ),
    },
    components: Object.fromEntries(components),
    backup: standing.sets.find(({ status }) => status?.backup)?.status?.backup,
    recoveredFrom: standing.sets.find(({ status }) => status?.recoveredFrom)?.status?.recoveredFrom,
    conditions,
  };
}
