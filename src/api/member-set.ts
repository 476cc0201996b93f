import { z } from 'zod';
import type { Kind } from '../kube/kinds.ts';
import type { ClaimSpec, KubeObject, PodSpec } from '../kube/objects.ts';
import { adoption, bootstrapWith } from './bootstrap.ts';
import { contents } from './contents.ts';
import { driving } from './drivers.ts';
import { objectRules, specRules } from './member-set-rules.ts';
import { annotations, labels, mainService, serviceType } from './metadata.ts';
import { leaderRecord } from './record.ts';
import {
  begunFromGit,
  durability,
  failover,
  paused,
  replicas,
  restartedAt,
  retention,
  retire,
  runningOperations,
  setSummary,
  stopped,
  update,
} from './replication.ts';
import { backupSettings, backupSummary, recoveredFrom, recoveryRule, recoveryShape } from './repository.ts';
import { roleName } from './roles.ts';
import { roster } from './roster.ts';
import type { Resource } from './schema.ts';
import {
  ageColumn,
  API_VERSION,
  atMost,
  checked,
  conditionColumn,
  conditions,
  enginePort,
  objectName,
  passedOn,
  port,
  SERVICE_NAME,
  text,
} from './schema.ts';
import { configFrom, departure, listener, pool, MAX_TIMED_OUT_DRAINS, timedOutDrain } from './tiers.ts';
import { storageCare } from './storage.ts';
import type { TlsMode } from './tls.ts';
import { tls } from './tls.ts';
import { maintenanceWindow } from './window.ts';

export const MAX_PARAMETERS = 256;
export const MAX_PARAMETER_LENGTH = 4096;

const settings = atMost(MAX_PARAMETERS, z.record(z.string(), text(MAX_PARAMETER_LENGTH)));

const shortName = text(20).regex(SERVICE_NAME);

const container = z.looseObject({ name: text(63), command: z.array(z.string()).optional() });

const podSpec = checked(z.looseObject({ containers: z.array(container).max(32) }), {
  rule: "self.containers.exists(c, c.name == 'engine' && has(c.command) && size(c.command) > 0)",
  message: "name one container 'engine' and give it a command: the agent runs that command as its child",
}) as z.ZodType as z.ZodType<PodSpec>;

const template = z.object({
  metadata: z
    .object({ labels: labels.optional(), annotations: annotations.optional() })
    .optional()
    .describe('Changed in place, without a restart.'),
  spec: podSpec,
});

const claimTemplate = z.object({
  metadata: z.object({
    name: checked(shortName, {
      rule: "!self.startsWith('baton-')",
      message: "names that begin with baton- are Baton's own: choose another",
    }),
  }),
  spec: passedOn<ClaimSpec>('The claim of each member. Its size is a minimum, and can grow.'),
});
export type ClaimTemplate = z.infer<typeof claimTemplate>;

const claimTemplates = checked(z.array(claimTemplate).max(8), {
  rule: 'self.all(a, self.exists_one(b, b.metadata.name == a.metadata.name))',
  message: 'two claim templates have the same name: give each its own',
});

const service = z.object({
  name: checked(shortName, {
    rule: "!(self in ['main', 'read', 'members'])",
    message: 'main, read and members stand for the Services that Baton makes: choose another name',
  }).describe("The Service is named after the MemberSet, a '-' and this."),
  roles: z.array(roleName).min(1).max(16).optional().describe('It selects ready members in these roles, or in any.'),
  type: serviceType.optional(),
  annotations: annotations.optional(),
  ports: checked(
    z
      .array(z.object({ name: shortName.optional(), port, targetPort: port.optional() }))
      .min(1)
      .max(16),
    {
      rule: 'self.all(a, self.exists_one(b, b.port == a.port || (has(a.name) && has(b.name) && b.name == a.name)))',
      message: 'two ports have the same number or name: give each its own',
    },
  )
    .optional()
    .describe("The default is the engine's port."),
});
export type ExtraService = z.infer<typeof service>;

const services = checked(z.array(service).max(16), {
  rule: 'self.all(a, self.exists_one(b, b.name == a.name))',
  message: 'two services have the same name: give each its own',
});

const restarting = {
  template: template.describe('The pod of each member, before the agent is added.'),
  startupParameters: settings.optional().describe('Engine parameters that take effect at a restart.'),
  restartedAt: restartedAt.optional(),
  version: text(32)
    .regex(/^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$/)
    .optional()
    .describe('With dependsOn: a member runs only beside a member of that set which has the same version.'),
};

/** Everything that a member must restart for, unless only resources differ and it can be resized. */
export type RevisionInputs = z.infer<z.ZodObject<typeof restarting>> & { actionImages?: string[]; tlsMode?: TlsMode };

/** The planned changes that are no part of a revision. */
const pausable = z.object({
  replicas: replicas.optional(),
  retire: retire.optional(),
  parameters: settings.optional().describe('Engine parameters that are applied without a restart.'),
  durability: durability.optional().describe('The default is Preferred for two members, and otherwise the strongest.'),
  stopped: stopped.optional(),
});
export type Pausable = z.infer<typeof pausable>;

