import { majorityOf } from '../protocol/quorum.ts';
import { isCounted, namesOf } from './facts.ts';
import type { Policy, Snapshot } from './snapshot.ts';

/** Whether a set of this size writes on alone when it loses its followers. */
export const canDegrade = ({ durability }: Policy, size: number): boolean =>
  durability === 'Preferred' || (durability === 'Async' && size <= 2);

/** The members that share the budget, and how many of them must stay. */
export function budgetOf({ members, record, policy }: Snapshot): { names: string[]; minAvailable: number } {
  const names = namesOf(members.filter(({ name, isWanted }) => isWanted || (record && isCounted(record, name))));
  return { names, minAvailable: names.length === 2 && canDegrade(policy, 2) ? 1 : majorityOf(names.length) };
}
