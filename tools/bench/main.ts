import { parseArgs } from 'node:util';
import { messageOf } from '../../src/base/logger.ts';
import * as lab from '../lab/lab.ts';
import { benchCli } from './cli.ts';
import { benchDrain } from './drain.ts';
import { benchFailover } from './failover.ts';
import { benchMirror } from './mirror.ts';

const BENCHMARKS = new Map([
  ['failover', benchFailover],
  ['drain', benchDrain],
  ['cli', benchCli],
  ['mirror', benchMirror],
]);

async function main(): Promise<boolean> {
  const { values, positionals } = parseArgs({
    options: { runs: { type: 'string', default: '5' } },
    allowPositionals: true,
  });
  const benchmark = BENCHMARKS.get(positionals[0] ?? '');
  if (!benchmark || !/^[1-9]\d?$/.test(values.runs)) {
    throw new Error(`Usage: npm run bench -- ${[...BENCHMARKS.keys()].join('|')} [--runs 1..99]`);
  }
  const obstacle = lab.whyLabCannotRun();
  if (obstacle !== undefined) throw new Error(obstacle);
  const wasUp = lab.isUp();
  const interrupted = new Promise<never>((_, reject) => process.on('SIGINT', () => reject(new Error('Interrupted.'))));
  const progress = lab.printProgress();
  try {
    const measured = lab.up({ progress }).then(() => benchmark(Number(values.runs), progress));
    return await Promise.race([measured, interrupted]);
  } finally {
    if (!wasUp) await lab.down();
  }
}

const succeeded = await main().catch((error: unknown) => {
  console.error(messageOf(error));
  return false;
});
process.exit(succeeded ? 0 : 1);
