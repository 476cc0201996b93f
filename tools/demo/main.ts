import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { messageOf } from '../../src/base/logger.ts';
import { postgres15Image } from '../lab/images/postgres.ts';
import * as lab from '../lab/lab.ts';
import { longestGapMs } from '../ledger/ledger.ts';
import { kubectl } from '../testbed/api.ts';
import { Database } from '../testbed/database.ts';
import { LEADER_FAULTS } from '../testbed/leader-faults.ts';
import { narrating } from './narration.ts';

const EXAMPLE = fileURLToPath(new URL('../../examples/postgres.yaml', import.meta.url));

const KEPT = `
The lab is still up. Try:
  npm run lab -- run kubectl get bcl,pods
  npm run lab -- run kubectl exec -it orders-postgres-0 -- psql app
  npm run lab -- down`;

const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;
const say = lab.printProgress();
const database = new Database('orders');

/** Gives whether every acknowledged row was found. */
async function demonstrate(): Promise<boolean> {
  await lab.up({ recipes: [postgres15Image], progress: say });
  say('Applying examples/postgres.yaml');
  await kubectl(['apply', '-f', EXAMPLE]);
  await narrating(database, say, () => database.untilConverged());

  say(`Writing a row every 10 ms through the Service ${database.setName}, from node n1`);
  const writer = await database.startWriter(1);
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
    LEADER_FAULTS['engine killed'].inject(leader);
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
  const { keep } = parseArgs({ options: { keep: { type: 'boolean' } } }).values;
  const obstacle = lab.whyLabCannotRun();
  if (obstacle !== undefined) throw new Error(obstacle);
  // A lab that was there before is its owner's to take down.
  const staysUp = keep === true || lab.isUp();
  const interrupted = new Promise<never>((_, reject) => {
    const stop = (): void => reject(new Error('Interrupted.'));
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
  try {
    return (await Promise.race([demonstrate(), interrupted])) ? 0 : 1;
  } finally {
    await database.stopWriters();
    if (staysUp && lab.isUp()) console.log(KEPT);
    else {
      say('Taking the lab down');
      await lab.down();
    }
  }
}

process.exit(
  await main().catch((error: unknown) => {
    console.error(messageOf(error));
    return 1;
  }),
);