const engineVersion = text(32).optional().describe('A backup is recovered only by the major version that took it.');

const spec = checked(
  z.object({
    ...driving,
    ...restarting,
    ...pausable.shape,
    volumeClaimTemplates: claimTemplates.optional().describe('The first is mounted at /data.'),
    storage: storageCare.optional().describe('For a set with claims. Only the first of them grows by itself.'),
    port: enginePort
      .optional()
      .describe("The port that clients reach the engine on. The default is the driver's, or the container's first."),
    service: mainService.optional(),
    services: services.optional().describe('Services beside those that Baton always makes.'),
    credentials: z
      .object({ secretName: objectName })
      .optional()
      .describe('A Secret with a password, and perhaps a username. It must carry the label baton.dev/watch.'),
    tls: tls
      .extend({
        services: z
          .array(text(63).regex(SERVICE_NAME))
          .max(32)
          .optional()
          .describe('Further Services of this namespace that a generated certificate names.'),
      })
      .optional()
      .describe("For clients. A set with dependsOn takes only the mode, and has its parent's certificate."),
    contents: contents.optional().describe('Further databases and their roles, where the driver has such.'),
    configFrom: configFrom.max(32).optional(),
    dependsOn: text(55)
      .regex(SERVICE_NAME)
      .optional()
      .describe('For a stateless set: the MemberSet that it needs, and whose keyring it shares.'),
    backup: backupSettings.extend({ engineVersion }).optional(),
    bootstrap: bootstrapWith(checked(z.object({ ...recoveryShape, engineVersion }), recoveryRule)).optional(),
    failover: failover.optional(),
    update: update.optional(),
    maintenanceWindow: maintenanceWindow.optional(),
    retention: retention.optional(),
    paused: paused.optional(),
  }),
  ...specRules,
);
export type MemberSetSpec = z.infer<typeof spec>;

const replacement = z.object({ member: text(63), podUid: text(63) });
export type Replacement = z.infer<typeof replacement>;

const inputs = passedOn<RevisionInputs>('What that revision was made from.');

const pastRevision = z.object({
  revision: text(63),
  replicas: z.int32(),
  isProven: z.boolean().describe('Whether a member has served on it.'),
  inputs: inputs.optional(),
});
export type PastRevision = z.infer<typeof pastRevision>;

const keeper = z.object({ version: text(32), member: text(63) });
export type Keeper = z.infer<typeof keeper>;

const status = z.object({
  observedGeneration: z.number().int().optional(),
  ...setSummary.partial().shape,
  selector: text(128).optional().describe('Selects its pods, for autoscalers.'),
  conditions: conditions.optional(),
  operations: runningOperations.optional(),
  begunFromGit: begunFromGit.optional(),
  record: leaderRecord.optional().describe('Where Baton elects: who leads, and under which rule.'),
  roster: roster.optional().describe('Where Baton does not elect: who belongs, and what is being asked of the engine.'),
  pool: pool.optional().describe('Where it is stateless: who belongs.'),
  revisions: z.array(pastRevision).optional().describe('Where it is stateless, or others depend on it. Oldest first.'),
  departures: z.array(departure).optional().describe('The members that are being cleared to go.'),
  timedOutDrains: z
    .array(timedOutDrain)
    .optional()
    .describe(`The last ${MAX_TIMED_OUT_DRAINS} drains that ran out of time, and so may have lost sessions.`),
  keepers: z.array(keeper).optional().describe('For each version that dependent members run, who stays up for them.'),
  listeners: z.array(listener).optional().describe('Where the engine says that it takes clients.'),
  backup: backupSummary.optional(),
  recoveredFrom: recoveredFrom.optional(),
  adoption: adoption.optional(),
  servedEpoch: z.number().int().optional().describe('The last epoch whose leader was seen serving.'),
  hasBeenReady: z.boolean().optional().describe('Whether its creation is over.'),
  accepted: pausable.optional().describe('What the spec last asked for while it was not paused.'),
  hasTurn: z
    .boolean()
    .optional()
    .describe('Whether its rollout has begun, within its window and the limit on rollouts.'),
  replacing: z.array(replacement).optional().describe('The healthy members that the rollout has set out to replace.'),
  proven: z
    .object({ revision: text(63), inputs })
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
  rules: objectRules,
  scales: true,
  columns: [
    { name: 'Leader', type: 'string', jsonPath: '.status.leader' },
    { name: 'Members', type: 'integer', jsonPath: '.status.replicas' },
    conditionColumn('Ready'),
    conditionColumn('UpToDate'),
    { name: 'Operation', type: 'string', jsonPath: '.status.operations[0].name' },
    { name: 'Epoch', type: 'integer', jsonPath: '.status.record.epoch', priority: 1 },
    ageColumn,
  ],
};
