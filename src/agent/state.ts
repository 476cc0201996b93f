import { z } from 'zod';
import { lineage } from '../api/record.ts';
import { recoveredFrom } from '../api/repository.ts';
import { assignment, dataState, order } from '../protocol/messages.ts';

export const STATE_FORMAT = 1;

export const storedState = z.object({
  format: z.literal(STATE_FORMAT),
  /** Random, so that a wiped volume obeys no record from before it was wiped. */
  volumeId: z.string(),
  data: dataState,
  /** The lineage of the last leader that this member agreed to follow or to be. */
  lineage,
  /** What to resume after a restart. It holds no password, and only parameters that the engine accepted. */
  order: order.optional(),
  assignment: assignment.optional(),
  /** The serial of the last refounding that was carried out on this data. */
  refounded: z.number().optional(),
  /** Set once a recovery onto this volume has ended. */
  recoveredFrom: recoveredFrom.optional(),
});
export type StoredState = z.infer<typeof storedState>;

/** What the agent keeps on the data volume. `save` is atomic and durable. */
export interface StateStore {
  load(): Promise<StoredState | undefined>;
  save(state: StoredState): Promise<void>;
}
