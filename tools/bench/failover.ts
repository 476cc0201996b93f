import { longestGapMs } from '../ledger/ledger.ts';
import { Database } from '../testbed/database.ts';
import { LEADER_FAULTS, strikeLeader } from '../testbed/leader-faults.ts';

/** The handover among them ends each streak of failovers, so none has to back off. */
const FAULTS = ['engine killed', 'pod deleted', 'node loses power', 'node cut off'] as const;

const seconds = (ms = NaN): string => `${(ms / 1000).toFixed(2)} s`;

/** The write gap for each fault, with the active operator on another node. Gives whether no write was lost. */
export async function benchFailover(runs: number, say: (line: string) => void): Promise<boolean> {
  const database = new Database('bench');
  await database.create();
  await database.untilConverged();
  const gaps = new Map(FAULTS.map((fault) => [fault, [] as number[]]));
  for (let run = 1; run <= runs; run++) {
    for (const fault of FAULTS) {
      const gapMs = longestGapMs((await strikeLeader(database, LEADER_FAULTS[fault], 'off')).routed);
      gaps.get(fault)?.push(gapMs);
      say(`Run ${run} of ${runs}, ${fault}: ${seconds(gapMs)}`);
    }
  }
  const { acknowledged, lost } = await database.audit();
  await database.removeWithData();

  console.log(`\n${`Write gap, ${runs} runs`.padEnd(20)}${'Median'.padStart(9)}${'Worst'.padStart(9)}`);
  for (const [fault, measured] of gaps) {
    const sorted = measured.toSorted((a, b) => a - b);
    console.log(`${fault.padEnd(20)}${seconds(sorted[runs >> 1]).padStart(9)}${seconds(sorted.at(-1)).padStart(9)}`);
  }
  console.log(`\n${acknowledged} writes acknowledged, ${lost.length} lost`);
  return lost.length === 0;
}
