import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { scratchFolder } from '../programs/cache.ts';
import { installConda } from '../programs/conda.ts';
import type { Progress } from '../progress.ts';
import { exec } from '../system/exec.ts';
import type { CondaBuild } from './recipe.ts';

/** Copies into an image's root what it needs of a conda-forge package, which is a fraction of the environment. */
export async function copyCondaBuild(build: CondaBuild, root: string, progress: Progress): Promise<void> {
  const { spec, prefix, binaries, data = [] } = build;
  // Padded, so that it is never shorter than the prefix that replaces it.
  const installed = join(scratchFolder(), 'env').padEnd(prefix.length, '_');
  await installConda([spec], installed, progress);
  for (const path of new Set([...binaries, ...(await librariesOf(binaries, installed))])) {
    const target = join(root, prefix, path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, relocate(readFileSync(join(installed, path)), installed, prefix), { mode: 0o755 });
  }
  for (const path of data)
    cpSync(join(installed, path), join(root, prefix, path), { recursive: true, verbatimSymlinks: true });
}

async function librariesOf(binaries: string[], installed: string): Promise<string[]> {
  const listing = await exec(['ldd', ...binaries.map((path) => join(installed, path))]);
  return [...listing.matchAll(/ => (.+) \(0x/g)]
    .map(([, file = '']) => relative(installed, file))
    .filter((path) => !path.startsWith('..'));
}

/** Conda writes the folder that it installs to into binaries. Slashes fill up the new one, so that no offset moves. */
function relocate(binary: Buffer, from: string, to: string): Buffer {
  const padded = to.padEnd(Buffer.byteLength(from), '/');
  for (let at = binary.indexOf(from); at !== -1; at = binary.indexOf(from, at + 1)) binary.write(padded, at);
  return binary;
}
