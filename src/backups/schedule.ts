/**
 * Nothing of a schedule is stored. A backup is due when the schedule has come round since the last good one began, so a
 * time that was missed is made up for once, and a failure is followed by another try.
 */
import type { Backup } from '../api/backup.ts';
import { backups, isOpen } from '../api/backup.ts';
import { NOT_FROM_GIT } from '../api/gitops.ts';
import { LABEL } from '../api/names.ts';
import { nextRunAfter, scheduleFault } from '../api/schedule.ts';
import type { Effect } from '../control/effects.ts';
import { create } from '../control/effects.ts';
import { rootOf } from '../control/operations.ts';
import type { Timers } from '../control/timers.ts';
import { backupsHere, currentSurvey } from '../members/backups/orders.ts';
import type { Snapshot } from '../members/snapshot.ts';
import { stampOf } from './progress.ts';

const RETRY_MS = { first: 60_000, factor: 3, last: 90 * 60_000 };
/** Between two backups that mend an archive. */
const MENDS_EVERY_MS = 60_000;
/** Timers hold about 24 days, and the wall clock can jump. */
const LOOK_AGAIN_MS = 3_600_000;

function dueAt(snapshot: Snapshot): number {
  const { set, members } = snapshot;
  const here = backupsHere(snapshot);
  const good = here.findLastIndex(({ status }) => status?.phase !== 'Failed');
  const starts = [here[good]?.status?.startTime, set.status?.backup?.lastGood?.startTime].flatMap((time) => time ?? []);
  const last = Math.max(0, ...starts.map(Date.parse));
  const { holdings, problem } = currentSurvey(snapshot) ?? {};
  // The bucket may hold one that nothing here remembers.
  if (last === 0 && !holdings && problem === undefined) return Infinity;
  const isBehind = members.some(({ observation }) => observation?.backups?.arrears);
  const needsMending = holdings && (!holdings.lastGood || holdings.gap !== undefined) && !isBehind;
  const scheduled =
    last === 0 || !set.spec.backup ? 0 : (nextRunAfter(set.spec.backup, new Date(last))?.getTime() ?? Infinity);
  const failures = here.slice(good + 1);
  const pauseMs = Math.min(RETRY_MS.last, RETRY_MS.first * RETRY_MS.factor ** (failures.length - 1));
  const retry = Date.parse(failures.at(-1)?.status?.completionTime ?? '') + pauseMs || 0;
  return Math.max(retry, Math.min(scheduled, needsMending ? last + MENDS_EVERY_MS : Infinity));
}

export function planSchedule(snapshot: Snapshot, timers: Timers): Effect[] {
  const { set, policy, date } = snapshot;
  const settings = set.spec.backup;
  const isOn = settings?.schedule !== undefined && !policy.isStopped && set.status?.hasBeenReady === true;
  if (!isOn || set.metadata.deletionTimestamp || snapshot.backups.some(isOpen)) return [];
  const remainingMs = scheduleFault(settings) === undefined ? dueAt(snapshot) - date.getTime() : Infinity;
  if (!timers.isOver(Math.min(remainingMs, LOOK_AGAIN_MS))) return [];
  const { kind, metadata: root } = rootOf(set);
  const backup: Backup = {
    apiVersion: backups.apiVersion,
    kind: backups.kind,
    metadata: {
      name: `${root.name}-${stampOf(date).replace('T', '-').replace('Z', '')}`,
      namespace: root.namespace,
      labels: { [kind === 'Cluster' ? LABEL.cluster : LABEL.memberSet]: root.name, [LABEL.scheduled]: 'true' },
      annotations: NOT_FROM_GIT,
    },
    spec: { target: { kind: kind === 'Cluster' ? kind : 'MemberSet', name: root.name } },
  };
  return [create(backups, backup)];
}
