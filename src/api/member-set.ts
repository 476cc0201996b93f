import { z } from 'zod';
import type { Kind } from '../kube/kinds.ts';
import type { ClaimSpec, KubeObject, PodSpec } from '../kube/objects.ts';
import { leaderRecord } from './record.ts';
import { durability, failover, replicas, restartedAt, setSummary, update } from './replication.ts';
import type { Resource } from './schema.ts';
import {
  ageColumn,
  API_VERSION,
  atMost,
  checked,
  conditionColumn,
  conditions,
  objectName,
  passedOn,
  serviceSafeName,
  text,
  unchanged,
} from './schema.ts';

export const MAX_PARAMETERS = 256;
export const MAX_PARAMETER_LENGTH = 4096;

export const driver = z.enum(['postgres']).describe('The built-in driver that the agent runs the engine with.');

export const port = z.int32().min(1).max(65535);

const settings = atMost(MAX_PARAMETERS, z.record(z.string(), text(MAX_PARAMETER_LENGTH)));

const container = z.looseObject({ name: text(63), command: z.array(z.string()).optional() });

const podSpec = checked(z.looseObject({ containers: z.array(container).max(32) }), {
  rule: "self.containers.exists(c, c.name == 'engine' && has(c.command) && size(c.command) > 0)",
  message: "name one container 'engine' and give it a command: the agent runs that command as its child",
}) as z.ZodType as z.ZodType<PodSpec>;

const claimTemplate = z.object({
  metadata: z.object({ name: z.literal('data') }),
  spec: passedOn<ClaimSpec>('The claim of each member. Its size is a minimum, and can grow.'),
});

/** Everything that a member must restart for. */
const revisionInputs = z.object({
  template: z.object({ spec: podSpec }).describe('The pod of each member, before the agent is added.'),
  startupParameters: settings.optional().describe('Engine parameters that take effect at a restart.'),
  restartedAt: restartedAt.optional(),
});
export type RevisionInputs = z.infer<typeof revisionInputs>;

const spec = z.object({
  driver: checked(driver, unchanged('driver cannot change: create another MemberSet')),
  replicas: replicas.optional(),
  ...revisionInputs.shape,
  volumeClaimTemplates: z.array(claimTemplate).min(1).max(1).describe('The data volume, mounted at /data.'),
  port: checked(port, unchanged('port cannot change: create another MemberSet')).describe(
    'The port that clients and members reach the engine on.',
  ),
  parameters: settings.optional().describe('Engine parameters that are applied without a restart.'),
  credentials: z
    .object({ secretName: objectName })
    .optional()
    .describe("A Secret of Baton's with the password of the application's user."),
  durability: durability.optional().describe('The default is Preferred for two members, and otherwise Required.'),
  failover: failover.optional(),
  update: update.optional(),
});
export type MemberSetSpec = z.infer<typeof spec>;

const status = z.object({
  observedGeneration: z.number().int().optional(),
  ...setSummary.partial().shape,
  conditions: conditions.optional(),
  record: leaderRecord.optional().describe('Who leads, and under which rule. It changes only by compare-and-swap.'),
  servedEpoch: z.number().int().optional().describe('The last epoch whose leader was seen serving.'),
  hasBeenReady: z.boolean().optional().describe('Whether its creation is over.'),
  replacing: z
    .object({ member: text(63), podUid: text(63) })
    .optional()
    .describe('The healthy member that the rollout has set out to replace.'),
  proven: z
    .object({ revision: text(63), inputs: passedOn<RevisionInputs>('What that revision was made from.') })
    .optional()
    .describe('The latest revision that an engine came up on. Lost pods return to it while a newer one is on trial.'),
});
export type MemberSetStatus = z.infer<typeof status>;

export interface MemberSet extends KubeObject {
  spec: MemberSetSpec;
  status?: MemberSetStatus;
}

export const memberSets: Kind<MemberSet> = {
  apiVersion: API_VERSION,
  kind: 'MemberSet',
  plural: 'membersets',
  namespaced: true,
};

export const memberSetResource: Resource = {
  kind: memberSets,
  shortName: 'bms',
  description: 'A replicated state machine: pods and volumes that have roles.',
  spec,
  status,
  rules: serviceSafeName('MemberSet', 55),
  columns: [
    { name: 'Leader', type: 'string', jsonPath: '.status.leader' },
    { name: 'Members', type: 'integer', jsonPath: '.status.replicas' },
    conditionColumn('Ready'),
    conditionColumn('UpToDate'),
    { name: 'Epoch', type: 'integer', jsonPath: '.status.record.epoch' },
    ageColumn,
  ],
};
