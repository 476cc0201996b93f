import { z } from 'zod';
import { checked, text } from './schema.ts';

export const roleName = text(63).regex(/^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$/);

/** In rising order, which is also the order of a rollout. */
export const access = z.enum(['None', 'ReadOnly', 'ReadWrite']);

const role = checked(
  z.object({
    name: roleName.describe('What roleProbe prints, and the value of the label baton.dev/role.'),
    leader: z.boolean().optional().describe('Whether the one member in this role leads. The default is false.'),
    voter: z.boolean().optional().describe('Whether it counts towards the majority. The default is true.'),
    access: access
      .optional()
      .describe('What clients may do there. The default is ReadOnly beside a leader, and otherwise ReadWrite.'),
  }),
  {
    rule: '!(has(self.leader) && self.leader && has(self.voter) && !self.voter)',
    message: 'a leader votes: remove voter: false, or leader: true',
  },
);
export type DeclaredRole = z.infer<typeof role>;
export type Role = Required<DeclaredRole>;

export const roles = checked(
  z.array(role).max(16),
  {
    rule: 'self.all(a, self.exists_one(b, b.name == a.name))',
    message: 'two roles have the same name: declare each once',
  },
  {
    rule: 'size(self.filter(r, has(r.leader) && r.leader)) <= 1',
    message: 'two roles are marked as leader: mark one',
  },
);

export function withDefaults(declared: DeclaredRole[]): Role[] {
  const hasLeader = declared.some(({ leader }) => leader);
  return declared.map(({ name, leader = false, voter = true, access: given }) => ({
    name,
    leader,
    voter,
    access: given ?? (hasLeader && !leader ? 'ReadOnly' : 'ReadWrite'),
  }));
}
