/** What becomes of a volume whose node is lost, or that fills up. */
import { z } from 'zod';
import { quantity } from './schema.ts';

export const DEFAULT_REBUILD_AFTER_SECONDS = 600;

export const storageCare = z.object({
  onNodeLoss: z
    .enum(['Wait', 'Rebuild'])
    .optional()
    .describe('With Rebuild, a member whose node is lost gets new claims elsewhere. The default is Wait.'),
  rebuildAfterSeconds: z
    .int32()
    .min(1)
    .max(7 * 86_400)
    .optional()
    .describe('How long a node may be lost before Rebuild gives its volumes up. The default is 600.'),
  autoGrow: z
    .object({ limit: quantity.describe('The largest size to ask for.') })
    .optional()
    .describe("Grows every member's volume by half whenever one is 80% full."),
});
