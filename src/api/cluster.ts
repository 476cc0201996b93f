import { z } from 'zod';
import type { Kind } from '../kube/kinds.ts';
import type { KubeObject, NetworkPeer, PodSpec } from '../kube/objects.ts';
import { bootstrapWith } from './bootstrap.ts';
import { contents } from './contents.ts';
import { STATEFUL_DRIVERS } from './drivers.ts';
import { componentNames, MAX_COMPONENTS, runtime, version } from './engine.ts';
import { MAX_PARAMETERS } from './member-set.ts';
import { mainService, podMetadata } from './metadata.ts';
import {
  begunFromGit,
  durability,
  failover,
  MAX_REPLICAS,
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
import { backupSettings, backupSummary, identity, recoveredFrom, recoveryRule, recoveryShape } from './repository.ts';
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
  quantity,
  reference,
  serviceSafeName,
  text,
  unchanged,
} from './schema.ts';
import { storageCare } from './storage.ts';
import { configFrom } from './tiers.ts';
import { tls } from './tls.ts';
import { maintenanceWindow } from './window.ts';

const amounts = z.object({
  cpu: quantity.optional(),
  memory: quantity.optional(),
  'ephemeral-storage': quantity.optional(),
});

export const resources = z.object({ requests: amounts.optional(), limits: amounts.optional() });

type Item<List extends unknown[] | undefined> = NonNullable<List>[number];

export const scheduling = z.object({
  nodeSelector: atMost(64, z.record(z.string(), text(63))).optional(),
  affinity: passedOn<NonNullable<PodSpec['affinity']>>('As in a pod.').optional(),
  tolerations: z.array(passedOn<Item<PodSpec['tolerations']>>('As in a pod.')).max(64).optional(),
  topologySpreadConstraints: z
    .array(passedOn<Item<PodSpec['topologySpreadConstraints']>>('As in a pod.'))
    .max(16)
    .optional()
    .describe('The default spreads members by host, and by zone where it can.'),
  priorityClassName: objectName.optional(),
});

const component = z.object({
  replicas: replicas.optional(),
  storage: z
    .object({
      size: quantity.optional().describe('A minimum for each volume. The default is 10Gi.'),
      storageClassName: objectName.optional().describe("For new volumes. The default is the cluster's default class."),
      ...storageCare.shape,
    })
    .optional(),
  resources: resources
    .optional()
    .describe('For the engine and its agent together. Changed in place where that is possible.'),
  parameters: atMost(MAX_PARAMETERS, z.record(z.string(), z.unknown()))
    .optional()
    .describe("Strings, numbers or booleans, checked against the Engine's catalogue."),
  configFrom: configFrom.optional(),
  durability: durability.optional().describe('The default is Preferred for two members, and otherwise the strongest.'),
  retire: retire.optional(),
  failover: failover.optional(),
  update: update.optional(),
  scheduling: scheduling.optional(),
  service: mainService.optional(),
  podMetadata: podMetadata.optional(),
});
export type ComponentSpec = z.infer<typeof component>;

const spec = z.object({
  engine: checked(objectName, unchanged('engine cannot change: create another Cluster')).describe(
    'The name of an Engine, such as postgres.',
  ),
  version: version.optional().describe('"15" or "15.20", in quotes. It is resolved once and pinned in status.'),
  components: checked(atMost(MAX_COMPONENTS, z.record(z.string(), component)), componentNames)
    .optional()
    .describe("Settings for the Engine's components. An engine with one component names it after itself."),
  restartedAt: restartedAt.optional(),
  credentials: z
    .object({ secretName: reference })
    .optional()
    .describe(
      "A Secret with the application's password, and the label baton.dev/watch. By default Baton makes one up.",
    ),
  tls: tls.optional().describe('For clients. Members always use TLS.'),
  ...contents.shape,
  networkPolicy: z
    .object({ from: z.array(passedOn<NetworkPeer>('As in a NetworkPolicy.')).max(64).optional() })
    .optional()
    .describe('If set, only the members, the operator and these clients reach the engine.'),
  backup: backupSettings.optional().describe("Where backups go, and when. An engine's log is archived there too."),
  bootstrap: bootstrapWith(checked(z.object(recoveryShape), recoveryRule)).optional(),
  identity: identity.optional(),
  deletionProtection: z
    .boolean()
    .optional()
    .describe('While it is set, neither the Cluster nor its namespace can be deleted.'),
  maintenanceWindow: maintenanceWindow.optional(),
  retention: retention.optional(),
  paused: paused.optional(),
  stopped: stopped.optional(),
});

