// What the cluster shares, of which every node has a copy. The later write wins. Only cores keep it on disk.
import { EventEmitter } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { dataDirectory, isCore } from './boot.ts';

const file = join(dataDirectory, 'mnesia', 'table.jsonl');
const rows = new Map();
let clock = 0;

/** Emits the part of a key before its slash, with the rest and the value. */
export const changes = new EventEmitter();

export const get = (key) => rows.get(key)?.value ?? undefined;
export const allRows = () => [...rows.values()];
export const rowOf = (key, value) => ({ key, value, at: (clock = Math.max(clock + 1, Date.now())) });

/** Retained messages are many, and are never listed by a node itself. */
const byKind = new Map();
export const namesUnder = (kind) =>
  [...(byKind.get(kind) ?? [])].filter((name) => get(`${kind}/${name}`) !== undefined).sort((a, b) => (a < b ? -1 : 1));

/** A checksum of the rows of each minute. Whole tables take so long to swap that calls time out, and cause more swaps. */
const sums = new Map();
const minuteOf = ({ at }) => Math.floor(at / 60_000);
const toggle = (row) => sums.set(minuteOf(row), sums.get(minuteOf(row)) ^ crc32(`${row.key} ${row.at}`));
export const checksums = () => Object.fromEntries(sums);
export const rowsUnlike = (others) =>
  allRows().filter((row) => row.key === 'born' || others[minuteOf(row)] !== sums.get(minuteOf(row)));

function take(row) {
  if (rows.get(row.key)?.at >= row.at) return false;
  if (rows.has(row.key)) toggle(rows.get(row.key));
  toggle(row);
  rows.set(row.key, row);
  clock = Math.max(clock, row.at);
  const [kind] = row.key.split('/');
  const name = row.key.slice(kind.length + 1);
  byKind.set(kind, (byKind.get(kind) ?? new Set()).add(name));
  changes.emit(kind, name, row.value);
  return true;
}

export function merge(incoming) {
  const isKept = ({ key }) => !key.startsWith('retained/') || get('conf/retainer')?.backend?.storage_type === 'disc';
  const lines = incoming.filter(take).filter(isKept);
  if (isCore && lines.length > 0) appendFileSync(file, lines.map((row) => `${JSON.stringify(row)}\n`).join(''));
}

export function loadTable() {
  mkdirSync(join(dataDirectory, 'mnesia'), { recursive: true });
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
  for (const line of lines) take(JSON.parse(line));
}

export function wipeTable() {
  rows.clear();
  sums.clear();
  rmSync(file, { force: true });
}
