// `npm test`: every check, and one line that sums them up. --quick leaves the lab out, and --long runs its slower scenarios.
import { parseArgs } from 'node:util';
import { messageOf } from '../../src/base/logger.ts';
import * as lab from '../lab/lab.ts';
import { Tally } from './tally.ts';

const { long, quick } = parseArgs({ options: { long: { type: 'boolean' }, quick: { type: 'boolean' } } }).values;
const tally = new Tally();

async function inLab(project: string): Promise<void> {
  const obstacle = lab.whyLabCannotRun();
  if (obstacle !== undefined) {
    console.log(`\nSkipped: the scenarios under test/e2e, which need the lab. ${obstacle}`);
    if (process.env.CI === 'true') tally.fail('the lab scenarios, which CI must not skip');
    return;
  }
  const wasUp = lab.isUp();
  try {
    await lab.up({ progress: lab.printProgress() });
    if (!tally.isInterrupted) await tally.vitest(project);
  } catch (error) {
    tally.fail(`the lab: ${messageOf(error)}`);
  } finally {
    if (!wasUp) await lab.down();
  }
}

if (!long) {
  await tally.command('formatting', ['oxfmt', '--check']);
  await tally.command('lint', ['oxlint', '--type-aware', '--deny-warnings']);
  await tally.command('types', ['tsc']);
  await tally.command("the dashboard page's types", ['tsc', '--project', 'src/dashboard/page']);
  await tally.command('dead code', ['knip']);
  await tally.vitest('unit');
  await tally.command('simulation', ['tsx', 'tools/sim/main.ts', '--seeds=300']);
}
if (!tally.isInterrupted && !quick) await inLab(long ? 'long' : 'lab');
process.exit(tally.report());
