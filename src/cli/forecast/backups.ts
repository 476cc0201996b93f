import type { MemberSet } from '../../api/member-set.ts';
import type { BackupSettings } from '../../api/repository.ts';
import { retentionSecondsOf, urlOf } from '../../api/repository.ts';

const placeOf = ({ repository: { s3 } }: BackupSettings): string => `${s3.endpoint ?? ''} ${urlOf(s3)}`;
const reachOf = (settings: BackupSettings): number => retentionSecondsOf(settings) ?? Infinity;

/** These edits restart nobody, and so have no step that would show what they cost. */
export function backupWarnings(before: MemberSet, after: MemberSet | undefined): string[] {
  const [old, next] = [before.spec.backup, after?.spec.backup];
  if (!old || !after) return [];
  const left = `What ${urlOf(old.repository.s3)} holds stays there, and no longer expires.`;
  if (!next) return [`Backups stop. ${left}`];
  if (placeOf(old) !== placeOf(next))
    return [`The repository changes. Nothing can be recovered from a new one before its first backup. ${left}`];
  return reachOf(next) < reachOf(old)
    ? [`Backups that a recovery of the last ${next.retention} does not need are removed from the bucket at once.`]
    : [];
}
