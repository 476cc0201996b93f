import { z } from 'zod';
import { position } from '../api/record.ts';

export const REPLICATION_PATH = '/replication';

/** How far a member's log reached at its latest probe. It changes with every write, so no observation carries it. */
export const replication = z.object({
  unit: z.enum(['bytes', 'entries']),
  position: position.optional(),
  /** As a leader knows them, at the same moment as its own position. */
  followers: z.array(z.object({ name: z.string(), position })).optional(),
});
export type Replication = z.infer<typeof replication>;
