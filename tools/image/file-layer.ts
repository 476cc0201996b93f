import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, copyFile, mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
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

  const root = await mkdtemp(join(tmpdir(), 'baton-layer-'));
  try {
    for (const [path, source] of entries) {
      await mkdir(dirname(join(root, path)), { recursive: true });
      await copyFile(source, join(root, path));
    }
    for (const path of ['.', ...(await readdir(root, { recursive: true }))]) await chmod(join(root, path), 0o755);
    const layer = await store.addLayer(root, 'root');
    const draft = `${record}.${randomUUID()}`;
    await writeFile(draft, JSON.stringify(layer));
    await rename(draft, record);
    return layer;
  } finally {
    await rm(root, { recursive: true });
  }
}
