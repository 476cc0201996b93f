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

const ON_THEIR_WAY = ['starting_replay', 'syncing', 'replaying', 'stopped'];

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

function troubleOfPool(pool: PoolStatus): Trouble[] {
  const { name, mode, peers = [], daemonHealth, imageHealth, states = {}, message } = pool;
  if (mode === undefined)
    return [{ reason: 'PoolUnhealthy', message: `Pool ${name}: ${message}.`, weight: 'doubtful' }];
  const counts = Object.entries(states).map(([state, count]) => `${count} ${state}`);
  if (peers.length === 0) {
    const lonely = `Pool ${name} has mirrored images and no peer. Give the other site its token.`;
    return counts.length > 0 ? [{ reason: 'NoPeer', message: lonely, weight: 'doubtful' }] : [];
  }
  // No daemon works on a pool that only sends.
  const daemons = receives(pool) ? daemonHealth : 'OK';
  if (daemons === 'OK' && imageHealth === 'OK') return [];
  const facts = [
    daemons !== 'OK' && `its daemons' health is ${daemons}`,
    imageHealth !== 'OK' && `its images' health is ${imageHealth} (${listOf(counts)})`,
  ].filter((fact) => fact !== false);
  const isCopying = daemons === 'OK' && Object.keys(states).every((state) => ON_THEIR_WAY.includes(state));
  const weight = imageHealth === 'ERROR' ? 'grave' : isCopying && 'syncing' in states ? 'passing' : 'doubtful';
  return [
    { reason: 'PoolUnhealthy', message: `Pool ${name}: ${listOf(facts)}.${message ? ` ${message}.` : ''}`, weight },
  ];
}

export function troublesOf(peers: PeerStatus[], pools: PoolStatus[]): Trouble[] {
  return [...peers.flatMap((peer) => troubleOfPeer(peer, pools)), ...pools.flatMap(troubleOfPool)];
}
