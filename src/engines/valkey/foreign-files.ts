/** The files that a server outside Baton has left. */
import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LOG_FOLDER, SNAPSHOT_FILE } from './data-directory.ts';

/** Before Redis 7 it is one file of this name, which Valkey converts. */
const LOG = 'appendonly.aof';
/** In a snapshot's head: a field named ctime, whose value is 32 bits. */
const TAKEN_AT = Buffer.from('\xfa\x05ctime\xc2', 'latin1');

export function headOf(file: string): Buffer {
  const [head, descriptor] = [Buffer.alloc(256), openSync(file, 'r')];
  readSync(descriptor, head);
  closeSync(descriptor);
  return head;
}

/** The file's own time is when it was finished, and writes may have come in between. */
function takenAtMs(snapshot: string): number {
  const head = headOf(snapshot);
  const at = head.indexOf(TAKEN_AT);
  return at < 0 ? 0 : head.readUInt32LE(at + TAKEN_AT.length) * 1000;
}

/** The kind that holds the last write, with the file that Valkey would read first. */
export function latestFileIn(path: string): { kind: 'snapshot' | 'log'; file: string } | undefined {
  const folder = join(path, LOG_FOLDER);
  const parts = existsSync(join(folder, `${LOG}.manifest`)) ? readdirSync(folder).toSorted() : [];
  const logs = [...parts.map((name) => join(folder, name)), join(path, LOG)].filter(existsSync);
  const snapshot = join(path, SNAPSHOT_FILE);
  if (existsSync(snapshot) && logs.every((log) => statSync(log).mtimeMs < takenAtMs(snapshot)))
    return { kind: 'snapshot', file: snapshot };
  const file = logs.find((log) => log.includes('.base.')) ?? logs[0];
  return file === undefined ? undefined : { kind: 'log', file };
}

/** Those that may hold the data under names that Valkey would not read here. */
export function strangeFilesIn(path: string): string[] {
  const inside = (folder: string): string[] => readdirSync(join(path, folder)).map((name) => join(folder, name));
  return readdirSync(path, { withFileTypes: true })
    .filter(({ name }) => name !== 'lost+found')
    .flatMap((entry) => (entry.isDirectory() ? inside(entry.name) : entry.name))
    .filter((name) => /\.(aof|rdb)$/.test(name) && !/(^|\/)temp-/.test(name))
    .filter((name) => name !== SNAPSHOT_FILE && name !== LOG && !name.startsWith(join(LOG_FOLDER, LOG)));
}
