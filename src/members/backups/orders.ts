import type { Backup } from '../../api/backup.ts';
import { isOpen } from '../../api/backup.ts';
import { followsSource } from '../../api/record.ts';
import { retentionSecondsOf } from '../../api/repository.ts';
import { digestOf } from '../../base/json.ts';
import type { BackupOrder, BackupReport } from '../../protocol/backups.ts';
import { hasServed } from '../datasets.ts';
import { memberNamed } from '../facts.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { accessTo, locationOf, ownerOf, repositoryIdOf } from './repository.ts';

/** Those that were begun into the present folder, oldest first. */
export function backupsHere(snapshot: Snapshot): Backup[] {
  const location = locationOf(snapshot);
  const here = snapshot.backups.filter(({ status }) => status?.id !== undefined && status.location === location);
  return here.toSorted((a, b) => ((a.status?.id ?? '') < (b.status?.id ?? '') ? -1 : 1));
}

function surveyorOf(snapshot: Snapshot): MemberView | undefined {
  const leader = memberNamed(snapshot, snapshot.regime.lastLeader(snapshot));
  return leader ?? (snapshot.record ? undefined : snapshot.members.find(({ observation }) => observation?.ready));
}

/** The bucket is read again after every backup, and for new settings or keys. */
function surveyIdOf(snapshot: Snapshot): string {
  const settings = snapshot.set.spec.backup;
  const last = backupsHere(snapshot).findLast((backup) => !isOpen(backup));
  return digestOf([
    settings && accessTo(snapshot, settings.repository).version,
    settings?.retention,
    last?.metadata.uid,
  ]);
}

/** Undefined unless it was made after the last backup, and with the present settings. */
export function currentSurvey(snapshot: Snapshot): BackupReport['survey'] {
  const survey = surveyorOf(snapshot)?.observation?.backups?.survey;
  return survey?.id === surveyIdOf(snapshot) ? survey : undefined;
}

/** `version` differs whenever the order does. A dataset that has never served leaves no trace in the bucket. */
export function backupOrderFor(snapshot: Snapshot, member: MemberView): { backup?: BackupOrder; version?: string } {
  const { set, record, roster } = snapshot;
  const [settings, dataset] = [set.spec.backup, (record ?? roster)?.datasetId];
  if (!settings || dataset === undefined || !hasServed(snapshot) || followsSource(record)) return {};
  const { place, version } = accessTo(snapshot, settings.repository);
  const agentRun = member.observation?.backups?.agentRun;
  const running = backupsHere(snapshot).find(
    ({ status }) => status?.phase === 'Running' && status.agentRun === agentRun,
  );
  const { uid = '', name = '' } = running?.metadata ?? {};
  const job = running && { uid, name, id: running.status?.id ?? '', startedAt: running.status?.startTime ?? '' };
  const survey =
    member === surveyorOf(snapshot)
      ? { id: surveyIdOf(snapshot), retentionSeconds: retentionSecondsOf(settings) }
      : undefined;
  const owner = ownerOf(set, settings.engineVersion);
  const uids = [set, ...snapshot.members.flatMap(({ claim }) => claim ?? [])].flatMap(
    ({ metadata }) => metadata.uid ?? [],
  );
  return {
    backup: { repositoryId: repositoryIdOf(settings.repository), place, owner, dataset, uids, job, survey },
    version: [version, uid, survey?.id, ...uids].join(':'),
  };
}