const pinned = z.object({
  requested: text(32).describe('The spec.version that was resolved, or empty for the default.'),
  version,
  image: text(512),
  components: atMost(MAX_COMPONENTS, z.record(z.string(), runtime)),
});
export type Pinned = z.infer<typeof pinned>;

export const phase = z.enum([
  'Creating',
  'Running',
  'Updating',
  'Degraded',
  'Failed',
  'Stopping',
  'Stopped',
  'Deleting',
]);
export type Phase = z.infer<typeof phase>;

const status = z.object({
  phase: phase.optional(),
  observedGeneration: z.number().int().optional(),
  message: z.string().optional().describe('What Baton is doing or waiting for, if anything.'),
  operations: runningOperations.optional(),
  begunFromGit: begunFromGit.optional(),
  pinned: pinned.optional().describe('What the Engine said when the version was resolved.'),
  newerVersion: version.optional().describe('What an upgrade would move to, if the Engine has a newer match.'),
  highestVersionRun: version.optional().describe('Downgrades are judged against this.'),
  entry: text(63).optional().describe('Where the Engine had two tiers from the start: the Service that they share.'),
  sizes: z
    .record(z.string(), replicas)
    .optional()
    .describe("Each MemberSet's replicas, so that one that is deleted returns at that size."),
  components: z.record(z.string(), setSummary).optional(),
  backup: backupSummary.optional(),
  recoveredFrom: recoveredFrom.optional(),
  conditions: conditions.optional(),
});
export type ClusterStatus = z.infer<typeof status>;

export interface Cluster extends KubeObject {
  spec: z.infer<typeof spec>;
  status?: ClusterStatus;
}

export const clusters: Kind<Cluster> = {
  apiVersion: API_VERSION,
  kind: 'Cluster',
  plural: 'clusters',
  namespaced: true,
};

export const clusterResource: Resource = {
  kind: clusters,
  shortName: 'bcl',
  description: 'One database or broker: an engine, a version and its components.',
  spec,
  status,
  rules: [
    ...serviceSafeName('Cluster', 40),
    {
      rule: `!(self.spec.engine in ${JSON.stringify(STATEFUL_DRIVERS)}) || !has(self.spec.components) || !(self.spec.engine in self.spec.components) || [self.spec.components[self.spec.engine]].all(c, !has(c.replicas) || (c.replicas >= 1 && c.replicas <= ${MAX_REPLICAS}))`,
      message: `spec.components must give this engine 1 to ${MAX_REPLICAS} replicas: to run no members, set spec.stopped`,
    },
  ],
  columns: [
    { name: 'Engine', type: 'string', jsonPath: '.spec.engine' },
    { name: 'Version', type: 'string', jsonPath: '.status.pinned.version' },
    { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
    conditionColumn('Ready'),
    { name: 'Leader', type: 'string', jsonPath: '.status.components.*.leader' },
    { name: 'Operation', type: 'string', jsonPath: '.status.operations[0].name' },
    ageColumn,
    { name: 'Last backup', type: 'date', jsonPath: '.status.backup.lastGood.completionTime', priority: 1 },
    { name: 'Message', type: 'string', jsonPath: '.status.message', priority: 1 },
  ],
};
