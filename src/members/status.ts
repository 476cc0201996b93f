import type { MemberSetStatus } from '../api/member-set.ts';
import type { MemberStatus } from '../api/replication.ts';
import { conditionsOf } from '../control/conditions.ts';
import type { Timers } from '../control/timers.ts';
import { diagnose } from './diagnosis.ts';
import { isHealthy, podRevision, servingLeader } from './facts.ts';
import type { Progress } from './faults.ts';
import { faultsOf } from './faults.ts';
import { revisionInputsOf } from './revision.ts';
import { roleOf } from './roles.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** A revision that once worked can stop working, as when the data outgrows its memory. */
const DISPROVEN_AFTER_MS = 30_000;

function provenRevision(snapshot: Snapshot, timers: Timers): MemberSetStatus['proven'] {
  const { set, members, updateRevision } = snapshot;
  const isProven = members.some(
    (member) => podRevision(member) === updateRevision && member.observation?.engine === 'up',
  );
  if (isProven) return { revision: updateRevision, inputs: revisionInputsOf(set.spec) };
  const proven = set.status?.proven;
  const fails = (member: MemberView): boolean =>
    podRevision(member) === proven?.revision && diagnose(snapshot, member).isTrouble;
  const isFailing = proven !== undefined && !servingLeader(snapshot) && members.some(fails);
  return isFailing && timers.hasLasted('disproven', DISPROVEN_AFTER_MS) ? undefined : proven;
}

/** Nothing here changes with each write to the database, so a converged set causes no writes of its own. */
export function statusOf(snapshot: Snapshot, progress: Progress, timers: Timers): MemberSetStatus {
  const { set, record, policy, updateRevision, date } = snapshot;
  const faults = faultsOf(snapshot, progress, timers);
  const members = snapshot.members
    .filter(({ isWanted, pod }) => isWanted || pod)
    .map((member): MemberStatus => ({
      name: member.name,
      role: roleOf(snapshot, member),
      ready: isHealthy(snapshot, member),
      revision: podRevision(member),
    }));
  const isServing = servingLeader(snapshot) !== undefined || !faults.Available;
  return {
    observedGeneration: set.metadata.generation,
    leader: isServing ? record?.leader : undefined,
    members,
    durability: policy.durability,
    replicas: members.length,
    readyReplicas: members.filter(({ ready }) => ready).length,
    updatedReplicas: members.filter(({ revision }) => revision === updateRevision).length,
    currentRevision: progress.rollout.wait ? (set.status?.currentRevision ?? updateRevision) : updateRevision,
    updateRevision,
    conditions: conditionsOf(set, faults, date),
    record,
    servedEpoch: isServing ? record?.epoch : set.status?.servedEpoch,
    hasBeenReady: set.status?.hasBeenReady === true || !faults.Ready,
    replacing: progress.rollout.replacing,
    proven: provenRevision(snapshot, timers),
  };
}
