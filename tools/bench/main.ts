import { parseArgs } from 'node:util';
import { messageOf } from '../../src/base/logger.ts';
import * as lab from '../lab/lab.ts';
import type { Benchmark } from './benchmark.ts';
import { benchCli } from './cli.ts';
import { benchDrain } from './drain.ts';
import { benchFailover } from './failover/failover.ts';
import { benchFleet } from './fleet/fleet.ts';
import { benchMirror } from './mirror.ts';
import { benchOverhead } from './overhead.ts';

const inLab =
  (benchmark: Benchmark): Benchmark =>
  (settings) =>
    lab.up({ progress: settings.say }).then(() => benchmark(settings));

const BENCHMARKS = new Map([
  ['failover', benchFailover],
  ['fleet', benchFleet],
  ['overhead', inLab(benchOverhead)],
  ['drain', inLab(benchDrain)],
  ['mirror', inLab(benchMirror)],
  ['cli', inLab(benchCli)],
]);

async function main(): Promise<boolean> {
  const { values, positionals } = parseArgs({
    options: { runs: { type: 'string', default: '5' }, only: { type: 'string', default: '' } },
    allowPositionals: true,
  });
  const benchmark = BENCHMARKS.get(positionals[0] ?? '');
  if (!benchmark || !/^[1-9]\d?$/.test(values.runs)) {
    throw new Error(`Usage: npm run bench -- ${[...BENCHMARKS.keys()].join('|')} [--runs 1..99] [--only PATTERN]`);
  }
  const only = new RegExp(values.only, 'i');
  const obstacle = lab.whyLabCannotRun();
  if (obstacle !== undefined) throw new Error(obstacle);
  const wasUp = lab.isUp();
  const interrupted = new Promise<never>((_, reject) => process.on('SIGINT', () => reject(new Error('Interrupted.'))));
  try {
    const settings = {
      runs: Number(values.runs),
      includes: (name: string) => only.test(name),
      say: lab.printProgress(),
    };
    return await Promise.race([benchmark(settings), interrupted]);
  } finally {
    if (!wasUp) await lab.down();
  }
}

const succeeded = await main().catch((error: unknown) => {
  console.error(messageOf(error));
  return false;
});
process.exit(succeeded ? 0 : 1);
