/** Where one pass leaves one Backup that has not ended. */
import type { Backup, BackupStatus } from '../api/backup.ts';
import { DEFAULT_BACKUP_SECONDS } from '../api/backup.ts';
import { followsSource } from '../api/record.ts';
import type { Wait } from '../control/conditions.ts';
import type { Timers } from '../control/timers.ts';
import { locationOf, repositoryIdOf } from '../members/backups/repository.ts';
import { backupObstacle } from '../members/backups/status.ts';
import { diagnose, diagnoseAll } from '../members/diagnosis.ts';
import {
  isBeingReplaced,
  isHealthy,
  isOutdated,
  memberNamed,
  preferring,
  roleNamed,
  wantedButDown,
} from '../members/facts.ts';
import type { MemberView, Snapshot } from '../members/snapshot.ts';

/** A target that is applied together with its Backup may reach the caches second. */
const TARGET_APPEARS_MS = 5000;
const SILENT_MS = 30_000;
const STALLED_MS = 15 * 60_000;
/** A follower that is being restarted is worth waiting for. */
const FOLLOWER_RETURNS_MS = 30_000;

export type Step = Wait & Omit<BackupStatus, 'conditions' | 'observedGeneration'>;

export interface Situation {
  /** Unset if the target has no set with a repository. */
  snapshot: Snapshot | undefined;
  /** Whether the target exists, and whether it asks for backups. */
  target: 'missing' | 'unconfigured' | 'configured';
  /** The open Backup that goes first, if that is another. */
  ahead: Backup | undefined;
  date: Date;
}

const failed = (reason: string, message: string): Step => ({ phase: 'Failed', reason, message });
const pending = (reason: string, message: string): Step => ({ phase: 'Pending', reason, message });

export const stampOf = (date: Date): string => date.toISOString().replaceAll(/[-:]|\.\d+/g, '');

function sourceOf(snapshot: Snapshot, { metadata }: Backup, timers: Timers): MemberView | undefined {
  const { set, members, policy, regime } = snapshot;
  const repositoryId = set.spec.backup && repositoryIdOf(set.spec.backup.repository);
  const isPrepared = ({ observation }: MemberView): boolean => observation?.backups?.repositoryId === repositoryId;
  const leader = regime.leader(snapshot);
  // The log has to be kept from the moment that the copy ends at.
  if (leader && !isPrepared(leader)) return undefined;
  const holdsData = (member: MemberView): boolean =>
    roleNamed(snapshot, regime.roleOf(snapshot, member))?.access !== 'None';
  const fit = members
    .filter((member) => member.isWanted && isHealthy(snapshot, member) && !isBeingReplaced(snapshot, member))
    .filter((member) => isPrepared(member) && holdsData(member))
    .toSorted(preferring((member) => !isOutdated(snapshot, member)));
  if (!leader) return fit[0];
  const from = policy.size > 1 ? policy.traits.backups?.from : 'leader';
  const follower = from === 'leader' ? undefined : fit.find((member) => member !== leader);
  if (follower ?? from === 'follower') return follower;
  const isAwaited = from !== 'leader' && !timers.hasLasted(`no-follower/${metadata.uid}`, FOLLOWER_RETURNS_MS);
  return isAwaited ? undefined : fit.find((member) => member === leader);
}

