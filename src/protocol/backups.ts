/** What an agent is told of backups, and what it reports. Only pods ever reach the bucket. */
import { z } from 'zod';
import { recoveredFrom, recoveryShape, s3 } from '../api/repository.ts';

/** A repository, with what its Secret holds. Without keys, the pod's cloud identity opens it. */
export const place = z.object({
  s3,
  keys: z
    .object({ accessKeyId: z.string(), secretAccessKey: z.string(), sessionToken: z.string().optional() })
    .optional(),
  authority: z.string().optional(),
});
export type Place = z.infer<typeof place>;

/** The set that writes a dataset, or that is to recover one. */
export const owner = z.object({
  namespace: z.string(),
  set: z.string(),
  engine: z.string(),
  driver: z.string(),
  version: z.string().optional(),
});
export type Owner = z.infer<typeof owner>;

const backupJob = z.object({ uid: z.string(), name: z.string(), id: z.string(), startedAt: z.string() });
export type BackupJob = z.infer<typeof backupJob>;

/** No volume stores it. */
export const backupOrder = z.object({
  /** Differs whenever the repository does. */
  repositoryId: z.string(),
  /** Unset while its Secret cannot be used. */
  place: place.optional(),
  owner,
  dataset: z.string(),
  /** Of the set and its claims. Copies of its volumes have none of them, whatever their names. */
  uids: z.array(z.string()),
  job: backupJob.optional(),
  /** For the one member that reads the bucket for status, and removes what has expired. A new id has it do so again. */
  survey: z.object({ id: z.string(), retentionSeconds: z.number().optional() }).optional(),
});
export type BackupOrder = z.infer<typeof backupOrder>;

const { repository: _, ...goal } = recoveryShape;

const recoveryRequest = z.object({
  ...goal,
  place,
  owner,
  /** Whether the place is only where this set's own backups go, and so says nothing of whose data is wanted. */
  isOwnPlace: z.boolean(),
});
export type RecoveryRequest = z.infer<typeof recoveryRequest>;

/** While a member has one, it starts on nothing else. With neither a request nor `startsEmpty`, it waits. */
export const recoveryOrder = z.object({
  /** Differs whenever it asks for other data. */
  id: z.string(),
  request: recoveryRequest.optional(),
  startsEmpty: z.boolean().optional(),
});
export type RecoveryOrder = z.infer<typeof recoveryOrder>;

/** What a volume stores of one, since it holds keys. */
export const HELD_RECOVERY: RecoveryOrder = { id: 'held' };

/** Part of a recovery's failure that time may mend. */
export const NO_LATER_COMMIT = 'the archive has no commit after it';

const holdings = z.object({
  count: z.number(),
  /** Backups before this one are no longer in the bucket. */
  oldestId: z.string().optional(),
  lastGood: z.object({ name: z.string(), startTime: z.string(), completionTime: z.string() }).optional(),
  earliestTime: z.string().optional(),
  /** The first file of the log that is missing after the last good backup. */
  gap: z.string().optional(),
  /** Why what has expired could not be removed. */
  retentionProblem: z.string().optional(),
});
export type Holdings = z.infer<typeof holdings>;

export const backupReport = z.object({
  /** A backup does not outlive the process that began it. */
  agentRun: z.string(),
  repositoryId: z.string().optional(),
  job: z
    .object({
      uid: z.string(),
      readBytes: z.number(),
      storedBytes: z.number(),
      completedAt: z.string().optional(),
      failure: z.string().optional(),
    })
    .optional(),
  survey: z.object({ id: z.string(), holdings: holdings.optional(), problem: z.string().optional() }).optional(),
  /** Set while log piles up on its volume. */
  arrears: z.object({ problem: z.string().optional(), isDiscarding: z.boolean() }).optional(),
  recovery: z.object({ id: z.string(), step: z.string().optional(), failure: z.string().optional() }).optional(),
  recoveredFrom: recoveredFrom.optional(),
});
export type BackupReport = z.infer<typeof backupReport>;
