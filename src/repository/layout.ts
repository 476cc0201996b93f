/** What a dataset's folder holds. docs/backups.md describes it for those who restore by hand. */
import { z } from 'zod';
import type { Lineage } from '../api/record.ts';
import { lineage, position } from '../api/record.ts';
import { isSameJson, parseJson } from '../base/json.ts';
import type { Owner } from '../protocol/backups.ts';
import { owner } from '../protocol/backups.ts';
import type { Folder } from './folder.ts';

const REPOSITORY_FORMAT = 1;

export const NAME = {
  card: 'dataset.json',
  backups: 'backups',
  /** It is written last, so a backup without it is none. */
  manifest: 'backup.json',
  epochs: 'epochs',
  log: 'log',
} as const;

const format = z.literal(REPOSITORY_FORMAT);
const time = z.iso.datetime();

export const card = z.object({ format, owner, createdAt: time });
export type Card = z.infer<typeof card>;

const storedFile = z.object({ name: z.string().regex(/^[\w.]+$/), bytes: z.number(), sha256: z.string() });
export type StoredFile = z.infer<typeof storedFile>;

export const manifest = z.object({
  format,
  id: z.string(),
  name: z.string(),
  version: z.string().optional(),
  member: z.string(),
  startedAt: time,
  completedAt: time,
  /** End to end they are one Zstandard frame, of `rawBytes` once it is unpacked. */
  files: z.array(storedFile).min(1),
  rawBytes: z.number(),
  /** Where in which log the copy is consistent. */
  log: z.object({ end: position, lineage }).optional(),
});
export type Manifest = z.infer<typeof manifest>;

export const epochNote = z.object({ format, lineage: lineage.min(1) });

/** So that names sort as epochs do. */
export const paddedEpoch = (epoch: number): string => String(epoch).padStart(10, '0');

export const writeDocument = (folder: Folder, name: string, document: object): Promise<boolean> =>
  folder.create(name, Buffer.from(`${JSON.stringify({ format: REPOSITORY_FORMAT, ...document }, undefined, 2)}\n`));

export class Damage extends Error {
  override readonly name = 'Damage';
}

/** Undefined if there is no such file. */
export async function readDocument<T>(folder: Folder, name: string, schema: z.ZodType<T>): Promise<T | undefined> {
  const text = (await folder.read(name))?.toString();
  if (text === undefined) return undefined;
  const document = parseJson(schema, text);
  if (document !== undefined) return document;
  const found = parseJson(z.object({ format: z.number() }), text)?.format ?? 0;
  if (found <= REPOSITORY_FORMAT) throw new Damage(`${folder.url}${name} is damaged`);
  throw new Error(`${folder.url}${name} has format ${found}, from a newer Baton: upgrade this one`);
}

/** Copied volumes keep their dataset's id. The card keeps a set that runs on them out of the original's folder. */
export async function claim(dataset: Folder, claimant: Owner): Promise<void> {
  let held = await readDocument(dataset, NAME.card, card);
  if (!held && (await writeDocument(dataset, NAME.card, { owner: claimant, createdAt: new Date().toISOString() })))
    return;
  held ??= await readDocument(dataset, NAME.card, card);
  if (held?.owner.namespace === claimant.namespace && held.owner.set === claimant.set) return;
  throw new Error(
    `${dataset.url} belongs to ${held?.owner.set} in namespace ${held?.owner.namespace}, whose volumes these are copies of: choose another prefix`,
  );
}

export const forked = (dataset: Folder): Error =>
  new Error(
    `${dataset.url} has been written from other volumes of this dataset, as after a snapshot was restored: choose another prefix`,
  );

/** Comes before any file of that epoch. Every member would write the same. */
export async function noteEpoch(dataset: Folder, epochs: Lineage): Promise<void> {
  const name = `${paddedEpoch(epochs.at(-1)?.epoch ?? 0)}.json`;
  const folder = dataset.within(NAME.epochs);
  if (await writeDocument(folder, name, { lineage: epochs })) return;
  if (!isSameJson((await readDocument(folder, name, epochNote))?.lineage, epochs)) throw forked(dataset);
}
