import { join } from 'node:path';
import type { Progress } from '../progress.ts';
import { exec, findProgram } from '../system/exec.ts';
import { cachedFolder, scratchFolder } from './cache.ts';

export const noCondaTool =
  'The lab gets Kubernetes from conda-forge, but none of micromamba, mamba and conda is on PATH. ' +
  'Install micromamba, a single file (https://mamba.readthedocs.io), and put it on the PATH of root.';

export function findCondaTool(): string | undefined {
  return ['micromamba', 'mamba', 'conda'].map((name) => findProgram(name)).find(Boolean);
}

/** The prefix of a cached environment that holds these `name=version` packages. */
export async function condaEnvironment(specs: string[], progress: Progress): Promise<string> {
  const folder = await cachedFolder('conda', specs, (draft) => installConda(specs, join(draft, 'env'), progress));
  return join(folder, 'env');
}

export async function installConda(specs: string[], prefix: string, progress: Progress): Promise<void> {
  const tool = findCondaTool();
  if (!tool) throw new Error(noCondaTool);
  progress(`Downloading from conda-forge: ${specs.join(', ')}`);
  const create = ['create', '--yes', '--quiet', '--prefix', prefix];
  await exec([tool, ...create, '--override-channels', '--channel', 'conda-forge', ...specs], {
    env: { ...process.env, CONDA_PKGS_DIRS: scratchFolder() },
    timeoutMs: 900_000,
  });
}
