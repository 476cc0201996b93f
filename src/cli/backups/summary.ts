import type { BackupSummary } from '../../api/repository.ts';

export function describeBackups({ location, count, lastGood, earliestRecoverableTime }: BackupSummary): string[] {
  return [
    `${count} in ${location}`,
    ...(lastGood ? [`Last good: ${lastGood.name}, at ${lastGood.completionTime}`] : []),
    ...(earliestRecoverableTime ? [`Earliest time that can be recovered: ${earliestRecoverableTime}`] : []),
  ];
}
