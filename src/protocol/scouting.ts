/** What the operator tells a pod that reads one claim before an adoption, and what that pod answers as it ends. */
import { z } from 'zod';

export const SCOUT_ENV = {
  errand: 'BATON_ERRAND',
  username: 'BATON_OLD_USERNAME',
  password: 'BATON_OLD_PASSWORD',
  applicationPassword: 'BATON_PASSWORD',
} as const;

/** The kubelet keeps no more of a container's last words. */
export const REPORT = { path: '/dev/termination-log', maxBytes: 4096 };

export const scoutErrand = z.object({
  driver: z.string(),
  /** Where the old pod answers, if one runs. */
  server: z.object({ host: z.string(), port: z.number() }).optional(),
  /** All that the spec sets. */
  parameters: z.record(z.string(), z.string()),
});
export type ScoutErrand = z.infer<typeof scoutErrand>;

export const scoutReport = z.object({
  /** From the root of the claim. */
  directory: z.string().max(1024).optional(),
  /** The data's owner. A scout that ran as another has read nothing. */
  user: z.number().int().optional(),
  /** Unset if it cannot be told. */
  leads: z.boolean().optional(),
  /** The same on every volume of one group. */
  history: z.string().optional(),
  /** How many members the engine counts, where it keeps a list. */
  groupSize: z.number().optional(),
  alias: z.string().max(63).optional(),
  obstacles: z.array(z.string()),
  notes: z.array(z.string()),
});
export type ScoutReport = z.infer<typeof scoutReport>;

export const refused = (obstacle: string): ScoutReport => ({ obstacles: [obstacle], notes: [] });