function begin(backup: Backup, snapshot: Snapshot, { ahead, date }: Situation, timers: Timers): Step {
  const { name } = backup.spec.target;
  if (snapshot.policy.isStopped) return failed('TargetStopped', `${name} is stopped. Start it first.`);
  if (followsSource(snapshot.record))
    return pending('TargetReplicates', `Waiting until ${name} has taken over from the server that it follows.`);
  if (ahead) return pending('Queued', `Waiting behind ${ahead.metadata.name}.`);
  const begun = {
    id: `${stampOf(date)}-${backup.metadata.name}`,
    location: locationOf(snapshot),
    startTime: date.toISOString(),
  };
  const obstacle = backupObstacle(snapshot);
  if (obstacle !== undefined) {
    const isFinal = timers.hasLasted(`obstacle/${backup.metadata.uid}`, TARGET_APPEARS_MS);
    return isFinal ? { ...failed('RepositoryUnusable', obstacle), ...begun } : pending('RepositoryUnusable', obstacle);
  }
  const source = sourceOf(snapshot, backup, timers);
  if (!source) {
    const down = wantedButDown(snapshot);
    const message = `Waiting for a member to copy. ${diagnoseAll(snapshot, down)}`.trim();
    return timers.hasLasted(`no-member/${backup.metadata.uid}`, STALLED_MS)
      ? { ...failed('NoProgress', `It has not begun in ${STALLED_MS / 60_000} minutes. ${message}`), ...begun }
      : pending('WaitingForMember', message);
  }
  const agentRun = source.observation?.backups?.agentRun;
  return {
    phase: 'Running',
    reason: 'Copying',
    message: `Copying ${source.name}.`,
    member: source.name,
    agentRun,
    ...begun,
  };
}

function carryOn({ metadata, status }: Backup, snapshot: Snapshot, timers: Timers): Step {
  const { member: name, agentRun, location, id } = status ?? {};
  const member = memberNamed(snapshot, name);
  const report = member?.observation?.backups;
  const job = report?.job?.uid === metadata.uid ? report?.job : undefined;
  const sizes = job && { readBytes: job.readBytes, storedBytes: job.storedBytes };
  if (job?.completedAt !== undefined) {
    const message = `Stored in ${location}backups/${id}/.`;
    return { phase: 'Succeeded', reason: 'Stored', message, ...sizes, completionTime: job.completedAt };
  }
  if (location !== locationOf(snapshot)) return failed('RepositoryChanged', 'The repository changed meanwhile.');
  if (job?.failure !== undefined)
    return { ...failed('CopyFailed', `${name}: ${job.failure.replace(/\.$/, '')}.`), ...sizes };
  if (!member?.pod || (report && report.agentRun !== agentRun))
    return failed('MemberLost', `${name} was stopped or restarted meanwhile.`);
  if (!report && timers.hasLasted(`silent/${metadata.uid}`, SILENT_MS))
    return failed('MemberLost', diagnose(snapshot, member).text);
  if (timers.hasLasted(`stalled/${metadata.uid}/${job?.readBytes}`, STALLED_MS))
    return failed('NoProgress', `${name} has read nothing for ${STALLED_MS / 60_000} minutes.`);
  return { phase: 'Running', reason: 'Copying', message: `Copying ${name}.`, ...sizes };
}

function withoutSet({ metadata, spec, status }: Backup, { target }: Situation, timers: Timers): Step {
  const named = `${spec.target.kind ?? 'Cluster'} ${spec.target.name}`;
  if (status?.phase === 'Running')
    return failed('RepositoryChanged', `${named} was deleted, or no longer has a repository.`);
  if (target === 'configured' || !timers.hasLasted(`no-target/${metadata.uid}`, TARGET_APPEARS_MS))
    return pending('WaitingForMember', `Waiting for ${named} to have members and a repository.`);
  return target === 'missing'
    ? failed('TargetNotFound', `spec.target: there is no ${named} in this namespace. Correct the name.`)
    : failed('NoRepository', `${named} has no repository of its own. Set its spec.backup, or name its Cluster.`);
}

export function advance(backup: Backup, situation: Situation, timers: Timers): Step {
  const { metadata, spec, status } = backup;
  const { snapshot, date } = situation;
  const step = !snapshot
    ? withoutSet(backup, situation, timers)
    : status?.phase === 'Running'
      ? carryOn(backup, snapshot, timers)
      : begin(backup, snapshot, situation, timers);
  const seconds = spec.timeoutSeconds ?? DEFAULT_BACKUP_SECONDS;
  const isLate = timers.isOver(Date.parse(metadata.creationTimestamp ?? '') + (seconds + 1) * 1000 - date.getTime());
  const goesOn = step.phase === 'Pending' || step.phase === 'Running';
  return goesOn && isLate ? failed('Timeout', `It did not end within ${seconds} s. ${step.message}`) : step;
}
