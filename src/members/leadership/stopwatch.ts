/** Times the steps of each change of leader, from what successive passes see. */
import { LABEL } from '../../api/names.ts';
import type { Snapshot } from '../snapshot.ts';
import { collectsCopies, servingLeader } from './facts.ts';

export const LEADER_CHANGED = 'the leader changed';

/** Each step is in milliseconds after `decidedAt`, when the operator made up its mind to bump the epoch. */
export interface Timing {
  epoch: number;
  cause: string;
  decidedAt: string;
  /** The epoch is stored. */
  bumped: number;
  /** Enough members have sealed it to choose one. */
  sealed: number;
  /** The choice is stored. */
  recorded?: number;
  routed?: number;
  promoted?: number;
  /** The new leader has the followers that a write needs. */
  attached?: number;
}

export const isOver = ({ routed, attached }: Timing): boolean => routed !== undefined && attached !== undefined;

/** Undefined while no change is under way that this process saw before it had a leader. */
export function timed(earlier: Timing | undefined, snapshot: Snapshot): Timing | undefined {
  const { set, record, date } = snapshot;
  if (!record) return undefined;
  const { epoch, change } = record;
  const lap = earlier?.epoch === epoch && !isOver(earlier) ? earlier : undefined;
  const ms = date.getTime() - Date.parse(lap?.decidedAt ?? change.at);
  if (record.leader === undefined)
    return { epoch, cause: change.cause, decidedAt: change.at, bumped: ms, ...lap, sealed: ms };
  if (!lap) return undefined;
  const leader = servingLeader(snapshot);
  const isRouted = snapshot.serviceNamed(set.metadata.name)?.spec.selector?.[LABEL.member] === record.leader;
  return {
    recorded: ms,
    ...(isRouted && { routed: ms }),
    ...(leader && { promoted: ms }),
    ...(leader && collectsCopies(record, leader) && { attached: ms }),
    ...lap,
  };
}
