import type { Phase } from '../api/cluster.ts';
import type { MemberSet } from '../api/member-set.ts';
import type { SetSummary } from '../api/replication.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Faults } from './conditions.ts';
import { faultOf, PUT_OFF, REJECTIONS } from './conditions.ts';

/** With these, the spec is not what runs, and nothing is being done about it. */
const STANDSTILLS = [...REJECTIONS, 'WaitingForTurn', ...PUT_OFF];

/** The phase of an owner over its sets, or of one set by itself. */
export function phaseOf(
  subject: KubeObject & { status?: { phase?: Phase; observedGeneration?: number } },
  sets: MemberSet[],
  faults: Faults,
  isRefused: boolean,
): Phase {
  if (subject.metadata.deletionTimestamp) return 'Deleting';
  if (sets.length === 0) return isRefused ? 'Failed' : 'Creating';
  if (faults.Available?.reason === 'Stopped')
    return sets.some(({ status }) => status?.replicas) ? 'Stopping' : 'Stopped';
  if (faults.Degraded) return faults.Available ? 'Failed' : 'Degraded';
  const wasRunning = ['Running', 'Updating', 'Degraded'].includes(subject.status?.phase ?? '');
  const isAddedTier = ({ spec }: MemberSet): boolean => wasRunning && spec.dependsOn !== undefined;
  if (sets.some((set) => set.status?.hasBeenReady !== true && !isAddedTier(set))) return 'Creating';
  const isChanging = faults.UpToDate && !isRefused && !STANDSTILLS.includes(faults.UpToDate.reason);
  return faults.Ready || isChanging || sets.some(({ status }) => status?.operations) ? 'Updating' : 'Running';
}

/** A MemberSet stores no phase, so it is named after its conditions. */
export function phaseOfSet(set: MemberSet): Phase {
  if (set.metadata.deletionTimestamp) return 'Deleting';
  if (faultOf(set, 'Available')?.reason === 'Stopped') return set.status?.replicas ? 'Stopping' : 'Stopped';
  if (faultOf(set, 'Degraded')) return faultOf(set, 'Available') ? 'Failed' : 'Degraded';
  if (!set.status?.hasBeenReady) return 'Creating';
  return (faultOf(set, 'Ready') ?? faultOf(set, 'UpToDate')) ? 'Updating' : 'Running';
}

/** What its owner repeats of a set's status, once there is one. */
export function summaryOf({ status }: MemberSet): SetSummary | undefined {
  if (!status?.conditions) return undefined;
  const { leader, members, durability, replicas, readyReplicas, availableReplicas } = status;
  const { updatedReplicas, currentRevision, updateRevision } = status;
  return {
    leader,
    members,
    durability,
    replicas,
    readyReplicas,
    availableReplicas,
    updatedReplicas,
    currentRevision,
    updateRevision,
  } as SetSummary;
}
