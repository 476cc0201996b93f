import { expect } from 'vitest';
import { acknowledgedAfterSuccession } from '../../src/check/ledger.ts';
import type { Database } from '../../tools/testbed/database.ts';
import { LEADER_FAULTS, strikeLeader } from '../../tools/testbed/leader-faults.ts';
import { expectNothingLost } from './expectations.ts';

/** No write is lost, the old leader acknowledges none after the new one has, and all end up with equal data. */
export async function expectSafeFailover(database: Database, fault: string, operator: 'on' | 'off') {
  const { deposed, routed, beside } = await strikeLeader(database, LEADER_FAULTS[fault], operator);
  expect(beside.some(({ outcome, member }) => outcome === 'acknowledged' && member === deposed)).toBe(true);
  expect(acknowledgedAfterSuccession([...routed, ...beside], deposed)).toEqual([]);
  await expectNothingLost(database);
}
