/** Files that a reader, a crash or a power cut may catch at any moment. */
import { renameSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';

/** A reader sees the old text or the new, and only its owner may read it. With `flush` the text is on disk first. */
export function replacePrivateFile(path: string, text: string, { flush = false } = {}): void {
  writeFileSync(`${path}.new`, text, { mode: 0o600, flush });
  renameSync(`${path}.new`, path);
}

/** Puts a file's contents, or a directory's names, on disk. */
export async function syncPath(path: string): Promise<void> {
  const file = await open(path, 'r');
  await file.sync().finally(() => file.close());
}

/** Undefined if the file is not there. */
export const ifThere = <T>(work: Promise<T>): Promise<T | undefined> =>
  work.catch((error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? undefined : Promise.reject(error)));
