// `npm run image`. docs/install.md describes it.
import { chmodSync, copyFileSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { runMain } from '../entry.ts';
import { imageStore, operatorImage } from '../lab/images/build.ts';
import { repositoryRoot } from '../lab/paths.ts';
import { printProgress } from '../lab/progress.ts';
import { bundle } from './operator-image.ts';
import { push } from './push.ts';
import type { Architecture } from './runtime.ts';
import { isArchitecture, runtimeFiles } from './runtime.ts';

const USAGE = `Usage: npm run image -- [--arch amd64,arm64] --push HOST/PATH:TAG | --archive FILE | --folder FOLDER

  --arch      The default is amd64. Only a push takes several
  --push      Push it, with the login that Docker has stored. Begin with http:// for a registry without TLS
  --archive   Write an OCI archive, and print the name that the image has in it
  --folder    Write its files there, as the Dockerfile does`;

const text = { type: 'string' } as const;
const OPTIONS = {
  arch: { ...text, default: 'amd64' },
  push: text,
  archive: text,
  folder: text,
  help: { type: 'boolean' },
} as const;

const say = printProgress();
const asTyped = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);

async function writeFolder(folder: string, architecture: Architecture): Promise<void> {
  for (const [path, source] of Object.entries(await runtimeFiles(architecture, say))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    copyFileSync(source, join(folder, path));
    chmodSync(join(folder, path), 0o755);
  }
  for (const file of Object.values(await bundle(repositoryRoot, join(folder, 'baton')))) chmodSync(file, 0o755);
}

async function main(): Promise<void> {
  const { arch, help, ...to } = parseArgs({ options: OPTIONS }).values;
  if (help) return console.log(USAGE);
  const names = arch.split(',');
  if (!names.every(isArchitecture)) throw new Error(`--arch: write amd64, arm64 or both, and not "${arch}".`);
  const [only, ...more] = names;
  if (!only || Object.keys(to).length !== 1 || (more.length > 0 && !to.push)) throw new Error(USAGE);
  if (to.folder !== undefined) return writeFolder(asTyped(to.folder), only);
  const images = await Promise.all([only, ...more].map((architecture) => operatorImage(say, architecture)));
  if (to.archive !== undefined) await imageStore().writeArchive(asTyped(to.archive), images, new Set());
  console.log(to.push === undefined ? images[0]?.name : await push(imageStore(), images, to.push, say));
}

await runMain(main);
