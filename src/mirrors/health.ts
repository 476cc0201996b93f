/** Whether the peers and the pools mirror. */
import type { PeerStatus, PoolStatus } from '../api/rbd-mirror.ts';
import { listOf } from '../base/wording.ts';
import type { Wait } from '../control/conditions.ts';
import type { Snapshot } from '../members/snapshot.ts';
import type { AdminReport } from '../protocol/mirror.ts';
import { idOf } from '../protocol/mirror.ts';
import type { Peer } from './peers.ts';
import { isReadable } from './peers.ts';

/** `passing` ends by itself, and `doubtful` usually does. */
export type Trouble = Wait & { weight: 'passing' | 'doubtful' | 'grave' };

export function peerStatusOf(peer: Peer, report: AdminReport | undefined): PeerStatus {
  if (!isReadable(peer)) return peer;
  const { remote: _, ...asked } = peer;
  const { state = 'Pending', site, message } = report?.peers.find(({ id }) => id === idOf(peer)) ?? {};
  return { ...asked, site, state, message: message ?? (state === 'Pending' ? 'it has yet to be imported' : undefined) };
}

/** The daemons themselves say who leads, since Ceph hears of it late. */
export function withLeader(pool: PoolStatus, daemons: Snapshot | undefined): PoolStatus {
  const leader = daemons?.members.find(({ observation }) => observation?.leads?.includes(pool.name));
  return { ...pool, leader: leader?.name };
}

const receives = ({ peers = [] }: PoolStatus): boolean => peers.some(({ direction }) => direction !== 'tx-only');

function troubleOfPeer({ secretName, pool, state, message }: PeerStatus, pools: PoolStatus[]): Trouble[] {
  if (state === 'Connected' && pools.some((one) => one.name === pool && receives(one))) return [];
  const isPassing = state === 'Pending' || state === 'Connected';
  return [
    {
      reason: isPassing ? 'PeerPending' : `Peer${state}`,
      message: `Peer ${secretName}: ${message ?? 'it has just been imported'}.`,
      weight: isPassing ? 'passing' : 'grave',
    },
  ];
}

/**
 * Images are judged by their copies. Ceph's own summary warns when only the primary's site has no daemon, and says OK
 * when both sites are primary.
 */
function troubleOfPool(pool: PoolStatus): Trouble[] {
  const { name, peers, daemonHealth, imageHealth, states = {}, images = 0, replaying = 0, message } = pool;
  if (!peers) return [{ reason: 'PoolUnhealthy', message: `Pool ${name}: ${message}.`, weight: 'doubtful' }];
  if (peers.length === 0) {
    const lonely = `Pool ${name} has mirrored images and no peer. Give the other site its token.`;
    return images > 0 ? [{ reason: 'NoPeer', message: lonely, weight: 'doubtful' }] : [];
  }
  // No daemon works on a pool that only sends.
  const daemons = receives(pool) ? daemonHealth : 'OK';
  const facts = [
    daemons !== 'OK' && `its daemons' health is ${daemons}`,
    replaying < images && `${replaying} of its ${images} images are being mirrored`,
  ].filter((fact) => fact !== false);
  if (facts.length === 0) return [];
  const isCopying = daemons === 'OK' && replaying + (states.syncing ?? 0) + (states.starting_replay ?? 0) >= images;
  const weight = imageHealth === 'ERROR' ? 'grave' : isCopying ? 'passing' : 'doubtful';
  return [
    { reason: 'PoolUnhealthy', message: `Pool ${name}: ${listOf(facts)}.${message ? ` ${message}.` : ''}`, weight },
  ];
}

export function troublesOf(peers: PeerStatus[], pools: PoolStatus[]): Trouble[] {
  return [...peers.flatMap((peer) => troubleOfPeer(peer, pools)), ...pools.flatMap(troubleOfPool)];
}
