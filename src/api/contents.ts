/** The databases and roles that an engine holds beside the application's own. */
import { z } from 'zod';
import type { CelRule } from './schema.ts';
import { checked, reference, text } from './schema.ts';

const MAX_ENTRIES = 64;

const identifier = text(63).regex(/^[A-Za-z_][-A-Za-z0-9_]*$/);

export const extensionNames = z.array(identifier).max(128);

const distinct = (what: string): CelRule => ({
  rule: 'self.all(a, self.exists_one(b, b.name == a.name))',
  message: `two ${what} have the same name: give each its own`,
});

const role = z.object({
  name: identifier,
  secretName: reference
    .optional()
    .describe('A Secret with a password, and the label baton.dev/watch. Without one the role cannot log in.'),
  memberOf: z
    .array(identifier)
    .max(16)
    .optional()
    .describe("Other declared roles, the application's user, or those that the Engine lets a Cluster grant."),
});

const database = z.object({
  name: identifier,
  owner: identifier.optional().describe("A declared role. The default is the application's user."),
  extensions: extensionNames.optional().describe("From the Engine's list. They are created in this order."),
});

export const contents = z.object({
  roles: checked(z.array(role).max(MAX_ENTRIES), distinct('roles'))
    .optional()
    .describe('Further database roles. One that is removed can no longer log in, and keeps what it owns.'),
  databases: checked(z.array(database).max(MAX_ENTRIES), distinct('databases'))
    .optional()
    .describe('Further databases, or extensions for the first. Nothing is dropped when it is removed.'),
});

/** What an Engine lets a Cluster declare. */
export const offeredContents = z.object({
  extensions: extensionNames.optional().describe('The extensions that a Cluster may create.'),
  grantableRoles: z.array(identifier).max(32).optional().describe("The engine's own roles that a Cluster may grant."),
});
