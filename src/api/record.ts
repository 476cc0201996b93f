import { z } from 'zod';
import { counter, text } from './schema.ts';

export const RECORD_FORMAT = 1;

const member = text(63);

/** A place in an engine's log, in decimal, because it can exceed 2^53. */
export const position = text(40).regex(/^[0-9]+$/);

const rule = z.object({
  members: z.array(member).describe('The members that may acknowledge a write.'),
  copies: z.int32().min(1).describe('How many of them hold an acknowledged write, the leader included.'),
});
export type Rule = z.infer<typeof rule>;

export const lineage = z.array(z.object({ epoch: counter, start: position }));
/** Which epoch wrote each stretch of a log, oldest first. */
export type Lineage = z.infer<typeof lineage>;

const change = z.object({
  kind: z.enum(['Bootstrap', 'ColdStart', 'Handover', 'FailedHandover', 'Failover']),
  cause: text(63).describe('One word for why it began.'),
  detail: z.string().describe('The same as a sentence.'),
  from: member.describe('The last member chosen to lead. While its data is intact it holds every acknowledged write.'),
  to: member.optional().describe('The member that should lead next, if it can.'),
  avoid: member.optional().describe('The candidate that failed to take over.'),
  lossy: z.boolean().optional().describe('The leader was chosen without a full count, under Async durability.'),
  at: text(40),
  streak: counter.describe('How many changes of this kind came in a row. It sets the back-off.'),
});
export type Change = z.infer<typeof change>;

/** Whether every member is sealed in order to be stopped. */
export const isHalt = ({ kind, cause }: Change): boolean => kind === 'ColdStart' && cause === 'Halt';

export const leaderRecord = z.object({
  format: z.int32(),
  datasetId: text(63).describe('The identity of the data. It outlives this object.'),
  epoch: counter.describe('Rises before every choice of a leader.'),
  serial: counter.describe('Rises with every change to this record.'),
  leader: member.optional().describe('Unset while the members are sealed.'),
  ...rule.shape,
  earlier: z.array(rule).describe('Older rules that still bind, until the leader confirms the present one.'),
  volumes: z.record(member, text(63)).describe('The volume that each member is known by.'),
  lineage: lineage.describe('Where each recent epoch began to write.'),
  change: change.describe('The latest change of leader, finished or not.'),
});
export type LeaderRecord = z.infer<typeof leaderRecord>;

/** Stands for the last leader, where that is a server outside Baton that never becomes a member. */
export const THE_SOURCE = 'the source';

/** Epoch 0 is led by a server outside Baton, the source. Every member follows it, and none takes a write. */
export const followsSource = (record: LeaderRecord | undefined): boolean => record?.epoch === 0;

/** From the seal before a halt until a leader is chosen after it. */
export const isHalted = (record: LeaderRecord | undefined): boolean =>
  record !== undefined && record.leader === undefined && isHalt(record.change);
