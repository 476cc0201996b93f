import type { Traits } from '../api/drivers.ts';
import type { LeaderRecord } from '../api/record.ts';
import { followsSource } from '../api/record.ts';
import type { Timers } from '../control/timers.ts';
import type { LeadershipPlan } from './lane.ts';
import { planLeadership } from './leadership/plan.ts';
import { byRecord } from './leadership/regime.ts';
import { bySource } from './leadership/source-regime.ts';
import { planOrders } from './pool/orders.ts';
import { byPool } from './pool/regime.ts';
import type { Regime } from './regime.ts';
import { planRoster } from './roster/plan.ts';
import { byRoster } from './roster/regime.ts';
import type { Snapshot } from './snapshot.ts';

export function regimeOf({ isElectedByBaton, isStateless }: Traits, record: LeaderRecord | undefined): Regime {
  if (isStateless) return byPool;
  if (followsSource(record)) return bySource;
  return isElectedByBaton ? byRecord : byRoster;
}

/** One pass of the leadership lane. */
export function planLane(snapshot: Snapshot, timers: Timers, newDatasetId: string): LeadershipPlan {
  const { isElectedByBaton, isStateless } = snapshot.policy.traits;
  if (isStateless) return planOrders(snapshot);
  return (isElectedByBaton ? planLeadership : planRoster)(snapshot, timers, newDatasetId);
}
