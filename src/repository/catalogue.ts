/** What a repository holds, from the bucket alone. */
import type { Lineage } from '../api/record.ts';
import type { Entry, Folder } from './folder.ts';
import { historyOf, isOnHistory } from './history.ts';
import type { Card, Manifest } from './layout.ts';
import { card, Damage, epochNote, manifest, NAME, readDocument } from './layout.ts';

const READS_AT_ONCE = 16;

/** A folder below `backups`. With neither a manifest nor damage, it was never finished. */
export interface Stored {
  id: string;
  names: string[];
  manifest?: Manifest;
  damage?: string;
}

export interface Catalogue {
  /** Oldest first. */
  stored: Stored[];
  /** By the epoch that each ends in. */
  lineages: Map<number, Lineage>;
  history: Lineage;
}

export interface Dataset extends Card {
  id: string;
}

async function inBatches<T, R>(items: T[], read: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let at = 0; at < items.length; at += READS_AT_ONCE)
    results.push(...(await Promise.all(items.slice(at, at + READS_AT_ONCE).map(read))));
  return results;
}

/** Oldest first. A folder without a card is somebody else's. */
export async function readDatasets(root: Folder, ids?: string[]): Promise<Dataset[]> {
  const found = await inBatches(ids ?? (await root.folders()), async (id) => {
    const held = await readDocument(root.within(id), NAME.card, card);
    return held ? [{ ...held, id }] : [];
  });
  if (!ids && found.flat().length === 0 && (await root.read(NAME.card)))
    throw new Error(`${root.url} is the folder of one dataset: leave its last part out of the prefix`);
  return found.flat().toSorted((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}

async function readStored(folder: Folder, id: string, entries: Entry[]): Promise<Stored> {
  const names = entries.map(({ name }) => name);
  try {
    const found = names.includes(NAME.manifest) ? await readDocument(folder, NAME.manifest, manifest) : undefined;
    for (const { name, bytes } of found?.files ?? []) {
      const size = entries.find((entry) => entry.name === name)?.bytes;
      if (size === undefined) throw new Damage(`${folder.url}${name} is missing`);
      if (size !== bytes)
        throw new Damage(`${folder.url}${name} is cut off or damaged: it has ${size} of ${bytes} bytes`);
    }
    return { id, names, manifest: found && { ...found, id } };
  } catch (error) {
    if (error instanceof Damage) return { id, names, damage: error.message };
    throw error;
  }
}

async function readLineages(folder: Folder): Promise<Lineage[]> {
  const names: string[] = [];
  for await (const { name } of folder.files()) if (/^\d+\.json$/.test(name)) names.push(name);
  const notes = await inBatches(names, (name) => readDocument(folder, name, epochNote));
  return notes.flatMap((note) => (note ? [note.lineage] : []));
}

/** Without its history no backup counts as good, and damage there stands in nobody's way. */
export async function readCatalogue(dataset: Folder, { withHistory = true } = {}): Promise<Catalogue> {
  const folder = dataset.within(NAME.backups);
  const byId = new Map<string, Entry[]>();
  for await (const { name: path, bytes } of folder.files()) {
    const [, id, name] = /^([^/]+)\/([^/]+)$/.exec(path) ?? [];
    if (id !== undefined && name !== undefined) byId.set(id, [...(byId.get(id) ?? []), { name, bytes }]);
  }
  const stored = await inBatches([...byId], ([id, entries]) => readStored(folder.within(id), id, entries));
  const all = withHistory ? await readLineages(dataset.within(NAME.epochs)) : [];
  return {
    stored: stored.toSorted((a, b) => (a.id < b.id ? -1 : 1)),
    lineages: new Map(all.map((lineage) => [lineage.at(-1)?.epoch ?? 0, lineage])),
    history: historyOf(all),
  };
}

export const wholeBackups = ({ stored }: Catalogue): Manifest[] => stored.flatMap((one) => one.manifest ?? []);

/** Whole, and without writes that a later leader gave up. Oldest first. */
export function goodBackups(catalogue: Catalogue): Manifest[] {
  return wholeBackups(catalogue).filter(
    ({ log }) => !log || isOnHistory(catalogue.history, log.lineage, BigInt(log.end)),
  );
}
