import { parseArgs } from 'node:util';
import { messageOf } from '../../src/base/logger.ts';
import { interruption, runMain } from '../entry.ts';
import * as lab from '../lab/lab.ts';
import { benchBackup } from './backup.ts';
import type { Benchmark } from './benchmark.ts';
import { benchCli } from './cli.ts';
import { benchDrain } from './drain.ts';
import { benchFailover } from './failover/failover.ts';
import { benchFleet } from './fleet/fleet.ts';
import { benchMirror } from './mirror.ts';
import { benchOverhead } from './overhead.ts';
import { benchRotation } from './rotation.ts';

const inLab =
  (benchmark: Benchmark): Benchmark =>
  (settings) =>
    lab.up({ progress: settings.say }).then(() => benchmark(settings));

const BENCHMARKS = new Map([
  ['failover', benchFailover],
  ['fleet', benchFleet],
  ['overhead', inLab(benchOverhead)],
  ['drain', inLab(benchDrain)],
  ['rotation', inLab(benchRotation)],
  ['backup', inLab(benchBackup)],
  ['mirror', inLab(benchMirror)],
  ['cli', inLab(benchCli)],
]);

const USAGE = `Usage: npm run bench -- ${[...BENCHMARKS.keys()].join('|')} [--runs 1..99] [--only PATTERN]`;

function parseCommandLine(): { benchmark: Benchmark; runs: number; only: RegExp } {
  const { values, positionals } = parseArgs({
    options: { runs: { type: 'string', default: '5' }, only: { type: 'string', default: '' } },
    allowPositionals: true,
  });
  const benchmark = BENCHMARKS.get(positionals.join(' '));
  if (!benchmark) throw new Error(`"${positionals.join(' ')}" is not a benchmark.`);
  if (!/^[1-9]\d?$/.test(values.runs)) throw new Error(`--runs: "${values.runs}" is not a number from 1 to 99.`);
  return { benchmark, runs: Number(values.runs), only: new RegExp(values.only, 'i') };
}

async function run({ benchmark, runs, only }: ReturnType<typeof parseCommandLine>): Promise<boolean> {
  const obstacle = lab.whyLabCannotRun();
  if (obstacle !== undefined) throw new Error(obstacle);
  const wasUp = lab.isUp();
  const interrupted = interruption();
  const parts = new Set<string>();
  const includes = (part: string): boolean => {
    parts.add(part);
    return only.test(part);
  };
  try {
    const settings = { runs, includes, isWhole: only.test(''), say: lab.printProgress() };
    const isSound = await Promise.race([benchmark(settings), interrupted]);
    if (parts.size === 0 || [...parts].some((part) => only.test(part))) return isSound;
    throw new Error(`--only matches none of its parts:\n${[...parts].join('\n')}`);
  } finally {
    if (!wasUp) await lab.down();
  }
}

async function main(): Promise<boolean> {
  if (process.argv.includes('--help')) {
    console.log(USAGE);
    return true;
  }
  try {
    return run(parseCommandLine());
  } catch (error) {
    throw new Error(`${messageOf(error)}\n${USAGE}`);
  }
}

await runMain(main);
