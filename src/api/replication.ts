import { z } from 'zod';
import { checked, text } from './schema.ts';
import { drainDeadlineSeconds, statelessUpdate } from './tiers.ts';

export const MAX_REPLICAS = 15;
const MAX_STATELESS_REPLICAS = 200;
export const DEFAULT_REPLICAS = 3;
export const DEFAULT_DETECTION_SECONDS = 2;
export const DEFAULT_MAX_ROLLOUTS = 10;

export const replicas = z
  .int32()
  .min(0)
  .max(MAX_STATELESS_REPLICAS)
  .describe('How many members to run: 1 to 15, or 0 to 200 where stateless. The default is 3.');

export const durability = z.enum(['Required', 'Preferred', 'Async']);
export type Durability = z.infer<typeof durability>;

export const failover = z.object({
  mode: z
    .enum(['Automatic', 'Manual'])
    .optional()
    .describe('With Manual, Baton waits for a failed leader to return. The default is Automatic.'),
  detectionSeconds: z
    .int32()
    .min(2)
    .max(600)
    .optional()
    .describe('How long a leader may be silent before it is replaced. The default is 2.'),
});

const updating = z.object({
  strategy: z
    .enum(['Serial', 'BestEffortParallel', 'Parallel'])
    .optional()
    .describe('One member at a time (the default), as many as a majority can spare, or all at once.'),
  minReadySeconds: z
    .int32()
    .min(0)
    .max(86_400)
    .optional()
    .describe('How long a restarted member must stay healthy before the rollout goes on. The default is 0.'),
  ...statelessUpdate,
  drainDeadlineSeconds: drainDeadlineSeconds.optional(),
});

const isZero = (field: string): string =>
  `has(self.${field}) && (type(self.${field}) == int ? self.${field} == 0 : self.${field} == '0%')`;

export const update = checked(updating, {
  rule: `!(${isZero('maxSurge')} && ${isZero('maxUnavailable')})`,
  message: 'with maxSurge and maxUnavailable both at zero, no member could ever be replaced: raise one',
});
export type Strategy = NonNullable<z.infer<typeof update>['strategy']>;

export const retire = z
  .array(text(63))
  .max(64)
  .describe('Members to remove, by pod name. Others take their place, up to replicas.');

const fate = z.enum(['Retain', 'Delete']).optional();

export const retention = z.object({
  whenDeleted: fate.describe('What becomes of the claims and generated Secrets. The default is Retain.'),
  whenScaled: fate.describe('What becomes of the claims of a member that has left. The default is Retain.'),
});

export const paused = z.boolean().describe('Holds back planned changes. Failover, volume growth and deletion go on.');

export const stopped = z.boolean().describe('Removes the pods, and keeps the volumes.');

export const restartedAt = text(64).describe('Any change of this text restarts every member once.');

export const memberStatus = z.object({
  name: text(63),
  role: text(63).optional(),
  ready: z.boolean(),
  available: z.boolean().optional().describe('Where members drain or are stateless: whether it takes new clients.'),
  revision: text(63).optional(),
});
export type MemberStatus = z.infer<typeof memberStatus>;

export const runningOperations = z
  .array(z.object({ name: text(253), uid: text(63), verb: text(32), isFromGit: z.boolean().optional() }))
  .describe('The Operations that are under way.');
export type RunningOperation = z.infer<typeof runningOperations>[number];

export const MAX_BEGUN_FROM_GIT = 256;

export const begunFromGit = z
  .array(z.object({ name: text(253), uid: text(63) }))
  .describe(`The last ${MAX_BEGUN_FROM_GIT} Operations that a GitOps tool applied, so that none runs a second time.`);
export type BegunFromGit = z.infer<typeof begunFromGit>;

/** What a MemberSet reports, and a Cluster repeats for each component. */
export const setSummary = z.object({
  leader: text(63).optional().describe('The pod that is seen serving as leader.'),
  members: z.array(memberStatus),
  durability: durability.optional(),
  replicas: z.int32(),
  readyReplicas: z.int32(),
  availableReplicas: z
    .int32()
    .describe('Those that are ready and take new clients, and where stateless have done so for minReadySeconds.'),
  updatedReplicas: z.int32(),
  currentRevision: text(63).describe('The last revision that every member ran.'),
  updateRevision: text(63).describe('The revision that the spec asks for.'),
});
export type SetSummary = z.infer<typeof setSummary>;

/** Two members cannot spare one for a required copy, so they prefer it. */
export function defaultDurability(count: number, offered: Durability[]): Durability | undefined {
  return count === 2 && offered.includes('Preferred') ? 'Preferred' : offered[0];
}
