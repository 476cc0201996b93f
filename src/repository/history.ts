/**
 * Which of the log in a bucket is the dataset's own. A deposed leader may have stored more than its successor began
 * from. Each file carries the epoch that stored it, and counts only as far as that epoch's log and the latest agree.
 */
import type { Lineage } from '../api/record.ts';
import { isSameJson } from '../base/json.ts';

const lastEpochOf = (lineage: Lineage): number => lineage.at(-1)?.epoch ?? -1;

/** The latest lineage, continued backwards by earlier ones, since each remembers only so many epochs. */
export function historyOf(lineages: Lineage[]): Lineage {
  const [latest = [], ...earlier] = lineages.toSorted((a, b) => lastEpochOf(b) - lastEpochOf(a));
  return earlier.reduce((history, lineage) => {
    const joint = lineage.findIndex(({ epoch }) => epoch === history[0]?.epoch);
    return joint > 0 ? [...lineage.slice(0, joint), ...history] : history;
  }, latest);
}

/** Whether the bucket knows of a leader that this lineage does not, and that is not one which it has succeeded. */
export const isAheadOf = (history: Lineage, lineage: Lineage): boolean =>
  lastEpochOf(history) >= lastEpochOf(lineage) && !isSameJson(history.at(-1), lineage.at(-1));

/** Whether a log with this lineage is the history's, from its beginning up to `end`. */
export function isOnHistory(history: Lineage, lineage: Lineage, end: bigint): boolean {
  const limit = agreedUpTo(history, lineage);
  return limit === undefined || end <= limit;
}

/** Undefined if they never part. */
export function agreedUpTo(history: Lineage, lineage: Lineage): bigint | undefined {
  const shared = lineage.findLastIndex(({ epoch }) => history.some((entry) => entry.epoch === epoch));
  if (shared < 0) return 0n;
  const inHistory = history.findIndex(({ epoch }) => epoch === lineage[shared]?.epoch);
  const partings = [lineage[shared + 1], history[inHistory + 1]].flatMap((next) => (next ? [BigInt(next.start)] : []));
  return partings.toSorted((a, b) => Number(a - b))[0];
}
