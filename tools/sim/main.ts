import { parseArgs } from 'node:util';
import { medianOf } from '../bench/figures.ts';
import { runMain } from '../entry.ts';
import { missedEndings, tableOf } from './endings.ts';
import type { SeedKind } from './kinds.ts';
import { SEED_KINDS, seedsFrom } from './kinds.ts';
import type { Plant, Run } from './pool.ts';
import { Pool } from './pool.ts';

const USAGE = `Usage: npm run sim -- [--seeds N [--from S] | --seed S | --plants] [--only ${SEED_KINDS.join('|')}]`;
/** The rarest plants show in about one seed in 1,000. A search ends at its first catch. */
const PLANT_SEEDS = 5000;
/** A run this long has to reach every verb. */
const USUAL_SEEDS = 300;
/** A run this long has to reach every rare branch. */
const THOROUGH_SEEDS = 5000;
const MAX_FAILURES = 20;

function count(flag: string, text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new Error(`--${flag} takes a whole number, not "${text}". ${USAGE}`);
  return Number(text);
}

function kindNamed(text: string | undefined): SeedKind | undefined {
  const kind = SEED_KINDS.find((one) => one === text);
  if (kind !== text) throw new Error(`--only takes a kind of seed, not "${text}". ${USAGE}`);
  return kind;
}

async function replay(pool: Pool, seed: number): Promise<boolean> {
  const { timeline = [], violation } = await pool.replay(seed);
  console.log(timeline.join('\n'));
  console.log(`\nSeed ${seed} (simulated): ${violation ?? 'every promise held'}`);
  return violation === undefined;
}

async function campaign(pool: Pool, first: number, seeds: number, only: SeedKind | undefined): Promise<boolean> {
  const startedAt = performance.now();
  const seconds = (): string => ((performance.now() - startedAt) / 1000).toFixed(0);
  const runs: Run[] = [];
  const failures: Run[] = [];
  await pool.runAll(seedsFrom(first, seeds, only), (run) => {
    if (runs.push(run) % 1000 === 0) console.log(`${runs.length} of ${seeds} seeds, ${seconds()} s`);
    if (run.violation !== undefined) failures.push(run);
    return failures.length < MAX_FAILURES;
  });
  const [failure] = failures.sort((a, b) => a.seed - b.seed);
  if (failure) await replay(pool, failure.seed);

  const reached = Object.keys(runs[0]?.marks ?? {}).map((branch) => ({
    branch,
    times: runs.reduce((sum, { marks }) => sum + (marks[branch] ?? 0), 0),
  }));
  console.log('\nRare branches reached');
  for (const { branch, times } of reached)
    if (!only || times > 0) console.log(`${String(times).padStart(8)}  ${branch}`);
  const endings = runs.flatMap((run) => run.endings);
  console.log(`\n${tableOf(endings)}`);
  const [faults, changes] = [medianOf(runs.map((run) => run.faults)), medianOf(runs.map((run) => run.leaderChanges))];
  console.log(
    `\n${runs.length} simulated seeds in ${seconds()} s. The median seed: ${faults} faults, ${changes} leader changes.`,
  );
  for (const { seed, violation } of failures) console.log(`npm run sim -- --seed ${seed}   # ${violation}`);
  const isThorough = runs.length >= THOROUGH_SEEDS;
  const missed = only
    ? []
    : [
        ...reached.flatMap(({ branch, times }) => (isThorough && times === 0 ? [branch] : [])),
        ...(runs.length >= USUAL_SEEDS ? missedEndings(endings, isThorough) : []),
      ];
  for (const branch of missed) console.log(`Never reached: ${branch}`);
  if (!failure) console.log('Every promise held.');
  return !failure && missed.length === 0;
}

async function isCaught(plant: Plant, unplanted: Pool): Promise<boolean> {
  const pool = await Pool.start(plant);
  const caught: Run[] = [];
  await pool.runAll(
    seedsFrom(1, PLANT_SEEDS, plant.only),
    (run) => run.violation === undefined || caught.push(run) === 0,
  );
  await pool.close();
  const [first] = caught.sort((a, b) => a.seed - b.seed);
  if (first && (await unplanted.replay(first.seed)).violation)
    throw new Error(`Seed ${first.seed} fails without a plant.`);
  console.log(
    `${plant.name}\n  ${first ? `caught by seed ${first.seed}. ${first.violation}` : `NOT CAUGHT in ${PLANT_SEEDS} seeds`}`,
  );
  return first !== undefined;
}

async function main(): Promise<boolean> {
  const number = { type: 'string' } as const;
  const { values } = parseArgs({
    options: { seeds: number, from: number, seed: number, plants: { type: 'boolean' }, only: { type: 'string' } },
  });
  const only = kindNamed(values.only);
  const pool = await Pool.start();
  if (values.plants) {
    const { PLANTS } = (await import(new URL('../../test/sim/plants.ts', import.meta.url).href)) as { PLANTS: Plant[] };
    const outcomes: boolean[] = [];
    for (const plant of PLANTS) if (!only || plant.only === only) outcomes.push(await isCaught(plant, pool));
    return !outcomes.includes(false);
  }
  if (values.seed !== undefined) return replay(pool, count('seed', values.seed));
  return campaign(pool, count('from', values.from ?? '1'), count('seeds', values.seeds ?? String(USUAL_SEEDS)), only);
}

await runMain(main);
