import { z } from 'zod';
import type { Kind } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { resources } from './cluster.ts';
import { version } from './engine.ts';
import { MAX_PARAMETERS } from './member-set.ts';
import { rbdName } from './rbd-mirror.ts';
import { replicas, retire } from './replication.ts';
import type { CelRule, Resource } from './schema.ts';
import { ageColumn, API_VERSION, atMost, checked, conditions, objectName, quantity, text } from './schema.ts';
import { rebalancing } from './tiers.ts';
import { work } from './work.ts';

export const DEFAULT_TIMEOUT_SECONDS = 3600;
const MAX_SECONDS = 366 * 86_400;

const member = text(63).min(1);
const component = text(63).min(1).optional().describe('It may be left out where the Cluster has only one.');
const some = (what: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(member).min(1).max(128).optional().describe(what);

export const IMAGE_VERBS = ['promote', 'demote', 'resync'] as const;
export type ImageVerb = (typeof IMAGE_VERBS)[number];
/** Each has a line in status. */
export const MAX_IMAGES = 2000;
const MAX_NAMED_IMAGES = 500;

const onImages = (
  force: string,
): z.ZodObject<{
  pool: z.ZodString;
  images: z.ZodOptional<z.ZodArray<z.ZodString>>;
  force: z.ZodOptional<z.ZodBoolean>;
}> =>
  z.object({
    pool: rbdName,
    images: z.array(rbdName).min(1).max(MAX_NAMED_IMAGES).optional().describe('The default is every mirrored image.'),
    force: z.boolean().optional().describe(force),
  });

const verbs = z.object({
  restart: z
    .object({ components: some('Every member of these components.'), members: some('These members, by pod name.') })
    .describe('Restarts each member once, the leader last. The default is all of them.'),
  switchover: z
    .object({ component, candidate: member.optional().describe('The default is the fittest follower.') })
    .describe('Passes the lead from a healthy leader, and loses no write.'),
  failover: z
    .object({
      component,
      candidate: member.optional().describe('The default is the member that answers and has the most writes.'),
      expectedEpoch: z
        .int32()
        .min(0)
        .optional()
        .describe('It fails in any other epoch. The epoch rises before each choice of a leader.'),
      acceptDataLoss: z
        .boolean()
        .optional()
        .describe('Goes ahead although acknowledged writes may be lost, and the old leader may still be writing.'),
    })
    .describe('Overrides a refused failover or a lost quorum. It runs at once.'),
  rebuild: z
    .object({ member: member.describe('By pod name.') })
    .describe("Deletes a follower's claims, and gives it new ones and a fresh copy. It runs at once."),
  scale: checked(
    z.object({
      component,
      replicas: replicas.optional().describe('How many members to run.'),
      retire: retire.optional().describe('Members to remove, by pod name. They are added to those in the spec.'),
    }),
    { rule: 'has(self.replicas) || has(self.retire)', message: 'give replicas, retire or both' },
  ).describe('Changes the number of members.'),
  resize: z
    .object({ component, resources: resources.describe('Amounts that are left out stay as they are.') })
    .describe('Changes CPU and memory, in place where that can be done.'),
  expandVolume: z
    .object({
      component,
      volume: text(20).optional().describe("Which of a MemberSet's claim templates. The default is the first."),
      size: quantity,
    })
    .describe("Grows every member's volume."),
  upgrade: z
    .object({
      version: version.optional().describe('For a Cluster. The default is the newest of its major version.'),
      image: text(512).min(1).optional().describe("For a MemberSet: the engine container's new image."),
    })
    .describe('Moves to a newer version, and to what the Engine now says.'),
  reconfigure: checked(
    z.object({
      component,
      parameters: atMost(MAX_PARAMETERS, z.record(z.string(), z.unknown()))
        .optional()
        .describe('Strings, numbers or booleans. Parameters that are left out stay as they are.'),
      reset: z.array(text(128)).min(1).max(MAX_PARAMETERS).optional().describe('These return to their defaults.'),
    }),
    { rule: 'size(dyn(self)) > (has(self.component) ? 1 : 0)', message: 'give parameters, reset or both' },
  ).describe("Changes the engine's parameters."),
  stop: z.object({}).describe('Removes the pods, and keeps the volumes.'),
  start: z.object({}).describe('Starts what was stopped.'),
  rotateCredentials: z.object({}).describe("Gives the application a new password, in the Cluster's Secret."),
  rebalance: z
    .object({
      component: text(63).min(1).optional().describe('The default is the one that clients are sent to.'),
      ...rebalancing.shape,
    })
    .describe('Evens out the sessions of a broker that can move them.'),
  promote: onImages(
    'Asks no other site, and runs at once. Writes may be lost, and both sites may be primary.',
  ).describe('Makes images primary at this site, once the other site has demoted them and their last write is here.'),
  demote: onImages('Waits neither for clients to close an image, nor for the other site to follow it.').describe(
    'Makes images read-only at this site, so that the other can promote them.',
  ),
  resync: onImages('Demotes an image first, where it is primary at both sites.').describe(
    "Discards this site's copy of images, and copies them anew from the primary.",
  ),
});
export type VerbFields = z.infer<typeof verbs>;
export type VerbName = keyof VerbFields;

export const VERB_NAMES = Object.keys(verbs.shape) as VerbName[];

const fields = z.object({
  target: z.object({
    kind: z.enum(['Cluster', 'MemberSet', 'RbdMirror']).optional().describe('The default is Cluster.'),
    name: objectName.describe("In the Operation's own namespace."),
  }),
  ...verbs.partial().shape,
  timeoutSeconds: z
    .int32()
    .min(1)
    .max(MAX_SECONDS)
    .optional()
    .describe('How long it may wait for its turn, and then how long it may run. The default is 3600.'),
  ttlSecondsAfterFinished: z
    .int32()
    .min(0)
    .max(MAX_SECONDS)
    .optional()
    .describe('When to delete it. The default is never.'),
  cancel: z.boolean().optional().describe('Stops it, and puts back what it changed in the spec where that is safe.'),
});

const fixed = (field: string): CelRule => ({
  rule: `has(self.${field}) == has(oldSelf.${field}) && (!has(self.${field}) || self.${field} == oldSelf.${field})`,
  message: `${field} cannot change: set cancel, and create another Operation`,
});

const IS_MIRROR = "(has(self.target.kind) && self.target.kind == 'RbdMirror')";
const IS_ON_IMAGES = `(${IMAGE_VERBS.map((name) => `has(self.${name})`).join(' || ')})`;

const spec = checked(
  fields,
  {
    rule: `${VERB_NAMES.map((name) => `(has(self.${name}) ? 1 : 0)`).join(' + ')} == 1`,
    message: `give exactly one verb, such as restart: {}. The verbs are ${VERB_NAMES.join(', ')}`,
  },
  {
    rule: `${IS_MIRROR} || !${IS_ON_IMAGES}`,
    message: 'promote, demote and resync are for an RbdMirror: set target.kind to that',
  },
  {
    rule: `!${IS_MIRROR} || has(self.restart) || ${IS_ON_IMAGES}`,
    message: 'an RbdMirror takes only promote, demote, resync and restart: for anything else, edit its spec',
  },
  ...Object.keys(fields.shape)
    .filter((field) => field !== 'cancel')
    .map(fixed),
  {
    rule: '!has(oldSelf.cancel) || !oldSelf.cancel || (has(self.cancel) && self.cancel)',
    message: 'cancel cannot be taken back: create another Operation',
  },
);
export type OperationSpec = z.infer<typeof spec>;

export const memberProgress = z.object({
  name: z.string().describe("A member's, or an image's."),
  phase: z.enum(['Pending', 'Running', 'Succeeded', 'Failed']),
  message: z.string().optional(),
});
export type MemberProgress = z.infer<typeof memberProgress>;

const phase = z.enum(['Pending', 'Running', 'Succeeded', 'Failed', 'Cancelling', 'Cancelled']);
export type OperationPhase = z.infer<typeof phase>;

const status = z.object({
  observedGeneration: z.number().int().optional(),
  verb: text(32).optional(),
  phase: phase.optional(),
  reason: text(63).optional().describe('One word for why it waits, or how it ended.'),
  message: z.string().optional().describe('The same as a sentence.'),
  progress: text(16).optional().describe('How many of its members are done, such as "2/3".'),
  members: z.array(memberProgress).optional(),
  startTime: text(40).optional(),
  completionTime: text(40).optional(),
  conditions: conditions.optional().describe('Complete or Failed, once it has ended. A cancelled one is Failed.'),
  sequence: text(40).optional().describe('Orders Operations that were created within the same second.'),
  specDigest: text(16).optional().describe("Of the target's spec as last seen, so that an edit is noticed."),
  work: work.optional().describe('What it has set out to do.'),
});
export type OperationStatus = z.infer<typeof status>;

export interface Operation extends KubeObject {
  spec: OperationSpec;
  status?: OperationStatus;
}

export const verbOf = (operation: Pick<Operation, 'spec'>): VerbName | undefined =>
  VERB_NAMES.find((name) => operation.spec[name] !== undefined);

export const hasEnded = (operation: Operation): boolean =>
  ['Succeeded', 'Failed', 'Cancelled'].includes(operation.status?.phase ?? '');

export const isBlocked = (operation: Operation): boolean =>
  operation.status?.reason === 'Blocked' && !hasEnded(operation);

/** "Running" would hide that nothing moves. */
export const stateOf = (operation: Operation): string =>
  isBlocked(operation) ? 'Blocked' : (operation.status?.phase ?? 'Pending');

export const operations: Kind<Operation> = {
  apiVersion: API_VERSION,
  kind: 'Operation',
  plural: 'operations',
  namespaced: true,
};

export const operationResource: Resource = {
  kind: operations,
  shortName: 'bop',
  description: 'One job on a Cluster, a MemberSet or an RbdMirror: queued, with progress for each member or image.',
  spec,
  status,
  rules: [],
  columns: [
    { name: 'Target', type: 'string', jsonPath: '.spec.target.name' },
    { name: 'Verb', type: 'string', jsonPath: '.status.verb' },
    { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
    { name: 'Progress', type: 'string', jsonPath: '.status.progress' },
    { name: 'Reason', type: 'string', jsonPath: '.status.reason' },
    ageColumn,
    { name: 'Message', type: 'string', jsonPath: '.status.message', priority: 1 },
  ],
};
