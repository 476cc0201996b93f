import { join } from 'node:path';
import type { Progress } from '../progress.ts';
import { exec, findProgram } from '../system/exec.ts';
import { cachedFolder, scratchFolder } from './cache.ts';

export const noCondaTool =
  'Kubernetes and Node come from conda-forge, but micromamba is not on PATH. ' +
  'Install it, a single file (https://mamba.readthedocs.io). For the lab, put it on the PATH of root.';

export function findCondaTool(): string | undefined {
  return findProgram('micromamba');
}

/** The prefix of a cached environment that holds these `name=version` packages. */
export async function condaEnvironment(specs: string[], progress: Progress): Promise<string> {
  const folder = await cachedFolder('conda', specs, (draft) => installConda(specs, join(draft, 'env'), progress));
  return join(folder, 'env');
}

export async function installConda(
  specs: string[],
  prefix: string,
  progress: Progress,
  options: string[] = [],
): Promise<void> {
  const tool = findCondaTool();
  if (!tool) throw new Error(noCondaTool);
  progress(`Downloading from conda-forge: ${specs.join(', ')}`);
  const create = ['create', '--yes', '--quiet', '--prefix', prefix, ...options];
  await exec([tool, ...create, '--override-channels', '--channel', 'conda-forge', ...specs], {
    // Another system cannot tell the solver what an image will have.
    env: {
      CONDA_OVERRIDE_GLIBC: '2.34',
      CONDA_OVERRIDE_LINUX: '5.14',
      ...process.env,
      CONDA_PKGS_DIRS: scratchFolder(),
    },
    timeoutMs: 900_000,
  });
}
