import { chmodSync, chownSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Image, imageSchema, type ImageStore } from '../../image/oci.ts';
import { cachedFolder, scratchFolder } from '../programs/cache.ts';
import type { DebianArchive } from '../programs/debian.ts';
import type { Progress } from '../progress.ts';
import { exec } from '../system/exec.ts';
import { together } from '../system/wait.ts';
import { copyCondaBuild } from './conda-build.ts';
import { type ImageRecipe, standardPath } from './recipe.ts';

/** Raise it when a change here alters what a recipe yields. */
export const assemblyVersion = 2;
const unneeded = [
  '/usr/share/doc',
  '/usr/share/info',
  '/usr/share/locale',
  '/usr/share/man',
  '/usr/lib/x86_64-linux-gnu/gconv',
];

export async function buildStandIn(
  store: ImageStore,
  recipe: ImageRecipe,
  debian: DebianArchive,
  progress: Progress,
): Promise<Image> {
  const folder = await cachedFolder('image', [assemblyVersion, recipe], async (draft) => {
    const root = scratchFolder();
    await assembleRoot(root, recipe, debian, progress);
    const image = await store.addImage([await store.addLayer(root)], { Env: [standardPath], ...recipe.run });
    writeFileSync(join(draft, 'image.json'), JSON.stringify({ ...image, name: recipe.name }));
  });
  return imageSchema.parse(JSON.parse(readFileSync(join(folder, 'image.json'), 'utf8')));
}

export async function assembleRoot(
  root: string,
  recipe: ImageRecipe,
  debian: DebianArchive,
  progress: Progress,
): Promise<void> {
  mergeUsr(root);
  await together([debian.unpack(recipe, root), recipe.conda && copyCondaBuild(recipe.conda, root, progress)]);
  configure(root, recipe);
  if ('python3-minimal' in recipe.packages) await compilePython(root);
}

/** In a read-only tree, Python would compile its library at every start. A layer keeps no file's time. */
function compilePython(root: string): Promise<string> {
  const compile = ['-m', 'compileall', '-qf', '--invalidation-mode', 'unchecked-hash'];
  return exec(['chroot', root, 'python3', ...compile, '/usr/lib/python3.11', '/usr/lib/python3']);
}

function mergeUsr(root: string): void {
  for (const name of ['bin', 'lib', 'lib64', 'sbin']) {
    makeFolder(root, `usr/${name}`, 0o755);
    symlinkSync(`usr/${name}`, join(root, name));
  }
}

/** What the packages' install scripts and the official Dockerfile would have done. */
function configure(root: string, { user, userFolders = {}, links = {}, remove = [] }: ImageRecipe): void {
  for (const path of [...unneeded, ...remove]) rmSync(join(root, path), { recursive: true, force: true });
  for (const path of ['etc', 'run', 'var']) makeFolder(root, path, 0o755);
  makeFolder(root, 'tmp', 0o1777);
  symlinkSync('../run', join(root, 'var/run'));
  const accounts = [{ name: 'root', id: 0, home: '/root' }, ...(user ? [user] : [])];
  const files = {
    'etc/passwd': accounts.map(({ name, id, home }) => `${name}:x:${id}:${id}::${home}:/bin/sh\n`).join(''),
    'etc/group': accounts.map(({ name, id }) => `${name}:x:${id}:\n`).join(''),
    'etc/nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files dns\n',
  };
  for (const [path, text] of Object.entries(files)) writeFileSync(join(root, path), text);
  for (const [path, mode] of Object.entries(userFolders)) {
    makeFolder(root, path, mode);
    chownSync(join(root, path), user?.id ?? 0, user?.id ?? 0);
  }
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    symlinkSync(target, join(root, path));
  }
}

function makeFolder(root: string, path: string, mode: number): void {
  mkdirSync(join(root, path), { recursive: true });
  chmodSync(join(root, path), mode);
}
