import { z } from 'zod';
import { atMost, checked, port, text } from './schema.ts';

const MAX_SCRIPT_LENGTH = 16_384;

const exec = z.object({
  command: z.array(text(MAX_SCRIPT_LENGTH)).min(1).max(32).describe('It is run without a shell.'),
});

const shape = {
  exec: exec.optional(),
  http: z
    .object({
      port,
      path: text(2048).regex(/^\//),
      method: z.enum(['GET', 'POST', 'PUT', 'DELETE']).optional().describe('The default is GET.'),
      headers: atMost(16, z.record(z.string(), text(1024))).optional(),
      body: text(MAX_SCRIPT_LENGTH).optional(),
    })
    .optional()
    .describe("A request to the member's own pod."),
  image: text(512).min(1).optional().describe("The image that exec runs in. The default is the engine's own."),
  timeoutSeconds: z.int32().min(1).max(3600).optional().describe('The default is 5 for a probe, and otherwise 30.'),
};

const withRules = <T extends z.ZodType>(schema: T): T =>
  checked(
    schema,
    { rule: 'has(self.exec) != has(self.http)', message: 'give the action either exec or http' },
    { rule: '!has(self.image) || has(self.exec)', message: 'only an exec action runs in an image: remove image' },
  );

const action = (description: string): z.ZodOptional<z.ZodObject<typeof shape>> =>
  withRules(z.object(shape).describe(description)).optional();
const periodSeconds = z.int32().min(1).max(60).optional().describe('The default is 1.');

export const actions = checked(
  z.object({
    configure: action('Runs on a member before each start of its engine, to write what the command needs.'),
    roleProbe: withRules(
      z.object({ ...shape, periodSeconds }).describe("Prints the member's role, and then its term if it has one."),
    ).optional(),
    memberList: action('Prints a line for each member that the engine knows: its name, and voter or learner.'),
    switchover: action('Runs on the leader, and passes the lead to the target.'),
    memberJoin: action('Runs on the leader, and adds the target to the group.'),
    logSync: action('Runs on a member that does not lead, and succeeds if that member has caught up.'),
    promote: action('Runs on the leader, and makes a voter of the target.'),
    memberLeave: action('Runs on a member that stays, and removes the target from the group.'),
    drain: action('Runs on a member that is to go, again and again until it succeeds. Success means no sessions.'),
    undrain: action('Runs on a member that is to stay after all. Without it, a drain ends in a new pod.'),
    backup: z
      .object({ exec, onFollower: z.boolean().optional().describe('Whether a member that does not lead may run it.') })
      .optional()
      .describe("Prints a consistent copy of the data on standard output. It runs in the engine's own image."),
    restore: z
      .object({ exec, timeoutSeconds: z.int32().min(1).max(604_800).optional().describe('The default is a day.') })
      .optional()
      .describe('Reads that copy on standard input, into the empty data directory of each founder.'),
  }),
  { rule: 'has(self.backup) == has(self.restore)', message: 'backup and restore come as a pair: add the other' },
  {
    rule: 'has(self.memberList) || !(has(self.memberJoin) || has(self.memberLeave) || has(self.promote))',
    message: 'a change of members is judged by memberList: add that action',
  },
  { rule: 'has(self.drain) || !has(self.undrain)', message: 'undrain undoes a drain: add drain, or remove it' },
);
export type Actions = z.infer<typeof actions>;
/** Those that the agent runs itself. The other two carry the data, and run in its courier. */
export type ActionName = Exclude<keyof Actions, 'backup' | 'restore'>;
export type Action = NonNullable<Actions['memberList']>;

export function timeoutMsOf(name: ActionName, declared: Actions | undefined): number {
  const isProbe = name === 'roleProbe' || name === 'memberList';
  return 1000 * (declared?.[name]?.timeoutSeconds ?? (isProbe ? 5 : 30));
}

export const imageOf = (one: Actions[keyof Actions]): string | undefined =>
  one && 'image' in one ? one.image : undefined;

/** Each of these gets a container of its own in every pod, in this order. */
export function imagesOf(declared: Actions | undefined): string[] {
  return [...new Set(Object.values(declared ?? {}).flatMap((one) => imageOf(one) ?? []))].toSorted();
}
