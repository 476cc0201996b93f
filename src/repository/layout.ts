/** What a dataset's folder holds. docs/backups.md describes it for those who restore by hand. */
import { z } from 'zod';
import { lineage, position } from '../api/record.ts';
import { parseJson } from '../base/json.ts';
import { owner } from '../protocol/backups.ts';
import type { Folder } from './folder.ts';

const REPOSITORY_FORMAT = 1;

export const NAME = {
  card: 'dataset.json',
  /** An empty file for each object of the owner that is younger than the card. */
  uids: 'uids',
  backups: 'backups',
  /** It is written last, so a backup without it is none. */
  manifest: 'backup.json',
  epochs: 'epochs',
  log: 'log',
} as const;

const format = z.literal(REPOSITORY_FORMAT);
const time = z.iso.datetime();

export const card = z.object({ format, owner, createdAt: time, uids: z.array(z.string()) });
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
