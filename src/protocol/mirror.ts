/** What the operator asks of the pod that holds Ceph's admin key, and what that pod reports. */
import { z } from 'zod';
import { IMAGE_VERBS, memberProgress } from '../api/operation.ts';
import { direction, peerState, poolStatus } from '../api/rbd-mirror.ts';
import { digestOf, parseJson } from '../base/json.ts';
import { PATH } from './pod-layout.ts';

export const ORDERS_FORMAT = 1;

/** In both kinds of pod, so that Ceph's commands work there as they are. */
export const CEPH_CONF = `${PATH.run}/ceph.conf`;

/** These are written into Ceph's files, so none may hold what ends a line or a section there. */
export const cephAccess = z.object({
  fsid: z.string().regex(/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/, 'is no UUID: write what `ceph fsid` prints'),
  monHost: z.string().regex(/^[-\w.:,/[\] ]{1,2048}$/, 'is no list of addresses: write one such as 10.0.0.1,10.0.0.2'),
  username: z.string().regex(/^client\.[-\w.]{1,128}$/, 'is no cephx user: write one such as client.admin'),
  key: z.string().regex(/^A[A-Za-z0-9+/]{37,126}={0,2}$/, 'is no cephx key: write what `ceph auth get-key` prints'),
});
export type CephAccess = z.infer<typeof cephAccess>;

const peerOrder = z.object({ secretName: z.string(), pool: z.string(), direction, remote: cephAccess });
export type PeerOrder = z.infer<typeof peerOrder>;

/** A job takes steps only while its beat goes on, so a pod that cannot hear of a cancel stops all the same. */
export const JOB_LEASE = { beatMs: 10_000, lastsMs: 30_000 };

const job = z.object({
  id: z.string(),
  verb: z.enum(IMAGE_VERBS),
  pool: z.string(),
  images: z.array(z.string()).optional(),
  force: z.boolean(),
  /** Of a resync: the ids of the images that are done, which another pod must not discard again. */
  done: z.array(z.string()),
  beat: z.number(),
});
export type Job = z.infer<typeof job>;

const mirrorOrders = z.object({
  format: z.literal(ORDERS_FORMAT),
  access: cephAccess,
  /** While one pod replaces another both look, and only this one acts. */
  actor: z.string().optional(),
  /** Whether the user and the peers may be changed. Jobs run regardless. */
  mayChange: z.boolean(),
  /** The RbdMirror is being deleted. */
  isEnding: z.boolean(),
  user: z.object({ name: z.string(), key: z.string(), wasInForce: z.boolean() }),
  peers: z.array(peerOrder),
  /** Secrets that the spec names and that cannot be read. Their peers stay. */
  unreadable: z.array(z.string()),
  jobs: z.array(job),
});
export type MirrorOrders = z.infer<typeof mirrorOrders>;

export const parseOrders = (text: string): MirrorOrders | undefined => parseJson(mirrorOrders, text);

/** A part of a report names the part of the orders that it answers by this. */
export const idOf = (asked: CephAccess | PeerOrder | string): string => digestOf(asked);

/** Of each kind of Ceph's servers, such as "16.2.15". */
const versions = z.record(z.string(), z.array(z.string()));

const clusterReport = z.object({
  id: z.string(),
  problem: z.string().optional(),
  facts: z.object({ fsid: z.string(), errors: z.array(z.string()), versions, daemonVersion: z.string() }).optional(),
});
export type ClusterReport = z.infer<typeof clusterReport>;
export type CephFacts = NonNullable<ClusterReport['facts']>;

const userReport = z.object({
  id: z.string(),
  /** Revoked: somebody has changed or removed a key that was in force. */
  state: z.enum(['Pending', 'InForce', 'Revoked', 'Removed', 'Failed']),
  problem: z.string().optional(),
});
export type UserReport = z.infer<typeof userReport>;

const peerReport = z.object({
  id: z.string(),
  state: peerState,
  site: z.string().optional(),
  message: z.string().optional(),
});
export type PeerReport = z.infer<typeof peerReport>;

const jobReport = z.object({
  id: z.string(),
  /** Unset until it is known which they are. */
  images: z.array(memberProgress).optional(),
  wait: z.string().optional(),
  failure: z.object({ reason: z.string(), message: z.string() }).optional(),
});
export type JobReport = z.infer<typeof jobReport>;

/** It changes only when a state does, and holds no secret. */
export const adminReport = z.object({
  cluster: clusterReport.optional(),
  user: userReport.optional(),
  peers: z.array(peerReport),
  /** Why a peer that has left the spec is still there. */
  leftovers: z.array(z.string()),
  pools: z.array(poolStatus).optional(),
  jobs: z.array(jobReport),
});
export type AdminReport = z.infer<typeof adminReport>;

const imageFigures = z.object({
  pool: z.string(),
  name: z.string(),
  isPrimary: z.boolean(),
  /** Of the copy, wherever that is. */
  state: z.string(),
  /** In snapshot mode: how far the copy's snapshot is behind the newest, and when it was taken. */
  secondsBehind: z.number().optional(),
  copyTakenAt: z.string().optional(),
  /** In journal mode. */
  entriesBehind: z.number().optional(),
  note: z.string().optional(),
});
export type ImageFigures = z.infer<typeof imageFigures>;

/** These change with every write, so they are on the agent's page and in no report. */
export const mirrorFigures = z.object({ images: z.array(imageFigures) });

export const STANDINGS = ['replaying', 'starting', 'stale', 'split_brain'] as const;

/** A stale image has a copy that no daemon keeps up. */
export function standingOf({ isPrimary, state, note = '' }: ImageFigures): (typeof STANDINGS)[number] {
  if (note.includes('split-brain') || (isPrimary && note === 'local image is primary')) return 'split_brain';
  if (state === 'up+replaying') return 'replaying';
  return state === 'up+syncing' || state === 'up+starting_replay' ? 'starting' : 'stale';
}
