/** Where backups are kept, when they are taken, and what a new dataset is recovered from. */
import { z } from 'zod';
import type { CelRule } from './schema.ts';
import { atMost, checked, text } from './schema.ts';

const matching = (maxLength: number, pattern: string, message: string): z.ZodString =>
  checked(text(maxLength), { rule: `self.matches('${pattern}')`, message });

export const ENDPOINT_PATTERN = '^(https?://[^/?#@ ]+/?)?$';

export const s3 = z.object({
  endpoint: matching(
    512,
    ENDPOINT_PATTERN,
    'write https:// or http:// and the server, such as https://s3.example.com:9000, with no bucket and no login',
  )
    .optional()
    .describe("The default is Amazon's."),
  bucket: matching(
    255,
    '^[A-Za-z0-9][-A-Za-z0-9._]*$',
    "write the bucket's name alone, without s3:// or a path: a folder goes into prefix",
  ),
  prefix: matching(
    512,
    '^/?([-A-Za-z0-9_=][-A-Za-z0-9_=.]*(/|$))*$',
    "write folders of letters, digits, '-', '_', '=' and '.', none of which is empty or begins with a dot",
  )
    .optional()
    .describe('A folder in the bucket. Each dataset gets a folder of its own below it.'),
  region: matching(63, '^[-A-Za-z0-9]*$', 'write a region, such as eu-west-1')
    .optional()
    .describe('The default is us-east-1.'),
  addressing: z
    .enum(['Path', 'VirtualHost'])
    .optional()
    .describe('The default is Path with an endpoint, and otherwise VirtualHost.'),
  secretName: matching(253, '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$', 'write the name of a Secret in this namespace')
    .optional()
    .describe(
      'A Secret with the label baton.dev/watch, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and perhaps AWS_SESSION_TOKEN and ca.crt.',
    ),
  encryption: checked(
    z.object({
      type: z.enum(['AES256', 'aws:kms']),
      kmsKeyId: text(2048)
        .regex(/^[!-~]+$/)
        .optional(),
    }),
    { rule: "!has(self.kmsKeyId) || self.type == 'aws:kms'", message: 'kmsKeyId needs the type aws:kms' },
  )
    .optional()
    .describe("By the server. The default is the bucket's own."),
});
export type S3 = z.infer<typeof s3>;

const repository = z.object({ s3 });
export type Repository = z.infer<typeof repository>;

/** With a slash at its end, unless it is empty. */
export const folderOf = ({ prefix = '' }: S3): string => prefix.replace(/^\//, '').replace(/([^/])$/, '$1/');

export const urlOf = (settings: S3): string => `s3://${settings.bucket}/${folderOf(settings)}`;

export const backupSettings = z.object({
  repository,
  schedule: text(128)
    .min(1)
    .optional()
    .describe('Five fields of cron, such as "0 3 * * *". Without it, only a Backup that you create is taken.'),
  timeZone: text(64).min(1).optional().describe('Of the schedule, such as Europe/Berlin. The default is UTC.'),
  retention: matching(
    8,
    '^[1-9][0-9]{0,4}[hdw]$',
    'write 1 or more hours, days or weeks, such as 48h, 14d or 8w. There is no m, which could mean minutes or months',
  )
    .optional()
    .describe('How far back a recovery must reach, such as 14d. Without it nothing is ever removed.'),
});
export type BackupSettings = z.infer<typeof backupSettings>;

const UNIT_SECONDS: Record<string, number> = { h: 3600, d: 86_400, w: 604_800 };

export const retentionSecondsOf = ({ retention }: BackupSettings): number | undefined =>
  retention === undefined ? undefined : parseInt(retention, 10) * (UNIT_SECONDS[retention.slice(-1)] ?? Infinity);

export const TIME_PATTERN =
  '^[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]{1,9})?(Z|[+-][0-9]{2}(:[0-9]{2})?)$';

/** Takes what fits the pattern. Undefined if the calendar has no such time. */
export function instantOf(time: string): number | undefined {
  const ms = Date.parse(time.replace(' ', 'T').replace(/([+-]\d\d)$/, '$1:00'));
  const day = time.slice(0, 10);
  return Number.isNaN(ms) || !new Date(day).toISOString().startsWith(day) ? undefined : ms;
}

export const recoveryShape = {
  repository: repository.optional().describe('It is only read. The default is backup.repository.'),
  dataset: matching(63, '^[A-Za-z0-9]+$', "write a dataset's id, which is the name of a folder below the prefix")
    .optional()
    .describe('The default is the latest of this name and namespace, or of the only Cluster that has written there.'),
  backup: matching(280, '^[A-Za-z0-9][-A-Za-z0-9.]*$', "write a Backup's name, or its id in the bucket")
    .optional()
    .describe('Recovers to the end of this backup. With targetTime, it is the one to start from.'),
  targetTime: matching(40, TIME_PATTERN, 'write a time with its zone, in quotes, such as "2026-01-31T14:05:00Z"')
    .optional()
    .describe('Recovers what was committed up to then. The default is the latest state.'),
  ifMissing: z
    .enum(['Fail', 'Initialize'])
    .optional()
    .describe('What to do if the repository answers, and holds no backup. The default is Fail.'),
};
export const recoveryRule: CelRule = {
  rule: "!has(self.ifMissing) || self.ifMissing == 'Fail' || !(has(self.dataset) || has(self.backup) || has(self.targetTime))",
  message: 'a recovery that names a dataset, a backup or a time must find it: remove ifMissing',
};
export type Recovery = z.infer<z.ZodObject<typeof recoveryShape>>;

export const identity = z
  .object({
    annotations: atMost(16, z.record(z.string(), text(2048)))
      .optional()
      .describe("Only those that the Engine's identityAnnotations allow."),
  })
  .describe('Gives the members a ServiceAccount of their own, for a cloud identity. A change restarts them.');

export const backupSummary = z
  .object({
    dataset: text(63),
    location: z.string().describe("The dataset's folder in the bucket."),
    count: z.int32().describe('How many whole backups it holds.'),
    lastGood: z.object({ name: z.string(), startTime: text(40), completionTime: text(40) }).optional(),
    earliestRecoverableTime: text(40)
      .optional()
      .describe('With a log, any time from this on can be recovered. Without one, it is that of the oldest backup.'),
  })
  .describe('What the bucket held when a member last read it.');
export type BackupSummary = z.infer<typeof backupSummary>;

export const recoveredFrom = z
  .object({ dataset: text(63).optional(), backup: z.string().optional().describe('Its id in the bucket.') })
  .describe('What the recovery began from. Both are unset if it found nothing, and started empty.');
export type RecoveredFrom = z.infer<typeof recoveredFrom>;
