import { z } from 'zod';
import { position } from '../api/record.ts';

export const REPLICATION_PATH = '/replication';

export const load = z.object({
  /** With those whose client is not connected. */
  sessions: z.number(),
  connections: z.number(),
});
export type Load = z.infer<typeof load>;

/** How far a member's log reached at its latest probe. It changes with every write, so no observation carries it. */
export const replication = z.object({
  unit: z.enum(['bytes', 'entries']),
  position: position.optional(),
  /** As a leader knows them, at the same moment as its own position. */
  followers: z.array(z.object({ name: z.string(), position })).optional(),
  /** How far the log of a server outside Baton reached, when this member last heard from it. */
  sourcePosition: position.optional(),
  /** Of a broker. Unset means unknown, and never none. */
  load: load.optional(),
  /** Figures that only one driver has. */
  details: z.unknown().optional(),
});
export type Replication = z.infer<typeof replication>;

/** Undefined if either is unknown. Of two readings, the one that should be behind may be the later. */
export function behind(goal: string | undefined, reached: string | undefined): bigint | undefined {
  if (goal === undefined || reached === undefined) return undefined;
  const lag = BigInt(goal) - BigInt(reached);
  return lag > 0n ? lag : 0n;
}
