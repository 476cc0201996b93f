import { z } from 'zod';
import { counter, text } from './schema.ts';

export const ROSTER_FORMAT = 1;

const member = text(63);

const seat = z.object({
  volumeId: text(63).optional().describe('The only volume that may run this member. Unset until one is seen.'),
  isFounder: z.boolean().describe('Whether this volume is one that the group began with.'),
  isJoining: z.boolean(),
  wasAskedToLeave: z.boolean().optional().describe('A removal that was taken back may land all the same.'),
  isVoter: z.boolean().describe('As last seen.'),
});
export type Seat = z.infer<typeof seat>;

const task = z.object({
  id: counter,
  action: z.enum(['switchover', 'memberJoin', 'promote', 'memberLeave']),
  runner: member,
  target: member,
  detail: z.string().describe('Why it was asked for.'),
  failures: counter.describe('How many tasks have failed in a row. It sets the back-off.'),
  failure: z
    .object({ message: z.string(), at: text(40), generation: counter })
    .optional()
    .describe('Set once it has failed. Then nobody runs it.'),
});
export type Task = z.infer<typeof task>;

const refounding = z.object({
  serial: counter.describe('Of the roster that began it.'),
  member: member.describe('The member whose data is kept.'),
  isDone: z.boolean().describe('Until it is, no engine runs.'),
});
export type Refounding = z.infer<typeof refounding>;

export const roster = z.object({
  format: z.int32(),
  datasetId: text(63).describe('The identity of the data. It outlives this object.'),
  serial: counter.describe('Rises with every change to this roster.'),
  founders: z.array(member).describe('The members that the group began with.'),
  isRecovered: z.boolean().optional().describe('Whether every founder begins from one backup.'),
  seats: z.record(member, seat).describe('The members whose engine may run.'),
  leader: member.optional().describe('The member that was last seen to lead.'),
  task: task.optional().describe('The one action that is under way, or that failed last.'),
  refounding: refounding.optional().describe('The last forced failover, which founds the group anew.'),
});
export type Roster = z.infer<typeof roster>;

export const underWay = (current: Roster | undefined): Refounding | undefined =>
  current?.refounding?.isDone === false ? current.refounding : undefined;
