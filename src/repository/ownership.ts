/** Copied volumes keep their dataset's id. This keeps a set that runs on them out of the original's folder. */
import type { Lineage } from '../api/record.ts';
import { isSameJson } from '../base/json.ts';
import type { Owner } from '../protocol/backups.ts';
import type { Folder } from './folder.ts';
import { card, epochNote, NAME, paddedEpoch, readDocument, writeDocument } from './layout.ts';

/**
 * The owner is whoever still has one object that an owner had before: a re-created set keeps its claims, and a set
 * whose claims were replaced keeps itself. Whatever is restored from a snapshot is new.
 */
export async function claim(dataset: Folder, owner: Owner, uids: string[]): Promise<void> {
  let held = await readDocument(dataset, NAME.card, card);
  if (!held && (await writeDocument(dataset, NAME.card, { owner, uids, createdAt: new Date().toISOString() }))) return;
  held ??= await readDocument(dataset, NAME.card, card);
  const known = new Set(held?.uids);
  if (uids.every((uid) => known.has(uid))) return;
  const notes = dataset.within(NAME.uids);
  for await (const { name } of notes.files()) known.add(name);
  if (!uids.some((uid) => known.has(uid)))
    throw new Error(
      `${dataset.url} belongs to ${held?.owner.set} in namespace ${held?.owner.namespace}, whose volumes these are copies of, or were moved from: choose another prefix`,
    );
  await Promise.all(uids.filter((uid) => !known.has(uid)).map((uid) => notes.create(uid, Buffer.alloc(0))));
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
