import { spawnSync } from 'node:child_process';
import { inLab } from '../lab/lab.ts';
import { Database } from '../testbed/database.ts';
import type { Settings } from './benchmark.ts';
import { medianOf, printTable } from './figures.ts';

const SAMPLES_A_RUN = 4;

/** Each of Baton's commands, and then its peer. The last is what any program in Node pays. */
const COMMANDS = [
  'baton --help',
  'kubectl --help',
  'baton status bench',
  'kubectl get bcl,pods -o wide',
  'baton list',
  'kubectl get bcl',
  'node -e 0',
];

function timeMs(command: string): number {
  const { file, args, env } = inLab(command.split(' '));
  const start = performance.now();
  const { status, stderr } = spawnSync(file, args, { env, encoding: 'utf8', timeout: 60_000 });
  if (status !== 0) throw new Error(`${command} failed: ${stderr}`);
  return performance.now() - start;
}

/** They take turns, so noise falls on all alike. */
function timeAll({ runs, say }: Settings): Map<string, number[]> {
  // The first run builds baton's bundle, and fills kubectl's cache of the API's resources.
  COMMANDS.forEach(timeMs);
  const times = new Map(COMMANDS.map((command) => [command, [] as number[]]));
  for (let run = 1; run <= runs; run++) {
    say(`Run ${run} of ${runs}`);
    for (let sample = 0; sample < SAMPLES_A_RUN; sample++)
      for (const command of COMMANDS) times.get(command)?.push(timeMs(command));
  }
  return times;
}

const cell = (ms: number): string => `${ms.toFixed(0)} ms`;

/** The time from start to exit of each command, with three members up. */
export async function benchCli(settings: Settings): Promise<boolean> {
  const database = new Database('bench');
  try {
    await database.create();
    await database.untilConverged();
    printTable([
      [`${settings.runs * SAMPLES_A_RUN} calls each`, 'Median', 'Worst'],
      ...[...timeAll(settings)].map(([command, times]) => [command, cell(medianOf(times)), cell(Math.max(...times))]),
    ]);
    return true;
  } finally {
    await database.removeWithData();
  }
}
