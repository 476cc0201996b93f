import { open, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';

async function sync(path: string): Promise<void> {
  const file = await open(path, 'r');
  await file.sync().finally(() => file.close());
}

/** Afterwards a power cut loses nothing of the directory. */
export async function syncTree(directory: string): Promise<void> {
  for (const entry of await readdir(directory, { withFileTypes: true })) {
    if (entry.isDirectory()) await syncTree(join(directory, entry.name));
    else if (entry.isFile()) await sync(join(directory, entry.name));
  }
  await sync(directory);
  await sync(dirname(directory));
}
