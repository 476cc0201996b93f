import { z } from 'zod';
import type { Kind } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { phase, resources, scheduling } from './cluster.ts';
import { podMetadata } from './metadata.ts';
import { begunFromGit, runningOperations, setSummary } from './replication.ts';
import type { Resource } from './schema.ts';
import {
  ageColumn,
  API_VERSION,
  checked,
  conditionColumn,
  conditions,
  reference,
  serviceSafeName,
  text,
} from './schema.ts';

const MAX_DAEMONS = 32;
const MAX_PEERS = 32;

/** rbd reads a slash and an at sign as parts of a path. */
export const rbdName = text(128).regex(/^[^/@\x00-\x1f]+$/); // oxlint-disable-line no-control-regex

const ceph = checked(
  z.object({
    rookCluster: reference.optional().describe('A Rook CephCluster in this namespace.'),
    secretName: reference
      .optional()
      .describe('For any other Ceph: a Secret with fsid, monHost, username and key, and the label baton.dev/watch.'),
  }),
  { rule: 'has(self.rookCluster) != has(self.secretName)', message: 'give either rookCluster or secretName' },
);

const spec = checked(
  z.object({
    count: z
      .int32()
      .min(1)
      .max(MAX_DAEMONS)
      .optional()
      .describe('How many rbd-mirror daemons to run. The default is 1.'),
    ceph,
    image: text(512).optional().describe("The Ceph image to run. The default is the Rook cluster's."),
    peers: z
      .object({
        secretNames: z
          .array(reference)
          .max(MAX_PEERS)
          .optional()
          .describe('Secrets with token, pool and perhaps direction, and the label baton.dev/watch. One for a pool.'),
      })
      .optional(),
    resources: resources.optional().describe('For each daemon and its agent together.'),
    scheduling: scheduling.optional(),
    podMetadata: podMetadata.optional(),
    paused: z.boolean().optional().describe('Holds back changes to daemons and peers. Promotions and deletion go on.'),
  }),
  {
    rule: "has(self.ceph.rookCluster) || (has(self.image) && self.image != '')",
    message: 'without a Rook cluster there is no default image: set image, such as quay.io/ceph/ceph:v16.2.15',
  },
);

export const direction = z.enum(['rx-tx', 'rx-only']);

export const peerState = z.enum(['Pending', 'Connected', 'Invalid', 'Unreachable', 'Failed']);

const peerStatus = z.object({
  secretName: z.string(),
  pool: z.string().optional(),
  direction: direction.optional(),
  site: z.string().optional().describe("The other site's name, which by default is its fsid."),
  state: peerState,
  message: z.string().optional().describe('Why it is not Connected.'),
});
export type PeerStatus = z.infer<typeof peerStatus>;

const health = z.string().describe('OK, WARNING, ERROR or UNKNOWN, as Ceph last said.');

export const poolStatus = z.object({
  name: z.string(),
  mode: z.string().optional().describe('image or pool.'),
  peers: z
    .array(z.object({ site: z.string(), direction: z.string() }))
    .optional()
    .describe('Every peer that Ceph has for it, whoever added it.'),
  daemonHealth: health.optional(),
  imageHealth: health.optional(),
  states: z.record(z.string(), z.number().int()).optional().describe('How many images Ceph counts in each state.'),
  images: z.int32().optional().describe('How many have mirroring enabled.'),
  replaying: z.int32().optional().describe('How many of those have a copy that a daemon keeps up, at either site.'),
  leader: z.string().optional().describe('The pod whose daemon leads this pool.'),
  message: z.string().optional().describe('What is wrong with it, if anything.'),
});
export type PoolStatus = z.infer<typeof poolStatus>;

const status = z.object({
  phase: phase.optional(),
  observedGeneration: z.number().int().optional(),
  message: z.string().optional().describe('What Baton is doing or waiting for, if anything.'),
  operations: runningOperations.optional(),
  begunFromGit: begunFromGit.optional(),
  cephVersion: z.string().optional().describe("The lowest of the monitors' versions."),
  fsid: z.string().optional().describe('The Ceph cluster that has its user. It cannot move to another.'),
  user: z.string().optional().describe("The daemons' cephx user."),
  daemons: setSummary.optional(),
  peers: z.array(peerStatus).optional().describe('One for each Secret that the spec names.'),
  pools: z.array(poolStatus).optional().describe('Every pool of this Ceph cluster that has mirroring enabled.'),
  conditions: conditions.optional(),
});
export type RbdMirrorStatus = z.infer<typeof status>;

export interface RbdMirror extends KubeObject {
  spec: z.infer<typeof spec>;
  status?: RbdMirrorStatus;
}

export const rbdMirrors: Kind<RbdMirror> = {
  apiVersion: API_VERSION,
  kind: 'RbdMirror',
  plural: 'rbdmirrors',
  namespaced: true,
};

export const mirrorSetName = (mirror: string): string => `${mirror}-mirror`;
export const adminSetName = (mirror: string): string => `${mirror}-admin`;

export const rbdMirrorResource: Resource = {
  kind: rbdMirrors,
  shortName: 'brm',
  description:
    "Ceph's rbd-mirror daemons and their peers. It uses Ceph's admin key: let only storage admins write one.",
  spec,
  status,
  rules: serviceSafeName('RbdMirror', 40),
  columns: [
    { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
    conditionColumn('Ready'),
    { name: 'Daemons', type: 'integer', jsonPath: '.status.daemons.readyReplicas' },
    { name: 'Ceph', type: 'string', jsonPath: '.status.cephVersion' },
    { name: 'Operation', type: 'string', jsonPath: '.status.operations[0].name' },
    ageColumn,
    { name: 'Message', type: 'string', jsonPath: '.status.message', priority: 1 },
  ],
};
