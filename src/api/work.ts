/**
 * What a running Operation has set out to do, as its status stores it. Each part names the very pod, claim, epoch or
 * generation that it is for. So it takes effect once, however often it is read, and by whichever operator process.
 */
import { z } from 'zod';
import type { Pinned } from './cluster.ts';
import { counter, passedOn, text } from './schema.ts';
import { rebalancing } from './tiers.ts';

export const WORK_FORMAT = 1;

const name = text(63);
const uid = text(63);
const epoch = counter.describe("The record's epoch, or the roster's serial, when it was asked for.");

const failover = z.object({ epoch, candidate: name.optional(), acceptDataLoss: z.boolean() });
export type FailoverRequest = z.infer<typeof failover>;

const request = z.object({
  restart: z.array(uid).optional().describe('The pods to replace.'),
  switchover: z.object({ epoch, from: name, candidate: name.optional() }).optional(),
  failover: failover.optional(),
  rebuild: z.array(uid).optional().describe('The claims to replace.'),
  rebalance: z.object({ podUid: uid.describe('The pod that runs it.'), settings: rebalancing }).optional(),
});
/** What the MemberSet controller is asked for. */
export type Request = z.infer<typeof request>;

const change = z.object({
  path: z.array(z.string()).describe('Below spec.'),
  value: z.unknown().optional().describe('Unset removes the field.'),
  previous: z.unknown().optional(),
});
export type FieldChange = z.infer<typeof change>;

const edit = z.object({
  generation: counter.describe("The target's generation that it is made to."),
  changes: z.array(change),
  implied: z
    .array(z.array(z.string()))
    .optional()
    .describe('Fields that the spec left out. A cancel sets them to what was in force, and then removes them.'),
  pinned: passedOn<Pinned>('What the Cluster is to pin.').optional(),
  previousPinned: passedOn<Pinned>('What it had pinned.').optional(),
});
export type Edit = z.infer<typeof edit>;

export const work = z.object({
  format: z.int32(),
  targetUid: uid,
  sets: z.array(name).describe('The MemberSets that it concerns.'),
  members: z.array(name).optional().describe('The members that it concerns, if not all of theirs.'),
  request: request.optional(),
  edit: edit.optional(),
  secrets: z.record(z.string(), text(40)).optional().describe('The resourceVersion of each Secret to change.'),
  ending: z
    .object({ phase: z.enum(['Failed', 'Cancelled']), reason: text(63), message: z.string() })
    .optional()
    .describe('How it will end, once it has wound down.'),
});
export type Work = z.infer<typeof work>;
