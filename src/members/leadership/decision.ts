import type { Change, LeaderRecord } from '../../api/record.ts';
import type { Wait } from '../../control/conditions.ts';
import type { Snapshot } from '../snapshot.ts';

export type Recorded = Snapshot & { record: LeaderRecord };

/** What one step wants: a new record, or to wait. */
export interface Decision {
  record?: LeaderRecord;
  wait?: Wait;
  /** Whether to ask the members to get ready for a handover. */
  prepare?: true;
}

export const waiting = (reason: string, message: string): Decision => ({ wait: { reason, message } });

export function amended(record: LeaderRecord, change: Partial<LeaderRecord>): Decision {
  return { record: { ...record, ...change, serial: record.serial + 1 } };
}

/** The next epoch, with no leader. Every member that hears of it seals itself. */
export function bumped({ record, date }: Recorded, change: Omit<Change, 'at'>): Decision {
  return amended(record, { epoch: record.epoch + 1, leader: undefined, change: { ...change, at: date.toISOString() } });
}

/** A change stamped in the future, by an operator whose clock was ahead, delays nothing. */
export function ageOfLastChange({ record, date }: Recorded): number {
  const ageMs = date.getTime() - Date.parse(record.change.at);
  return ageMs < 0 ? Infinity : ageMs;
}
