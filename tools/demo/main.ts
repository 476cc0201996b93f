import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { longestGapMs } from '../../src/check/ledger.ts';
import type { Subject } from '../../src/check/subject.ts';
import { interruption, runMain } from '../entry.ts';
import { printProgress } from '../lab/progress.ts';
import { inContext } from './in-context.ts';
import { inLab } from './in-lab.ts';
import { narrating } from './narration.ts';

const EXAMPLE = fileURLToPath(new URL('../../examples/postgres.yaml', import.meta.url));
const OPTIONS = { keep: { type: 'boolean' }, context: { type: 'string' }, registry: { type: 'string' } } as const;

const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;
const say = printProgress();

/** Gives whether every acknowledged row was found. */
async function demonstrate(database: Subject): Promise<boolean> {
  await narrating(database, say, () => database.untilConverged());

  say(`Writing a row every 10 ms through the Service ${database.setName}`);
  const writer = await database.startWriter();
  say('Restarting the Cluster, by setting spec.restartedAt');
  await narrating(database, say, async () => {
    await database.change({ restartedAt: new Date().toISOString() });
    await database.untilConverged();
  });
  await writer.untilWriting();
  const restartPauseMs = longestGapMs(writer.entries);

  const leader = await database.leader();
  const beforeKill = writer.entries.length - 1;
  say(`Killing PostgreSQL on the leader, ${leader.metadata.name}`);
  await narrating(database, say, async () => {
    await database.killEngine(leader);
    await writer.untilWriting((member) => member !== leader.metadata.name);
    await database.untilLedByAnother(leader.metadata.name);
  });

  say('Reading every acknowledged row back');
  const { acknowledged, lost } = await database.audit();
  console.log(`\nRows acknowledged  ${acknowledged}`);
  console.log(`Rows lost          ${lost.length}`);
  console.log(`Longest pause      ${seconds(restartPauseMs)} in the restart`);
  console.log(`                   ${seconds(longestGapMs(writer.entries.slice(beforeKill)))} after the kill\n`);
  return lost.length === 0;
}

async function main(): Promise<number> {
  const { keep = false, context, registry } = parseArgs({ options: OPTIONS }).values;
  if (context === undefined && registry !== undefined)
    throw new Error('--registry is for a cluster of your own: add --context NAME.');
  const venue = context === undefined ? inLab(EXAMPLE, say) : await inContext({ context, registry }, EXAMPLE, say);
  const interrupted = interruption();
  let database: Subject | undefined;
  try {
    database = await Promise.race([venue.prepare(), interrupted]);
    return (await Promise.race([demonstrate(database), interrupted])) ? 0 : 1;
  } finally {
    await database?.stopWriters();
    await venue.leave(keep);
  }
}

await runMain(main);
