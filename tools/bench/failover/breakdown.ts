/** Where a gap went, by the operator's own timings. */
import { parseJson } from '../../../src/base/json.ts';
import type { Timing } from '../../../src/members/leadership/stopwatch.ts';
import { LEADER_CHANGED } from '../../../src/members/leadership/stopwatch.ts';
import type { Gap } from '../../../src/check/ledger.ts';
import { kubectl } from '../../testbed/api.ts';
import { readyOperators } from '../../testbed/operators.ts';
import { waitFor } from '../../../src/check/waiting.ts';

export const PARTS = ['Detect', 'Seal', 'Record', 'Promote', 'Reroute', 'Client'] as const;
export type Breakdown = Record<(typeof PARTS)[number], number>;

async function loggedTimings(): Promise<Timing[]> {
  // After a node has lost power, the API server still holds a connection to the kubelet that was.
  const logs = (await readyOperators()).map(({ metadata: { name, namespace = '' } }) =>
    waitFor(`the log of ${name}`, () => kubectl(['logs', '--namespace', namespace, name]).catch(() => undefined)),
  );
  const lines = (await Promise.all(logs)).flatMap((log) => log.split('\n'));
  return lines.flatMap(
    (line) => (line.includes(LEADER_CHANGED) && parseJson({ parse: (value) => value as Timing }, line)) || [],
  );
}

/** Each step counts for as much of it as lies within the gap. Undefined if no change of leader falls into it. */
export async function breakdownOf({ from, until }: Gap): Promise<Breakdown | undefined> {
  // The client's clock is the machine's monotonic one.
  const offset = Date.now() - Number(process.hrtime.bigint() / 1_000_000n);
  const startOf = ({ decidedAt }: Timing): number => Date.parse(decidedAt) - offset;
  const timing = (await loggedTimings()).find(
    (one) => startOf(one) < until && startOf(one) + (one.attached ?? 0) > from,
  );
  if (!timing) return undefined;
  const { bumped, sealed, recorded = 0, attached = 0, routed = 0 } = timing;
  const clipped = (ms: number): number => Math.min(until, Math.max(from, startOf(timing) + ms));
  const between = (a: number, b: number): number => clipped(b) - clipped(a);
  return {
    Detect: between(-Infinity, 0),
    Seal: between(bumped, sealed),
    Record: between(0, bumped) + between(sealed, recorded),
    Promote: between(recorded, attached),
    // The Service is changed while the member is promoted, so only what that takes longer adds to the gap.
    Reroute: between(attached, Math.max(attached, routed)),
    Client: between(Math.max(attached, routed), Infinity),
  };
}
