import type { LeaderRecord, Lineage } from '../api/record.ts';
import type { Seal } from './messages.ts';

/** A member that slept through more leaders than this is rebuilt. */
const MAX_ENTRIES = 32;

/** What a dataset holds before its first leader. */
export const ORIGIN: Lineage = [{ epoch: 0, start: '0' }];

/** The last epoch whose starting point the log has reached. */
export function historyEpoch({ position, lineage }: Seal): number {
  return lineage.findLast(({ start }) => BigInt(start) <= BigInt(position))?.epoch ?? -1;
}

/** Positive when `a` is further on. A longer log from an older epoch is behind: its tail was never acknowledged. */
export function compareSeals(a: Seal, b: Seal): number {
  return historyEpoch(a) - historyEpoch(b) || Number(BigInt(a.position) - BigInt(b.position));
}

/** The epochs that wrote something to this log. */
function written({ position, lineage }: Seal): Lineage {
  return lineage.filter(({ start }) => BigInt(start) < BigInt(position));
}

/** The lineage of a leader that starts from this seal. */
export function continuedIn(epoch: number, seal: Seal): Lineage {
  return [...written(seal), { epoch, start: seal.position }].slice(-MAX_ENTRIES);
}

/**
 * The point from which a log holds entries that the leader's does not, or undefined if it has none.
 * With no epoch in common nothing can be trusted, and that point is 0.
 */
export function forkPoint(seal: Seal, leaders: Lineage): bigint | undefined {
  const own = written(seal);
  const end = BigInt(seal.position);
  const shared = own.findLastIndex(({ epoch }) => leaders.some((entry) => entry.epoch === epoch));
  if (shared < 0) return 0n;
  const ownEnd = BigInt(own[shared + 1]?.start ?? end);
  const leadersEnd = BigInt(leaders[leaders.findIndex(({ epoch }) => epoch === own[shared]?.epoch) + 1]?.start ?? end);
  const fork = ownEnd < leadersEnd ? ownEnd : leadersEnd;
  return fork < end ? fork : undefined;
}

/** Positive when `a` was written later. */
export function compareRecords(a: LeaderRecord, b: LeaderRecord): number {
  return a.epoch - b.epoch || a.serial - b.serial;
}
