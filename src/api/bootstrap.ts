/** Where a set's first data comes from, and how far an adoption has got. */
import { z } from 'zod';
import { atMost, checked, reference, text } from './schema.ts';

export const ADOPTION_FORMAT = 1;

const labelKey = text(317).min(1);

const labelSelector = z.object({
  matchLabels: atMost(32, z.record(z.string(), text(63))).optional(),
  matchExpressions: z
    .array(
      z.object({
        key: labelKey,
        operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
        values: z.array(text(63)).max(64).optional(),
      }),
    )
    .max(32)
    .optional(),
});

const adopt = checked(
  z.object({
    statefulSet: reference.optional().describe('One that runs. Its pods are replaced one at a time, the leader last.'),
    claimSelector: checked(labelSelector, {
      rule: '(has(self.matchLabels) && size(self.matchLabels) > 0) || (has(self.matchExpressions) && size(self.matchExpressions) > 0)',
      message: 'it would select every claim: add matchLabels',
    })
      .optional()
      .describe('Claims that no pod uses any more, one for each member.'),
    secretName: reference
      .optional()
      .describe(
        "A Secret with the old administrator's password, and perhaps username. It needs the label baton.dev/watch.",
      ),
  }),
  { rule: 'has(self.statefulSet) != has(self.claimSelector)', message: 'write either statefulSet or claimSelector' },
).describe('Takes existing claims over, once their owner has consented with the label baton.dev/adopt.');
export type Adopt = z.infer<typeof adopt>;

const replicate = z
  .object({
    secretName: reference.describe(
      'A Secret with host, username and password, and perhaps port, sslmode, ca.crt, tls.crt and tls.key. It needs the label baton.dev/watch.',
    ),
  })
  .describe('Follows a primary outside Baton, until a switchover takes over from it.');

export function bootstrapWith<Recovery extends z.ZodType>(
  recovery: Recovery,
): z.ZodObject<{
  recovery: z.ZodOptional<Recovery>;
  adopt: z.ZodOptional<typeof adopt>;
  replicate: z.ZodOptional<typeof replicate>;
}> {
  const ways = z.object({ recovery: recovery.optional(), adopt: adopt.optional(), replicate: replicate.optional() });
  return checked(ways, {
    rule: '[has(self.recovery), has(self.adopt), has(self.replicate)].filter(way, way).size() <= 1',
    message: 'the data can come from only one place: keep recovery, adopt or replicate',
  }).describe('Where the first data comes from. It is ignored once Baton leads a dataset.');
}

const adoptee = z.object({
  name: text(63).describe('The member that it becomes.'),
  claims: z.array(z.object({ name: text(253), volume: text(63) })),
  pod: z
    .object({ name: text(253), uid: text(63), address: text(63) })
    .optional()
    .describe('The old pod.'),
  directory: text(1024).optional().describe('Where the data lies, from the root of the first claim.'),
  user: z.number().int().optional().describe('The uid that owns the data.'),
  alias: text(63).optional().describe('The name that the old leader knows it by.'),
});
export type Adoptee = z.infer<typeof adoptee>;

const keptService = z.object({ name: text(63), serves: z.enum(['leader', 'followers', 'all']) });
export type KeptService = z.infer<typeof keptService>;

export const adoption = z.object({
  format: z.int32(),
  phase: z
    .enum(['Checking', 'Refused', 'AwaitingConsent', 'Replacing', 'HandingOver', 'TakingOver', 'Done'])
    .describe('Nothing is changed before Replacing. From TakingOver on, the old leader is gone.'),
  message: z.string(),
  obstacles: z.array(z.string()).optional(),
  notes: z.array(z.string()).optional().describe('What changes, or is left to do, and is no obstacle.'),
  unlabelled: z
    .array(z.object({ kind: z.enum(['StatefulSet', 'PersistentVolumeClaim', 'Service']), name: text(253) }))
    .optional()
    .describe('The objects that still lack the label of consent.'),
  checkedFor: text(63).optional().describe('The value of the annotation baton.dev/check-again that this answers.'),
  statefulSet: z.object({ name: text(253), uid: text(63) }).optional(),
  members: z.array(adoptee),
  leader: text(63).optional().describe('The member whose claim the old leader has.'),
  services: z.array(keptService),
  ports: z.record(z.string(), z.int32()).optional().describe("The old pods' ports by name, as Services may name them."),
});
export type Adoption = z.infer<typeof adoption>;

/** From when its plan is fixed until it is done. */
export const isUnderWay = (one: Adoption | undefined): one is Adoption =>
  one?.phase === 'Replacing' || one?.phase === 'HandingOver' || one?.phase === 'TakingOver';

export const hasBegun = (one: Adoption | undefined): boolean => one?.phase === 'Done' || isUnderWay(one);
