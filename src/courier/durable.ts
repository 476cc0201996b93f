import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { syncPath } from '../agent/files.ts';

/** Afterwards a power cut loses nothing of the directory. */
export async function syncTree(directory: string): Promise<void> {
  for (const entry of await readdir(directory, { withFileTypes: true })) {
    if (entry.isDirectory()) await syncTree(join(directory, entry.name));
    else if (entry.isFile()) await syncPath(join(directory, entry.name));
  }
  await syncPath(directory);
  await syncPath(dirname(directory));
}
