/** What Ceph says of a pool's mirroring. The daemons tell it every 30 s, so it lags by that much. */
import { z } from 'zod';
import { parseJson } from '../../base/json.ts';
import type { ImageFigures } from '../../protocol/mirror.ts';
import type { Ceph } from './ceph.ts';

/** It opens every image of the pool. */
const DEADLINE_MS = 120_000;
/** A primary's own status would read as the other site's claim to be primary too. */
const UNREPORTED = { state: 'unknown', description: 'no other site reports it' };

export const siteStatus = z.object({
  state: z.string().default('unknown'),
  description: z.string().default(''),
  last_update: z.string().default(''),
});

const image = siteStatus.extend({ name: z.string(), peer_sites: z.array(siteStatus).default([]) });

export type ImageStatus = z.infer<typeof image>;

const poolStatus = z.object({
  summary: z.object({
    daemon_health: z.string().default('UNKNOWN'),
    image_health: z.string().default('UNKNOWN'),
    states: z.record(z.string(), z.number()).optional(),
    image_states: z.record(z.string(), z.number()).optional(),
  }),
  daemons: z.array(z.object({ callouts: z.array(z.string()).default([]) })).default([]),
  images: z.array(image).default([]),
});

const replay = z.object({
  local_snapshot_timestamp: z.number().optional(),
  remote_snapshot_timestamp: z.number().optional(),
  entries_behind_primary: z.number().optional(),
});

export function readPoolStatus(ceph: Ceph, pool: string, signal: AbortSignal): Promise<z.infer<typeof poolStatus>> {
  const command = ['rbd', 'mirror', 'pool', 'status', `--pool=${pool}`, '--verbose'];
  return ceph.json(poolStatus, command, { signal, deadlineMs: DEADLINE_MS });
}

/** A description is some words, and while it replays a comma and JSON. */
const replayIn = (description: string): z.infer<typeof replay> | undefined =>
  parseJson(replay, description.slice(description.indexOf('{')));

/** `role` is whether it is primary, if it has been asked. */
export function figuresOf(
  pool: string,
  { name, peer_sites, ...local }: ImageStatus,
  role: boolean | undefined,
): ImageFigures {
  const isReplayedThere = peer_sites.some(({ state }) => state === 'up+replaying') && local.state !== 'up+replaying';
  const isPrimary = role ?? (local.description === 'local image is primary' || isReplayedThere);
  const { state, description } = isPrimary ? (peer_sites[0] ?? UNREPORTED) : local;
  // A daemon that is down has left figures that are no longer true.
  const figures = state.startsWith('up+') ? replayIn(description) : undefined;
  const { local_snapshot_timestamp: copied, remote_snapshot_timestamp: newest } = figures ?? {};
  return {
    pool,
    name,
    isPrimary,
    state,
    secondsBehind: copied === undefined || newest === undefined ? undefined : Math.max(0, newest - copied),
    copyTakenAt: copied === undefined ? undefined : new Date(copied * 1000).toISOString(),
    entriesBehind: figures?.entries_behind_primary,
    note: description.includes('{') ? undefined : description || undefined,
  };
}
