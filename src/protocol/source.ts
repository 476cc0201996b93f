import { z } from 'zod';

export const sslMode = z.enum(['disable', 'prefer', 'require', 'verify-ca', 'verify-full']);

/** A server outside Baton that leads the data for now. No volume stores any of this. */
export const source = z.object({
  host: z.string(),
  port: z.number(),
  username: z.string().optional(),
  password: z.string().optional(),
  tls: z
    .object({
      mode: sslMode,
      authority: z.string().optional(),
      certificate: z.string().optional(),
      key: z.string().optional(),
    })
    .optional(),
  /** The name that it knows this member by, and may wait for in a commit. */
  alias: z.string().optional(),
  /** Whether it is being adopted. Then Baton stops it, and the login is an administrator's. */
  isAdopted: z.boolean(),
  /** The lead is to pass from it now. */
  isEnding: z.boolean(),
});
export type Source = z.infer<typeof source>;

export type Login = Pick<Source, 'host' | 'port' | 'username' | 'password' | 'tls'>;

export const sourceStanding = z.object({
  /** With `ready` the source may be stopped. With `complete` it takes no write, and this member holds its last. */
  sourceStage: z.enum(['ready', 'complete']).optional(),
  /** What keeps it from the source, or from the next stage. */
  sourceWait: z.string().optional(),
});
export type SourceStanding = z.infer<typeof sourceStanding>;
