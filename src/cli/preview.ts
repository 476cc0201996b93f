/** What the operator would make of an Operation that does not exist yet. */
import type { Operation } from '../api/operation.ts';
import { listOf } from '../base/wording.ts';
import { Failure } from '../operations/failure.ts';
import { neighboursOf, queueOf } from '../operations/queue.ts';
import { review } from '../operations/review.ts';
import type { Review } from '../operations/review.ts';
import { observeTarget } from '../operations/target.ts';
import type { Live } from './live.ts';
import { table } from './output/table.ts';
import { printable } from './output/text.ts';
import { amount } from './output/units.ts';

/** It throws the Failure that the Operation would end with. */
export function reviewNow(operation: Operation, { sources, observe }: Live): Review {
  const target = observeTarget(operation, sources, observe);
  if (target instanceof Failure) throw target;
  return review(operation, target, neighboursOf(operation, queueOf(operation, sources)).ahead);
}

const shown = (value: unknown): string => (value === undefined ? 'unset' : JSON.stringify(value));

export function describeReview(verdict: Review): string[] {
  if ('wait' in verdict) return [`It would not start at once. ${verdict.wait.message}`];
  const { sets, members, edit, risk } = verdict.intent;
  const { pinned, previousPinned } = edit ?? {};
  return [
    `It would start at once, on ${listOf(members ?? sets)}.`,
    ...(edit?.changes ?? []).map(
      ({ path, previous, value }) => `spec.${path.join('.')}: ${shown(previous)} -> ${shown(value)}`,
    ),
    ...(pinned ? [`Version: ${previousPinned?.version ?? 'unset'} -> ${pinned.version} (${pinned.image})`] : []),
    ...(risk === undefined ? [] : [risk]),
  ];
}

/** Where each member's log ends, so that a person can judge what a failover gives up. */
export function positionsOf(members: string[], { readings }: Live): string[] {
  const positionOf = (name: string): bigint | undefined => {
    const { observation, replication } = readings.get(name) ?? {};
    const position = observation?.seal?.position ?? replication?.position;
    return position === undefined ? undefined : BigInt(position);
  };
  const furthest = members.map(positionOf).reduce((a: bigint, b) => (b !== undefined && b > a ? b : a), 0n);
  const unit = [...readings.values()].find(({ replication }) => replication)?.replication?.unit;
  const rows = members.map((name) => {
    const position = positionOf(name);
    const behind =
      position === undefined ? '-' : unit ? amount(furthest - position, unit) : String(furthest - position);
    return [
      printable(name),
      readings.get(name)?.observation?.state ?? 'no answer',
      String(position ?? 'unknown'),
      behind,
    ];
  });
  return table([['MEMBER', 'STATE', 'POSITION', 'BEHIND THE FURTHEST KNOWN'], ...rows]);
}
