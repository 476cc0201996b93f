import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { searchPath, state } from '../paths.ts';
import type { Progress } from '../progress.ts';
import { exec, findProgram, shellQuote } from '../system/exec.ts';
import { together } from '../system/wait.ts';
import { condaPackages, debianPackages, type ProgramPackage } from './catalog.ts';
import { condaEnvironment } from './conda.ts';
import { isRelease } from './debian-index.ts';
import { type DebianArchive, debianRoot } from './debian.ts';

/** Fills the lab's bin folder: from PATH where the version is right, else from the cache, downloading if need be. */
export async function installPrograms(debian: DebianArchive, progress: Progress): Promise<void> {
  mkdirSync(state.bin, { recursive: true });
  await together([
    install(condaPackages, (missing) =>
      condaEnvironment(
        missing.map(({ name, version }) => `${name}=${version}`),
        progress,
      ),
    ),
    install(debianPackages, (missing) =>
      debianRoot(Object.fromEntries(missing.map(({ name, version }) => [name, version])), [], debian),
    ),
  ]);
}

async function install(
  packages: ProgramPackage[],
  fetchRoot: (missing: ProgramPackage[]) => Promise<string>,
): Promise<void> {
  const linked = await together(packages.map(linkFromPath));
  const missing = packages.filter((_, index) => !linked[index]);
  if (missing.length === 0) return;
  const root = await fetchRoot(missing);
  for (const { programs, bundlesLibraries } of missing) {
    for (const [name, path] of Object.entries(programs)) {
      if (bundlesLibraries) place(name, (draft) => writeFileSync(draft, launcher(root, path), { mode: 0o755 }));
      else place(name, (draft) => symlinkSync(join(root, path), draft));
    }
  }
}

async function linkFromPath({ programs, version, versionArgs }: ProgramPackage): Promise<boolean> {
  const machinePath = searchPath().replaceAll(`${state.bin}:`, '');
  const names = Object.keys(programs);
  const found = names.flatMap((name) => {
    const file = findProgram(name, machinePath);
    return file ? [{ name, file }] : [];
  });
  if (!versionArgs || !found[0] || found.length < names.length) return false;
  // Some wrappers of kubectl contact the current cluster to pick a version.
  const env = { ...process.env, KUBECONFIG: '/dev/null' };
  const banner = await exec([found[0].file, ...versionArgs], { env, timeoutMs: 10_000 }).catch(() => '');
  if (!isRelease(/\d+\.\d+[\d.]*/.exec(banner)?.[0] ?? '', version)) return false;
  for (const { name, file } of found) place(name, (draft) => symlinkSync(file, draft));
  return true;
}

function launcher(root: string, path: string): string {
  const libraries = ['lib', 'usr/lib'].map((folder) => join(root, folder, 'x86_64-linux-gnu'));
  return [
    '#!/bin/sh',
    `export LD_LIBRARY_PATH=${shellQuote(libraries.join(':'))}`,
    `export XTABLES_LIBDIR=${shellQuote(join(root, 'usr/lib/x86_64-linux-gnu/xtables'))}`,
    `exec ${shellQuote(join(root, path))} "$@"`,
    '',
  ].join('\n');
}

/** By rename, because a running lab may call the program at any moment. */
function place(name: string, create: (draft: string) => void): void {
  const draft = join(state.bin, `.${name}`);
  rmSync(draft, { force: true });
  create(draft);
  renameSync(draft, join(state.bin, name));
}
