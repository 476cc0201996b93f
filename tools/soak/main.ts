import { parseArgs } from 'node:util';
import { messageOf } from '../../src/base/logger.ts';
import { now } from '../../src/check/job.ts';
import { printTable } from '../bench/figures.ts';
import { interruption, runMain } from '../entry.ts';
import * as lab from '../lab/lab.ts';
import { Dice } from './dice.ts';
import { MemoryLog } from './memory.ts';
import { Mix } from './mix.ts';
import { faultsTable, writesTable } from './report.ts';
import { ENGINES, giveLease, prepare } from './site.ts';

const MAX_MINUTES = 720;
/** For the last faults and their recovery. After that the writers stop by themselves. */
const OVERTIME_MS = 30 * 60_000;
const USAGE = `Usage: npm run soak -- [--minutes 1..${MAX_MINUTES}] [--seed N] [--engines ${Object.keys(ENGINES).join(',')}]`;

interface Settings {
  minutes: number;
  seed: number;
  engines: string[];
}

function parseCommandLine(): Settings {
  const text = (fallback: string): { type: 'string'; default: string } => ({ type: 'string', default: fallback });
  const options = {
    minutes: text('60'),
    seed: text(String(Date.now() % 1e6)),
    engines: text(Object.keys(ENGINES).join()),
  };
  const { values } = parseArgs({ options });
  const [minutes, engines] = [Number(values.minutes), [...new Set(values.engines.split(','))]];
  if (!(minutes >= 1 && minutes <= MAX_MINUTES))
    throw new Error(`--minutes: "${values.minutes}" is not a number from 1 to ${MAX_MINUTES}.`);
  if (!/^\d{1,9}$/.test(values.seed)) throw new Error(`--seed: "${values.seed}" is not a whole number.`);
  const unknown = engines.find((engine) => !Object.hasOwn(ENGINES, engine));
  if (unknown !== undefined) throw new Error(`--engines: there is no engine "${unknown}".`);
  return { minutes, seed: Number(values.seed), engines };
}

/** Gives what went wrong. */
async function soak({ minutes, seed, engines }: Settings, say: (step: string) => void): Promise<string[]> {
  const site = await prepare(engines, minutes * 60_000 + OVERTIME_MS, say);
  await giveLease(site, 'elder');
  say(`Injecting faults for ${minutes} minutes, with seed ${seed}`);
  const [mix, memory, since] = [new Mix(site, new Dice(seed), say), new MemoryLog(site.sparedNode), now()];
  const failures = await mix.runUntil(since + minutes * 60_000).then(
    () => [],
    (error: unknown) => [messageOf(error)],
  );
  const elapsed = ((now() - since) / 60_000).toFixed(0);
  memory.stop();
  printTable(faultsTable(mix.strikes));
  printTable(memory.table());
  say('Reading every write back');
  const { table, broken } = await writesTable([...site.subjects, site.elder], mix.strikes).catch((error: unknown) => ({
    table: undefined,
    broken: [messageOf(error)],
  }));
  if (table) printTable(table);
  const survived = mix.strikes.filter(({ until }) => until !== undefined).length;
  console.log(`\nSeed ${seed}: ${survived} of ${mix.strikes.length} faults survived in ${elapsed} minutes.`);
  return [...failures, ...broken];
}

async function main(): Promise<boolean> {
  if (process.argv.includes('--help')) {
    console.log(USAGE);
    return true;
  }
  const settings = await Promise.resolve()
    .then(parseCommandLine)
    .catch((error: unknown) => Promise.reject(new Error(`${messageOf(error)}\n${USAGE}`)));
  const obstacle = lab.whyLabCannotRun();
  if (obstacle !== undefined) throw new Error(obstacle);
  if (lab.isUp()) throw new Error('The soak needs a lab of its own. Run `npm run lab -- down` first.');
  const say = lab.printProgress();
  const run = lab.up({ progress: say }).then(() => soak(settings, say));
  const faults = await Promise.race([run, interruption()]).catch((error: unknown) => [messageOf(error)]);
  if (faults.length > 0)
    console.log(`${faults.join('\n')}\nThe lab is left up, to be looked at. \`npm run lab -- down\` ends it.`);
  else
    await lab
      .down()
      .then(() => console.log('Nothing that was promised is lost, and every Cluster converged without help.'));
  return faults.length === 0;
}

await runMain(main);
