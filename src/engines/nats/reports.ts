/** What a server says of JetStream, on its monitoring port or to the system account. */
import { z } from 'zod';
import { ACCOUNT } from './names.ts';

const replica = z.object({
  name: z.string(),
  peer: z.string(),
  current: z.boolean(),
  offline: z.boolean().default(false),
  /** Nanoseconds since it was last heard. 0 if it never was. */
  active: z.number(),
  lag: z.number().default(0),
});
export type Replica = z.infer<typeof replica>;

/** Only its leader knows how a group's replicas are doing. They leave out the server that reports. */
const view = z.object({ leader: z.string().optional(), replicas: z.array(replica).default([]) });
export type View = z.infer<typeof view>;

const stream = z.object({
  name: z.string(),
  cluster: view,
  config: z.object({ num_replicas: z.number() }),
  state: z.object({ last_seq: z.number(), messages: z.number(), bytes: z.number() }),
  consumer_detail: z.array(z.object({ name: z.string(), cluster: view.optional() })).default([]),
});
export type Stream = z.infer<typeof stream>;

export const jetStream = z.object({
  disabled: z.boolean().default(false),
  meta_cluster: view.optional(),
  account_details: z.array(z.object({ name: z.string(), stream_detail: z.array(stream).default([]) })).default([]),
});

export const report = z
  .object({ server: z.object({ name: z.string() }), data: jetStream })
  .transform(({ server, data }) => ({
    server: server.name,
    meta: data.meta_cluster,
    streams: data.account_details.find(({ name }) => name === ACCOUNT.application)?.stream_detail ?? [],
  }));
export type Report = z.infer<typeof report>;

/** A leader hears from each replica every second. */
const HEARD_WITHIN_NS = 3e9;
/** Under a steady load a healthy replica is nearly always a few entries behind. */
const CLOSE_ENTRIES = 500;
/** Two of the largest messages. */
const CLOSE_BYTES = 16 * 2 ** 20;

export const isHeard = ({ offline, active }: Replica): boolean => !offline && active > 0 && active < HEARD_WITHIN_NS;

export const isCurrent = (one: Replica): boolean => isHeard(one) && (one.current || one.lag <= CLOSE_ENTRIES);

/** The meta group's log is short, and a server that is stuck may lack only a few entries of it. */
export const hasEveryEntry = (one: Replica): boolean => isHeard(one) && one.current;

/** Whether one copy of a stream lacks more of another than a steady load explains. */
export function isBehind({ state: copy }: Stream, { state: full }: Stream): boolean {
  const gap = full.last_seq - copy.last_seq;
  if (gap > CLOSE_ENTRIES) return true;
  return full.messages > 0 && (copy.last_seq === 0 || (gap * full.bytes) / full.messages > CLOSE_BYTES);
}

export const metaLeaderIn = (reports: Report[]): Report | undefined =>
  reports.find(({ server, meta }) => meta?.leader === server);
