import { z } from 'zod';
import type { Kind } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Resource } from './schema.ts';
import { ageColumn, API_VERSION, checked, conditions, reference, text, unchanged } from './schema.ts';

export const DEFAULT_BACKUP_SECONDS = 86_400;

const spec = checked(
  z.object({
    target: z.object({
      kind: z.enum(['Cluster', 'MemberSet']).optional().describe('The default is Cluster.'),
      name: reference,
    }),
    timeoutSeconds: z.int32().min(1).optional().describe('From its creation. The default is a day.'),
  }),
  unchanged('a Backup cannot change: create another'),
);

const bytes = z.number().int().min(0);

const status = z.object({
  phase: z.enum(['Pending', 'Running', 'Succeeded', 'Failed', 'Expired']).optional(),
  observedGeneration: z.number().int().optional(),
  reason: text(63).optional(),
  message: z.string().optional(),
  id: z.string().optional().describe('Its folder in the bucket, below backups/.'),
  location: z.string().optional().describe("Its dataset's folder in the bucket."),
  member: text(63).optional().describe('The member that it is taken from.'),
  agentRun: text(63).optional().describe("The one run of that member's agent that may take it."),
  readBytes: bytes.optional(),
  storedBytes: bytes.optional().describe('After compression.'),
  startTime: text(40).optional(),
  completionTime: text(40).optional(),
  conditions: conditions.optional(),
});
export type BackupStatus = z.infer<typeof status>;

export interface Backup extends KubeObject {
  spec: z.infer<typeof spec>;
  status?: BackupStatus;
}

export const backups: Kind<Backup> = { apiVersion: API_VERSION, kind: 'Backup', plural: 'backups', namespaced: true };

export const isOpen = ({ status }: Backup): boolean => ['Pending', 'Running'].includes(status?.phase ?? 'Pending');

export const backupResource: Resource = {
  kind: backups,
  shortName: 'bbk',
  description: 'One copy of a Cluster, in its repository. Deleting this object removes nothing from the bucket.',
  spec,
  status,
  rules: [
    {
      rule: 'size(self.metadata.name) <= 128',
      message: 'metadata.name becomes part of a folder in the bucket: give the Backup a name of at most 128 characters',
    },
  ],
  columns: [
    { name: 'Target', type: 'string', jsonPath: '.spec.target.name' },
    { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
    { name: 'Member', type: 'string', jsonPath: '.status.member' },
    { name: 'Completed', type: 'string', jsonPath: '.status.completionTime' },
    ageColumn,
    { name: 'Message', type: 'string', jsonPath: '.status.message', priority: 1 },
  ],
};
