import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { pack } from 'tar-stream';

const foldersOf = (path: string): string[] =>
  path.includes('/') ? [...foldersOf(posix.dirname(path)), posix.dirname(path)] : [];

/** Each entry is a file of this machine, or its content. All are root's, and any user may read and run them. */
export async function writeTar(file: string, entries: Record<string, string | Buffer>): Promise<void> {
  const tar = pack();
  const fixed = { mode: 0o755, mtime: new Date(0) };
  async function fill(): Promise<void> {
    for (const name of new Set(Object.keys(entries).flatMap(foldersOf)))
      tar.entry({ ...fixed, name, type: 'directory' });
    for (const [name, source] of Object.entries(entries)) {
      if (typeof source !== 'string') tar.entry({ ...fixed, name }, source);
      else
        await pipeline(
          createReadStream(source, { highWaterMark: 2 ** 20 }),
          tar.entry({ ...fixed, name, size: (await stat(source)).size }),
        );
    }
    tar.finalize();
  }
  await Promise.all([pipeline(tar, createWriteStream(file)), fill()]);
}
