import type { Catalogue, Stored } from './catalogue.ts';
import { goodBackups } from './catalogue.ts';

export interface Expiry {
  backups: Stored[];
  /** No backup that stays needs the log before this position. */
  logBefore: bigint | undefined;
}

/**
 * To recover any time since the cut-off takes the last good backup before it, and all that follows. So whatever the
 * clock says, the last good backup stays, and its log with it.
 */
export function expiredBy(catalogue: Catalogue, cutOffMs: number): Expiry {
  const good = goodBackups(catalogue);
  const first = good.findLast(({ completedAt }) => Date.parse(completedAt) <= cutOffMs);
  if (!first) return { backups: [], logBefore: undefined };
  const ends = good.flatMap(({ id, log }) => (id >= first.id && log ? [BigInt(log.end)] : []));
  return {
    backups: catalogue.stored.filter(({ id }) => id < first.id),
    logBefore: ends.toSorted((a, b) => Number(a - b))[0],
  };
}
