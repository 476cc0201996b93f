import { isOpen } from '../../api/backup.ts';
import type { BackupSummary } from '../../api/repository.ts';
import { scheduleFault } from '../../api/schedule.ts';
import type { Wait } from '../../control/conditions.ts';
import type { Snapshot } from '../snapshot.ts';
import { backupsHere, currentSurvey } from './orders.ts';
import { accessTo, locationOf } from './repository.ts';

export function backupSummaryOf(snapshot: Snapshot): BackupSummary | undefined {
  const { set, record, roster } = snapshot;
  const location = locationOf(snapshot);
  if (location === undefined) return undefined;
  const holdings = currentSurvey(snapshot)?.holdings;
  if (!holdings) return set.status?.backup?.location === location ? set.status.backup : undefined;
  const { count, lastGood, earliestTime } = holdings;
  return {
    dataset: (record ?? roster)?.datasetId ?? '',
    location,
    count,
    lastGood,
    earliestRecoverableTime: earliestTime,
  };
}

/** Why no backup can begin, whatever the bucket would say. */
export function backupObstacle(snapshot: Snapshot): string | undefined {
  const { set, members } = snapshot;
  const obstacle = set.spec.backup && accessTo(snapshot, set.spec.backup.repository).obstacle;
  if (obstacle !== undefined) return `spec.backup.repository.s3.secretName: ${obstacle}`;
  const old = members.find(({ observation }) => observation && !observation.backups);
  return old && `The agent of ${old.name} is too old to take backups. Restart the members.`;
}

function arrearsOf({ members }: Snapshot): Wait | undefined {
  const behind = members.filter(({ observation }) => observation?.backups?.arrears);
  const { name, observation } = behind.find((one) => one.observation?.state === 'leader') ?? behind[0] ?? {};
  const arrears = observation?.backups?.arrears;
  if (!arrears) return undefined;
  const what = `${name} has log that is not archived: ${arrears.problem ?? 'it comes faster than it can be stored'}.`;
  return arrears.isDiscarding
    ? { reason: 'ArchiveDiscarded', message: `${what} The oldest is being given up, so that the volume does not fill.` }
    : {
        reason: 'ArchiveBehind',
        message: `${what} It is kept until it takes 30% of the volume, or half of its free space.`,
      };
}

export function riskToBackups(snapshot: Snapshot): Wait | undefined {
  const settings = snapshot.set.spec.backup;
  if (!settings) return undefined;
  const misfit = scheduleFault(settings);
  if (misfit !== undefined) return { reason: 'InvalidSchedule', message: misfit };
  const obstacle = backupObstacle(snapshot);
  if (obstacle !== undefined) return { reason: 'RepositoryUnusable', message: obstacle };
  const arrears = arrearsOf(snapshot);
  if (arrears) return arrears;
  const { holdings, problem } = currentSurvey(snapshot) ?? {};
  if (problem !== undefined) return { reason: 'RepositoryUnusable', message: `Backups are at risk: ${problem}.` };
  const last = backupsHere(snapshot).findLast((backup) => !isOpen(backup));
  if (last?.status?.phase === 'Failed')
    return { reason: 'LastBackupFailed', message: `The Backup ${last.metadata.name} failed: ${last.status.message}` };
  const remedy = settings.schedule === undefined ? 'Take one.' : 'One is taken shortly.';
  if (holdings?.gap !== undefined) {
    const message = `The archive lacks ${holdings.gap}, so no later time can be recovered without a new backup. ${remedy}`;
    return { reason: 'ArchiveGap', message };
  }
  if (holdings?.retentionProblem !== undefined)
    return { reason: 'RetentionFailed', message: `Old backups stay: ${holdings.retentionProblem}.` };
  const isUnprotected = holdings && !holdings.lastGood && settings.schedule === undefined;
  return isUnprotected
    ? { reason: 'NoBackup', message: 'There is no backup yet. Take one, or set backup.schedule.' }
    : undefined;
}
