import type { MemberSetStatus } from '../api/member-set.ts';
import { LABEL } from '../api/names.ts';
import { followsSource } from '../api/record.ts';
import type { MemberStatus } from '../api/replication.ts';
import { conditionsOf } from '../control/conditions.ts';
import { begunFromGitAfter } from '../control/operations.ts';
import type { Timers } from '../control/timers.ts';
import { recoveredFromOf } from './backups/recovery.ts';
import { backupSummaryOf } from './backups/status.ts';
import { timedOutDrainsOf } from './departures/plan.ts';
import { diagnose } from './diagnosis.ts';
import { can, isDueForResize, isHealthy, lagsBehind, podRevision } from './facts.ts';
import type { Progress } from './faults.ts';
import { faultsOf } from './faults.ts';
import { historyOf } from './history.ts';
import { listenersOf } from './listeners.ts';
import { roleOf } from './pod-metadata.ts';
import { remarksOn } from './remarks.ts';
import { isAvailable } from './replacement.ts';
import { revisionInputsOf } from './revision.ts';
import type { MemberView, Snapshot } from './snapshot.ts';
import { keepersOf } from './tiers/keepers.ts';

/** A revision that once worked can stop working, as when the data outgrows its memory. */
const DISPROVEN_AFTER_MS = 30_000;

function provenRevision(snapshot: Snapshot, timers: Timers): MemberSetStatus['proven'] {
  const { set, members, regime, updateRevision } = snapshot;
  const isProven = members.some(
    (member) => podRevision(member) === updateRevision && member.observation?.engine === 'up',
  );
  if (isProven) return { revision: updateRevision, inputs: revisionInputsOf(set.spec) };
  const proven = set.status?.proven;
  const fails = (member: MemberView): boolean =>
    podRevision(member) === proven?.revision && diagnose(snapshot, member).isTrouble;
  const serves = regime.leader(snapshot) !== undefined || members.some((member) => isHealthy(snapshot, member));
  const isFailing = proven !== undefined && !serves && members.some(fails);
  return isFailing && timers.hasLasted('disproven', DISPROVEN_AFTER_MS) ? undefined : proven;
}

/** Nothing here changes with each write to the database, so a converged set causes no writes of its own. */
export function statusOf(snapshot: Snapshot, progress: Progress, timers: Timers): MemberSetStatus {
  const { set, record, roster, policy, regime, updateRevision, date } = snapshot;
  const faults = faultsOf(snapshot, progress, timers);
  const { departures, rollout } = progress;
  const showsAvailability = policy.traits.isStateless || can(snapshot, 'drain');
  const isGoing = ({ name }: MemberView): boolean => departures?.some(({ member }) => member === name) ?? false;
  const members = snapshot.members
    .filter(({ isWanted, pod }) => (isWanted && !policy.isStopped) || pod)
    .map((member): MemberStatus => ({
      name: member.name,
      role: roleOf(snapshot, member),
      ready: isHealthy(snapshot, member),
      available: showsAvailability ? isAvailable(snapshot, member, timers) && !isGoing(member) : undefined,
      revision: podRevision(member),
    }));
  const isServing = regime.leader(snapshot) !== undefined || !faults.Available;
  const isBehind =
    rollout.wait ||
    policy.isStopped ||
    snapshot.members.some(
      (member) => (member.isWanted && lagsBehind(snapshot, member)) || isDueForResize(snapshot, member),
    );
  const keepers = keepersOf(snapshot);
  return {
    observedGeneration: set.metadata.generation,
    leader: isServing ? regime.lastLeader(snapshot) : undefined,
    members,
    durability: policy.durability,
    replicas: members.length,
    readyReplicas: members.filter(({ ready }) => ready).length,
    availableReplicas: members.filter(({ ready, available = ready }) => available).length,
    updatedReplicas: members.filter(({ revision }) => revision === updateRevision).length,
    currentRevision: isBehind ? (set.status?.currentRevision ?? updateRevision) : updateRevision,
    updateRevision,
    selector: `${LABEL.memberSet}=${set.metadata.name}`,
    conditions: [...conditionsOf(set, faults, date), ...remarksOn(snapshot)],
    operations: snapshot.operations.length > 0 ? snapshot.operations : undefined,
    begunFromGit: begunFromGitAfter(set.status?.begunFromGit, snapshot.operations),
    record,
    roster,
    pool: rollout.pool,
    revisions: policy.traits.isStateless || set.spec.version !== undefined ? historyOf(snapshot, keepers) : undefined,
    departures,
    timedOutDrains: timedOutDrainsOf(snapshot, departures),
    keepers: keepers.length > 0 ? keepers : undefined,
    listeners: listenersOf(snapshot),
    backup: backupSummaryOf(snapshot),
    recoveredFrom: recoveredFromOf(snapshot),
    adoption: set.status?.adoption,
    accepted: policy.accepted,
    servedEpoch: isServing && !followsSource(record) ? record?.epoch : set.status?.servedEpoch,
    hasBeenReady: set.status?.hasBeenReady === true || !faults.Ready,
    hasTurn: progress.hasTurn || undefined,
    replacing: rollout.replacing,
    proven: provenRevision(snapshot, timers),
  };
}
