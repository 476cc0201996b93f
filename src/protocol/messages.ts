import { z } from 'zod';
import type { LeaderRecord } from '../api/record.ts';
import { leaderRecord, lineage, position } from '../api/record.ts';

/** Both sides ignore fields that they do not know, so this rises only when a field changes its meaning. */
export const PROTOCOL_VERSION = 1;
export const HEARTBEAT_MS = 500;

/** An agent outlives many operators. It stores and hands back all of a record, whatever it understands of it. */
const anyRecord = leaderRecord
  .extend({ change: z.looseObject({ kind: z.string(), from: z.string() }) })
  .loose() as z.ZodType as z.ZodType<LeaderRecord>;

/** An order is the whole intent and not a step towards it, so it may be lost, repeated or overtaken. */
export const order = z.object({
  /** Differs whenever anything else here does. */
  id: z.string(),
  record: anyRecord,
  upstream: z.object({ host: z.string(), address: z.string().optional() }).optional(),
  /** The MemberSet generation that the settings below come from. */
  generation: z.number(),
  parameters: z.record(z.string(), z.string()),
  detectionSeconds: z.number(),
  password: z.string().optional(),
});
export type Order = z.infer<typeof order>;

export const dataState = z.enum([
  'empty',
  /** Files that Baton did not make. They are left alone. */
  'foreign',
  /** Part of the way through an initialisation, a rewind or a copy. */
  'broken',
  /** Rewound or copied, and not yet consistent. */
  'catching-up',
  'intact',
]);

const seal = z.object({ position, lineage });
export type Seal = z.infer<typeof seal>;

const observation = z.object({
  podUid: z.string(),
  volumeId: z.string(),
  /** The record on the volume. `state`, `fenced` and `seal` speak of its epoch. */
  record: anyRecord.optional(),
  /** The last order received, and the last generation whose settings are in force. */
  orderId: z.string().optional(),
  generation: z.number().optional(),
  data: dataState,
  engine: z.enum(['stopped', 'up', 'hung', 'crashed']),
  state: z.enum(['changing', 'sealed', 'leader', 'follower']),
  /** It accepts and acknowledges no write. */
  fenced: z.boolean(),
  /** Where its log ends. Unset means unknown. */
  seal: seal.optional(),
  ready: z.boolean(),
  /** A follower receives its leader's log. */
  streaming: z.boolean(),
  /** Whom a leader streams to, and which of them are close enough to take over at once. */
  followers: z.array(z.string()),
  closeFollowers: z.array(z.string()),
  /** The serial of the last record whose rule is in force and covers every earlier write. */
  confirmedSerial: z.number().optional(),
  prepared: z.boolean(),
  leaving: z.boolean(),
  needsRestart: z.boolean(),
  activity: z.string().optional(),
  problem: z.string().optional(),
  rejectedParameters: z.string().optional(),
});
export type Observation = z.infer<typeof observation>;

export const toAgent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('obey'), order }),
  z.object({ type: z.literal('prepare'), epoch: z.number() }),
]);
export type ToAgent = z.infer<typeof toAgent>;

export const fromAgent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('observation'), protocol: z.number(), observation }),
  z.object({ type: z.literal('heartbeat') }),
]);
export type FromAgent = z.infer<typeof fromAgent>;
