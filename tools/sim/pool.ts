import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import type { Plugin } from 'esbuild';
import { build } from 'esbuild';
import type { Ended } from './endings.ts';
import type { SeedKind } from './kinds.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));

export interface Run {
  seed: number;
  violation: string | undefined;
  faults: number;
  leaderChanges: number;
  marks: Record<string, number>;
  endings: Ended[];
  timeline: string[] | undefined;
}

/** A bug, as edits to the source that are made only in the simulator's bundle. */
export interface Plant {
  name: string;
  /** The only kind of seed that can show it, if there is one. */
  only?: SeedKind;
  edits: { file: string; find: string; put: string }[];
}

function planting({ name, edits }: Plant): Plugin {
  return {
    name,
    setup(bundler) {
      bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        let contents = readFileSync(path, 'utf8');
        for (const { find, put } of edits.filter(({ file }) => file === relative(root, path))) {
          if (!contents.includes(find)) throw new Error(`The plant "${name}" no longer fits: ${find}`);
          contents = contents.replace(find, () => put);
        }
        return { contents, loader: 'ts' };
      });
    },
  };
}

/** Simulators on every core. They run a bundle, which is several times quicker than loading the source. */
export class Pool {
  readonly #workers: Worker[];

  private constructor(code: string) {
    const resourceLimits = { maxYoungGenerationSizeMb: 192 };
    this.#workers = Array.from(
      { length: availableParallelism() },
      () => new Worker(code, { eval: true, resourceLimits, execArgv: [] }),
    );
  }

  static async start(plant?: Plant): Promise<Pool> {
    const { outputFiles } = await build({
      entryPoints: [`${root}test/sim/worker.ts`],
      bundle: true,
      platform: 'node',
      write: false,
      plugins: plant ? [planting(plant)] : [],
    });
    return new Pool(outputFiles[0]?.text ?? '');
  }

  /** Runs seeds in order, until they are used up or `onRun` returns false. */
  async runAll(seeds: number[], onRun: (run: Run) => boolean): Promise<void> {
    let next = 0;
    let end = seeds.length;
    const work = async (worker: Worker): Promise<void> => {
      while (next < end) if (!onRun(await ask(worker, seeds[next++] as number, false))) end = 0;
    };
    await Promise.all(this.#workers.map(work));
  }

  replay(seed: number): Promise<Run> {
    return ask(this.#workers[0] as Worker, seed, true);
  }

  async close(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.terminate()));
  }
}

async function ask(worker: Worker, seed: number, keepsTimeline: boolean): Promise<Run> {
  worker.postMessage({ seed, keepsTimeline });
  const [run] = (await once(worker, 'message')) as [Run];
  return run;
}
