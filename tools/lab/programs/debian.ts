import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Progress } from '../progress.ts';
import { exec } from '../system/exec.ts';
import { together } from '../system/wait.ts';
import { cachedFolder, scratchFolder } from './cache.ts';
import { type DebianPackage, isRelease, parsePackages } from './debian-index.ts';

export interface DebianSelection {
  /** Each package with its upstream version, or with null where any will do. Their libraries come along. */
  packages: Record<string, string | null>;
  /** Libraries to leave out, along with whatever only they need. */
  without?: string[];
}

const parallelDownloads = 4;

/** Debian 12's packages, through an apt with state of its own: nothing is installed and no package script runs. */
export class DebianArchive {
  readonly #progress: Progress;
  #aptConfig: Promise<string> | undefined;

  constructor(progress: Progress) {
    this.#progress = progress;
  }

  async unpack(selection: DebianSelection, root: string): Promise<void> {
    const packages = await this.#resolve(selection);
    this.#progress(`Downloading from Debian: ${Object.keys(selection.packages).join(', ')}, and their libraries`);
    const specs = packages.map(({ name, version }) => `${name}=${version}`);
    const batches = Array.from({ length: Math.min(parallelDownloads, specs.length) }, (_, batch) =>
      specs.filter((_spec, index) => index % parallelDownloads === batch),
    );
    await together(batches.map((batch) => this.#downloadInto(root, batch)));
  }

  async #downloadInto(root: string, specs: string[]): Promise<void> {
    const cwd = scratchFolder();
    await exec(['apt-get', '-c', await this.#config(), '-qq', 'download', ...specs], { cwd, timeoutMs: 900_000 });
    // `dpkg-deb --extract` would replace a link such as /bin with a folder.
    const extract = 'dpkg-deb --fsys-tarfile "$1" >data.tar; tar -xf data.tar --keep-directory-symlink -C "$2"';
    for (const file of readdirSync(cwd)) await exec(['sh', '-ec', extract, 'unpack', file, root], { cwd });
  }

  async #resolve({ packages, without = [] }: DebianSelection): Promise<DebianPackage[]> {
    const chosen: DebianPackage[] = [];
    const seen = new Set([...without, ...Object.keys(packages)]);
    for (let names = Object.keys(packages); names.length > 0;) {
      const offered = parsePackages(await exec(['apt-cache', '-c', await this.#config(), 'show', ...names]));
      const level = names.map((name) => this.#choose(offered, name, packages[name]));
      chosen.push(...level);
      names = [...new Set(level.flatMap(({ libraries }) => libraries))].filter((name) => !seen.has(name));
      for (const name of names) seen.add(name);
    }
    return chosen;
  }

  /** Debian withdraws a release when it ships the next patch, so a pin that is gone gives way, and says so. */
  #choose(offered: DebianPackage[], name: string, upstream: string | null | undefined): DebianPackage {
    const versions = offered.filter((candidate) => candidate.name === name);
    const [newest] = versions;
    if (!newest) throw new Error(`apt offers no package ${name}. Its sources must include Debian 12's main component.`);
    if (!upstream) return newest;
    const pinned = versions.find(({ version }) => isRelease(version, upstream));
    if (!pinned) this.#progress(`Warning: Debian no longer offers ${name} ${upstream}, so ${newest.version} stands in`);
    return pinned ?? newest;
  }

  #config(): Promise<string> {
    this.#aptConfig ??= this.#fetchLists();
    return this.#aptConfig;
  }

  async #fetchLists(): Promise<string> {
    this.#progress("Fetching Debian's package lists");
    const folder = scratchFolder();
    for (const name of ['lists', 'archives']) mkdirSync(join(folder, name, 'partial'), { recursive: true });
    const sources = process.env.BATON_LAB_APT_SOURCES;
    const settings = {
      'Dir::State': folder,
      'Dir::State::Lists': join(folder, 'lists'),
      'Dir::State::status': '/dev/null',
      'Dir::Cache': folder,
      'Dir::Cache::pkgcache': 'pkgcache.bin',
      'Acquire::GzipIndexes': 'false',
      'Acquire::Languages': 'none',
      'APT::Sandbox::User': 'root',
      ...(sources && { 'Dir::Etc::SourceList': resolve(sources), 'Dir::Etc::SourceParts': '/dev/null' }),
    };
    // The machine's hooks would tidy its own cache and wake its package services.
    const hooks = ['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success'].map((hook) => `#clear APT::Update::${hook};`);
    const config = join(folder, 'apt.conf');
    const assignments = Object.entries(settings).map(([key, value]) => `${key} "${value}";`);
    writeFileSync(config, [...hooks, ...assignments, ''].join('\n'));
    await exec(['apt-get', '-c', config, '-qq', 'update'], { timeoutMs: 300_000 });
    return config;
  }
}

/** A folder that holds these packages. The C library is left out, since it has to match the machine's loader. */
export function debianRoot(
  packages: DebianSelection['packages'],
  without: string[] = [],
  archive = new DebianArchive(() => {}),
): Promise<string> {
  const selection = { packages, without: ['libc6', ...without] };
  return cachedFolder('debian', selection, (root) => archive.unpack(selection, root));
}
