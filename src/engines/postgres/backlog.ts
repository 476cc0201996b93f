/**
 * The WAL that waits to be archived. PostgreSQL marks each full segment as ready, and keeps it until that mark says done.
 * Baton turns the marks itself, since an archive_command that waits for a bucket would hold up every shutdown.
 */
import { readdir, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Backlog } from '../../agent/driver.ts';
import { ifThere } from '../../agent/files.ts';
import { SEGMENT_BYTES } from './wal.ts';

const marksOf = (dataDirectory: string): string => join(dataDirectory, 'pg_wal', 'archive_status');

/** The files that have a mark, in the order of their names. */
export async function markedFiles(dataDirectory: string): Promise<{ name: string; isReady: boolean }[]> {
  const marks = (await ifThere(readdir(marksOf(dataDirectory)))) ?? [];
  return marks.toSorted().flatMap((mark) => {
    const [, name, state] = /^(.*)\.(ready|done)$/.exec(mark) ?? [];
    return name === undefined ? [] : [{ name, isReady: state === 'ready' }];
  });
}

export async function markDone(dataDirectory: string, name: string): Promise<void> {
  const path = join(marksOf(dataDirectory), name);
  await ifThere(rename(`${path}.ready`, `${path}.done`));
}

export async function backlogOf(dataDirectory: string): Promise<Backlog | undefined> {
  const names = (await markedFiles(dataDirectory)).filter(({ isReady }) => isReady).map(({ name }) => name);
  const oldest = names[0] && (await ifThere(stat(join(marksOf(dataDirectory), `${names[0]}.ready`))));
  if (!oldest) return undefined;
  return {
    bytes: names.length * Number(SEGMENT_BYTES),
    ageMs: Date.now() - oldest.mtimeMs,
    async discardAllBut(keptBytes) {
      const excess = names.length - Math.floor(keptBytes / Number(SEGMENT_BYTES));
      for (const name of names.slice(0, Math.max(0, excess))) await markDone(dataDirectory, name);
    },
  };
}
