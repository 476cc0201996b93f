import type { MemberSetStatus } from '../api/member-set.ts';
import type { MemberStatus } from '../api/replication.ts';
import { conditionsOf } from '../control/conditions.ts';
import type { Timers } from '../control/timers.ts';
import { isHealthy, podRevision, servingLeader } from './facts.ts';
import type { Progress } from './findings.ts';
import { findingsOf } from './findings.ts';
import { revisionInputsOf } from './revision.ts';
import { roleOf } from './roles.ts';
import type { Snapshot } from './snapshot.ts';

function provenRevision({ set, members, updateRevision }: Snapshot): MemberSetStatus['proven'] {
  const isProven = members.some(
    (member) => podRevision(member) === updateRevision && member.observation?.engine === 'up',
  );
  return isProven ? { revision: updateRevision, inputs: revisionInputsOf(set.spec) } : set.status?.proven;
}

/** Nothing here changes with each write to the database, so a converged set causes no writes of its own. */
export function statusOf(snapshot: Snapshot, progress: Progress, timers: Timers): MemberSetStatus {
  const { set, record, policy, updateRevision, date } = snapshot;
  const findings = findingsOf(snapshot, progress, timers);
  const members = snapshot.members
    .filter(({ isWanted, pod }) => isWanted || pod)
    .map((member): MemberStatus => ({
      name: member.name,
      role: roleOf(snapshot, member),
      ready: isHealthy(snapshot, member),
      revision: podRevision(member),
    }));
  const isServing = servingLeader(snapshot) !== undefined || !findings.Available;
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
    conditions: conditionsOf(set, findings, date),
    record,
    servedEpoch: isServing ? record?.epoch : set.status?.servedEpoch,
    hasBeenReady: set.status?.hasBeenReady === true || !findings.Ready,
    replacing: progress.rollout.replacing,
    proven: provenRevision(snapshot),
  };
}
