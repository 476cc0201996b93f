/** The pauses that a client of PostgreSQL sees while every node is replaced, beside those that it sees at rest. */
import { setTimeout as sleep } from 'node:timers/promises';
import { longestGapMs } from '../../src/check/ledger.ts';
import { Database } from '../testbed/database.ts';
import { addSparedNode, nodeNumbers, restoreNodes, rotateNodes } from '../testbed/nodes.ts';
import type { Settings } from './benchmark.ts';
import { printTable } from './figures.ts';

const REST_MS = 20_000;

export async function benchRotation({ runs, say }: Settings): Promise<boolean> {
  const database = new Database('bench');
  const rows: string[][] = [];
  try {
    const clients = await addSparedNode();
    await database.create({ storage: { onNodeLoss: 'Rebuild', rebuildAfterSeconds: 5 } });
    await database.untilConverged();
    const measure = async (title: string, meanwhile: () => Promise<unknown>): Promise<void> => {
      const [writer, since] = [await database.startWriter(clients), performance.now()];
      await meanwhile();
      const seconds = (performance.now() - since) / 1000;
      rows.push([title, `${seconds.toFixed(0)} s`, `${(longestGapMs(await writer.stop()) / 1000).toFixed(2)} s`]);
    };
    await measure('At rest', () => sleep(REST_MS));
    for (let run = 1; run <= runs; run++)
      await measure(`Rotation ${run}`, async () => {
        await rotateNodes(
          (await nodeNumbers()).filter((node) => node !== clients),
          say,
        );
        await database.untilConverged();
      });
    const { acknowledged, lost } = await database.audit();
    printTable([['PostgreSQL', 'Took', 'Longest pause'], ...rows]);
    console.log(`${lost.length} of ${acknowledged} acknowledged writes are lost.`);
    return lost.length === 0;
  } finally {
    await database.removeWithData();
    await restoreNodes();
  }
}
