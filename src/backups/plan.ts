import type { Backup, BackupStatus } from '../api/backup.ts';
import { backups, isOpen } from '../api/backup.ts';
import { LABEL } from '../api/names.ts';
import { followsSource } from '../api/record.ts';
import { isSameJson } from '../base/json.ts';
import { conditionOf, MAX_MESSAGE_LENGTH, progressCondition } from '../control/conditions.ts';
import type { Effect } from '../control/effects.ts';
import { normal, warning, writeStatus } from '../control/effects.ts';
import type { Timers } from '../control/timers.ts';
import { backupsHere, currentSurvey } from '../members/backups/orders.ts';
import type { Snapshot } from '../members/snapshot.ts';
import type { Situation, Step } from './progress.ts';
import { advance } from './progress.ts';
import { planSchedule } from './schedule.ts';

/** Of the Backup objects that a schedule made. This removes nothing from the bucket. */
const KEPT = { Succeeded: 100, Failed: 5, Expired: 0 };

function written(backup: Backup, step: Step, date: Date): Effect[] {
  const { metadata, status: stored } = backup;
  const { phase, reason } = step;
  const wait = { reason, message: step.message.slice(0, MAX_MESSAGE_LENGTH) };
  const isComplete = phase === 'Succeeded' || phase === 'Expired';
  const ending = isComplete ? 'Complete' : phase === 'Failed' ? 'Failed' : undefined;
  const status: BackupStatus = {
    ...stored,
    ...step,
    ...wait,
    observedGeneration: metadata.generation,
    completionTime: step.completionTime ?? stored?.completionTime ?? (ending && date.toISOString()),
    conditions: [
      ...(ending ? [conditionOf(backup, { type: ending, status: 'True', ...wait }, date)] : []),
      ...(isComplete ? [] : [progressCondition(backup, phase === 'Failed', wait, date)]),
    ],
  };
  const news = `Backup ${metadata.name}: ${wait.message}`;
  const events =
    phase === 'Failed'
      ? [warning('BackupFailed', news)]
      : phase === 'Succeeded'
        ? [normal('BackupSucceeded', news)]
        : [];
  return isSameJson(status, stored) ? [] : [writeStatus(backups, backup, status, events)];
}

function planExpiry(snapshot: Snapshot): Effect[] {
  const holdings = currentSurvey(snapshot)?.holdings;
  const isGone = ({ status }: Backup): boolean =>
    status?.phase === 'Succeeded' &&
    holdings !== undefined &&
    (holdings.oldestId === undefined || (status.id ?? '') < holdings.oldestId);
  const expiry: Step = { phase: 'Expired', reason: 'Expired', message: 'It is no longer whole in the bucket.' };
  return backupsHere(snapshot)
    .filter(isGone)
    .flatMap((backup) => written(backup, expiry, snapshot.date));
}

function planTidying(all: Backup[]): Effect[] {
  const scheduled = all.filter(({ metadata }) => metadata.labels?.[LABEL.scheduled] && !metadata.deletionTimestamp);
  return Object.entries(KEPT)
    .flatMap(([phase, count]) =>
      scheduled
        .filter(({ status }) => status?.phase === phase)
        .toReversed()
        .slice(count),
    )
    .map((object) => ({ verb: 'delete', kind: backups, object }));
}

/** For all the Backups of one target. They run one at a time, oldest first. */
export function planBackups(unsorted: Backup[], situation: Omit<Situation, 'ahead'>, timers: Timers): Effect[] {
  const { snapshot, date } = situation;
  const place = ({ metadata }: Backup): string => `${metadata.creationTimestamp} ${metadata.name}`;
  const all = unsorted.toSorted((a, b) => (place(a) < place(b) ? -1 : 1));
  const open = all.filter(isOpen);
  const first = open.find(({ status }) => status?.phase === 'Running') ?? open[0];
  return [
    ...open.flatMap((backup) =>
      written(backup, advance(backup, { ...situation, ahead: backup === first ? undefined : first }, timers), date),
    ),
    ...(snapshot && !followsSource(snapshot.record)
      ? [...planSchedule(snapshot, timers), ...planExpiry(snapshot)]
      : []),
    ...planTidying(all),
  ];
}
