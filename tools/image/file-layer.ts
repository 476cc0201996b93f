import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Descriptor, descriptorSchema, fileDigest, type ImageStore } from './oci.ts';

/**
 * A layer of this machine's files, given by their paths in the image. Any user may read and run them.
 * It is packed once for each content.
 */
export async function fileLayer(store: ImageStore, files: Record<string, string>): Promise<Descriptor> {
  const entries = Object.entries(files);
  const contents = await Promise.all(entries.map(async ([path, source]) => [path, await fileDigest(source)]));
  const record = join(store.folder, `layer-${createHash('sha256').update(JSON.stringify(contents)).digest('hex')}`);
  if (existsSync(record)) return descriptorSchema.parse(JSON.parse(await readFile(record, 'utf8')));

  const layer = await store.addFiles(Object.fromEntries(entries.map(([path, source]) => [path.slice(1), source])));
  const draft = `${record}.${randomUUID()}`;
  await writeFile(draft, JSON.stringify(layer));
  await rename(draft, record);
  return layer;
}
