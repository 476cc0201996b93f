/** What an agent does, once, with a volume that Baton has taken over. Any step can be repeated. */
import { mkdir, readdir, rename } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ORIGIN } from '../protocol/lineage.ts';
import { PATH } from '../protocol/pod-layout.ts';
import type { Driver } from './driver.ts';
import { syncPath } from './files.ts';
import type { Volume } from './volume.ts';

/** What lies in the root of a volume, and is no engine's. */
export const NOT_DATA = [basename(PATH.state), 'lost+found'];

/** A data directory is replaced as a whole by a rebuild, so it cannot be the root. Only names move. */
export async function moveOutOfRoot(root: string, dataDirectory: string): Promise<void> {
  await mkdir(dataDirectory, { recursive: true, mode: 0o700 });
  for (const name of await readdir(root))
    if (![...NOT_DATA, basename(dataDirectory)].includes(name))
      await rename(join(root, name), join(dataDirectory, name));
  for (const path of [dataDirectory, root]) await syncPath(path);
}

/** All that was written before Baton is epoch 0. */
export async function inherit(volume: Volume, driver: Driver): Promise<void> {
  if (volume.state.data !== 'foreign') return;
  await driver.takeAdopted?.(new AbortController().signal);
  await volume.update({ data: 'intact', lineage: ORIGIN });
}
