import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDirectory } from '../paths.ts';

const scratchRoot = (): string => join(cacheDirectory(), 'scratch');

/** An empty folder on the cache's file system, which lasts until `clearScratch`. */
export function scratchFolder(): string {
  mkdirSync(scratchRoot(), { recursive: true });
  const folder = mkdtempSync(join(scratchRoot(), 'work-'));
  chmodSync(folder, 0o755);
  return folder;
}

export function clearScratch(): void {
  rmSync(scratchRoot(), { recursive: true, force: true });
}

/** The folder that `fill` makes from these inputs. It appears whole or not at all, and is made only once. */
export async function cachedFolder(
  name: string,
  inputs: unknown,
  fill: (folder: string) => Promise<void>,
): Promise<string> {
  const key = createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 16);
  const folder = join(cacheDirectory(), `${name}-${key}`);
  if (!existsSync(folder)) {
    const draft = scratchFolder();
    await fill(draft);
    renameSync(draft, folder);
  }
  return folder;
}
