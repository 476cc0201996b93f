/** What stateless sets, drains and sets that depend on each other add to a spec and a status. */
import { z } from 'zod';
import { checked, objectName, port, text } from './schema.ts';

export const POOL_FORMAT = 1;
export const DEFAULT_SURGE = '25%';
export const DEFAULT_DRAIN_SECONDS = 600;
export const DEFAULT_HISTORY = 3;

const member = text(63);

const budget = (description: string): z.ZodOptional<z.ZodUnion<readonly [z.ZodInt32, z.ZodString]>> =>
  checked(z.union([z.int32().min(0), text(8)]).describe(description), {
    // Kubernetes 1.31 ignores this string's limit, and refuses a longer pattern as too costly.
    rule: String.raw`type(self) == int || self == '100%' || self.matches('^\\d\\d?%$')`,
    message: 'write a whole number, or a percentage from 0% to 100%',
  }).optional();

export const statelessUpdate = {
  maxSurge: budget('Where stateless: how many members may run beyond replicas. Rounded up. The default is 25%.'),
  maxUnavailable: budget(
    'Where stateless: how many of replicas may be out of service. Rounded down. The default is 0, or 1 with no surge.',
  ),
  revisionHistoryLimit: z
    .int32()
    .min(0)
    .max(10)
    .optional()
    .describe('Where stateless: how many revisions that no member runs stay in status. The default is 3.'),
};

export const drainDeadlineSeconds = z
  .int32()
  .min(1)
  .max(86_400)
  .describe('How long a member may drain before it goes with the sessions that it still has. The default is 600.');

export const configFrom = z
  .array(z.object({ secretRef: z.object({ name: objectName }) }))
  .max(16)
  .describe(
    'Secrets with configuration, for an engine that takes documents. Each must carry the label baton.dev/watch.',
  );

export const listener = z.object({ name: text(63), port, protocol: z.enum(['TCP', 'UDP']) });
export type Listener = z.infer<typeof listener>;

export const pool = z.object({
  format: z.int32(),
  members: z.array(member).describe('A pod is made only for a member that is listed here.'),
  outgoing: z
    .array(member)
    .optional()
    .describe('Those that were to be replaced. If they stay after all, the newest go.'),
  next: z.number().int().min(0).describe('The number of the next member. None is used twice.'),
});
export type Pool = z.infer<typeof pool>;

export const departure = z.object({
  member,
  podUid: text(63),
  isForGood: z.boolean().describe('Whether the member leaves the set, and is not only restarted.'),
  recipients: z.array(member).describe('Who takes its sessions. None of them is taken down meanwhile.'),
  drainingSince: text(40).optional().describe('When its deadline began to run. None does while its engine objects.'),
  isOverdue: z.boolean().optional().describe('Whether its drain has run out of time.'),
});
export type Departure = z.infer<typeof departure>;

export const MAX_TIMED_OUT_DRAINS = 16;
export const timedOutDrain = z.object({ member, at: text(40) });
export type TimedOutDrain = z.infer<typeof timedOutDrain>;

const threshold = text(16).regex(/^(1\.[0-9]*[1-9][0-9]*|([2-9]|[1-9][0-9]+)(\.[0-9]+)?)$/);
const rate = z.int32().min(1).max(1_000_000);
const seconds = z.int32().min(0).max(86_400);

export const rebalancing = z.object({
  connectionEvictionRate: rate.optional().describe('Connections a second, from each member. The default is 500.'),
  sessionEvictionRate: rate.optional().describe('Sessions a second, from each member. The default is 500.'),
  waitHealthCheckSeconds: seconds
    .optional()
    .describe('How long load balancers get to notice that a member takes no clients. The default is 60.'),
  waitTakeoverSeconds: seconds.optional().describe('How long clients get to reconnect. The default is 60.'),
  absoluteConnectionThreshold: rate.optional().describe('A difference that counts as even. The default is 1000.'),
  absoluteSessionThreshold: rate.optional().describe('The same for sessions. The default is 1000.'),
  relativeConnectionThreshold: threshold
    .optional()
    .describe('A ratio above 1, in quotes, that counts as even. The default is "1.1".'),
  relativeSessionThreshold: threshold.optional().describe('The same for sessions. The default is "1.1".'),
});
export type Rebalancing = z.infer<typeof rebalancing>;
