import { open, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

export const SEGMENT_BYTES = 16n * 2n ** 20n;
const PAGE_BYTES = 8192n;

export function parseLsn(text: string): bigint {
  const [, high, low] = /^([0-9A-F]+)\/([0-9A-F]+)$/.exec(text) ?? [];
  if (high === undefined) throw new Error(`${JSON.stringify(text)} is not a WAL location`);
  return (BigInt(`0x${high}`) << 32n) + BigInt(`0x${low}`);
}

/** Only the first page of a segment has the long header. */
function pastPageHeader(lsn: bigint): bigint {
  if (lsn % PAGE_BYTES !== 0n) return lsn;
  return lsn + (lsn % SEGMENT_BYTES === 0n ? 40n : 24n);
}

/** Where a record of this length ends, as a standby reports it after replaying that record. */
export function recordEnd(start: bigint, length: number): bigint {
  let lsn = start;
  for (let remaining = BigInt(length); remaining > 0n;) {
    lsn = pastPageHeader(lsn);
    const room = PAGE_BYTES - (lsn % PAGE_BYTES);
    const taken = remaining < room ? remaining : room;
    lsn += taken;
    remaining -= taken;
  }
  return (lsn + 7n) & ~7n;
}

export const hex8 = (value: bigint | number): string => value.toString(16).toUpperCase().padStart(8, '0');

/** Reads the length of the record at `start`, from the latest timeline that has its segment. */
export async function endOfRecordAt(dataDirectory: string, start: bigint): Promise<bigint> {
  const header = pastPageHeader(start);
  const directory = join(dataDirectory, 'pg_wal');
  const segment = hex8(header >> 32n) + hex8((header & 0xffffffffn) / SEGMENT_BYTES);
  const name = (await readdir(directory)).toSorted().findLast((file) => file.slice(8) === segment);
  if (name === undefined) throw new Error(`WAL segment ${segment} is missing`);
  const file = await open(join(directory, name));
  try {
    const { buffer } = await file.read(Buffer.alloc(4), 0, 4, Number(header % SEGMENT_BYTES));
    return recordEnd(start, buffer.readUInt32LE());
  } finally {
    await file.close();
  }
}

/**
 * The files of timelines that begin at or after `position`. The next leader may take the same timeline number,
 * or fork earlier, and a standby that knows the old timeline would refuse to follow it.
 */
export async function filesOfTimelinesBeyond(dataDirectory: string, position: bigint): Promise<string[]> {
  const directory = join(dataDirectory, 'pg_wal');
  const names = (await readdir(directory)).toSorted();
  const files: string[] = [];
  for (const history of names.filter((name) => name.endsWith('.history')).toReversed()) {
    const lastLine = (await readFile(join(directory, history), 'utf8')).trim().split('\n').at(-1) ?? '';
    if (parseLsn(lastLine.split('\t')[1] ?? '') < position) break;
    // The history file goes last, so that a crash on the way leaves the rest to be found again.
    files.push(...names.filter((name) => name.startsWith(history.slice(0, 8)) && name !== history), history);
  }
  return files.map((name) => join(directory, name));
}
