/** The agent gives its courier one errand, with its terms on standard input. The courier answers on standard output, a line at a time. */
import type { Lineage } from '../api/record.ts';
import type { RecoveredFrom } from '../api/repository.ts';
import type { BackupJob, BackupOrder, Holdings, Place, RecoveryRequest } from './backups.ts';
import type { Assignment } from './messages.ts';

export type Destination = Pick<BackupOrder, 'owner' | 'dataset' | 'uids'> & { place: Place };

/** Each kind of errand: what it is told, what it says on the way, and what it ends with. */
export interface Errands {
  backUp: {
    terms: Destination & { job: BackupJob; lineage: Lineage; assignment?: Assignment };
    progress: { readBytes: number; storedBytes: number };
    result: { readBytes: number; storedBytes: number; completedAt: string };
  };
  archive: {
    /** The writer stores its log. Any other member only stores what the writer has passed over. */
    terms: Destination & { lineage: Lineage; isWriter: boolean; lingerMs: number };
    progress: { shipped: string };
    result: object;
  };
  survey: { terms: Destination & { lineage: Lineage; retentionSeconds?: number }; progress: never; result: Holdings };
  recover: {
    /** Without a request it only clears what an earlier one left. */
    terms: { request?: RecoveryRequest; assignment?: Assignment };
    progress: { step: string };
    result: RecoveredFrom;
  };
}
export type ErrandKind = keyof Errands;

export type Answer<Kind extends ErrandKind> =
  | { progress: Errands[Kind]['progress'] }
  | { result: Errands[Kind]['result'] }
  | { failure: string };
