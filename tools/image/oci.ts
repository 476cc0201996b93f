import { execFile } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { z } from 'zod';

const run = promisify(execFile);

export const descriptorSchema = z.object({ mediaType: z.string(), digest: z.string(), size: z.number() });
export type Descriptor = z.infer<typeof descriptorSchema>;

export const imageSchema = z.object({
  name: z.string(),
  manifest: descriptorSchema,
  config: descriptorSchema,
  layers: z.array(descriptorSchema),
});
export type Image = z.infer<typeof imageSchema>;

/** How to run an image, under the OCI image specification's names. */
export interface RunConfig {
  User?: string;
  Env?: string[];
  Entrypoint?: string[];
  Cmd?: string[];
  StopSignal?: string;
}

export async function fileDigest(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), hash);
  return `sha256:${hash.digest('hex')}`;
}

/** A blob's path within a store or an OCI layout. */
export function blobPath({ digest }: Descriptor): string {
  return join('blobs', ...digest.split(':'));
}

/** Builds linux/amd64 OCI images in a folder of blobs named by digest. The same files give the same digests. */
export class ImageStore {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Packs a folder. Layers stay uncompressed: they are loaded from the same disk, where inflating only costs. */
  async addLayer(root: string, owners: 'root' | 'kept'): Promise<Descriptor> {
    const draft = await this.#draft();
    const reproducible = ['--format=gnu', '--sort=name', '--mtime=@0', '--numeric-owner'];
    const ownership = owners === 'root' ? ['--owner=0', '--group=0'] : [];
    await run('tar', ['-cf', draft, ...reproducible, ...ownership, '-C', root, '.']);
    return this.#commit(draft, 'application/vnd.oci.image.layer.v1.tar');
  }

  async addImage(layers: Descriptor[], runConfig: RunConfig): Promise<Omit<Image, 'name'>> {
    const config = await this.#addJson('application/vnd.oci.image.config.v1+json', {
      architecture: 'amd64',
      os: 'linux',
      config: runConfig,
      rootfs: { type: 'layers', diff_ids: layers.map(({ digest }) => digest) },
    });
    const mediaType = 'application/vnd.oci.image.manifest.v1+json';
    const manifest = await this.#addJson(mediaType, { schemaVersion: 2, mediaType, config, layers });
    return { manifest, config, layers };
  }

  /** Writes an OCI archive of the images. It leaves out the layers whose digests the receiver already holds. */
  async writeArchive(file: string, images: Image[], held: ReadonlySet<string>): Promise<void> {
    const head = `${file}.head`;
    const manifests = images.map(({ name, manifest }) => ({
      ...manifest,
      annotations: { 'io.containerd.image.name': name, 'org.opencontainers.image.ref.name': name },
    }));
    await mkdir(head, { recursive: true });
    try {
      await writeFile(join(head, 'oci-layout'), JSON.stringify({ imageLayoutVersion: '1.0.0' }));
      await writeFile(join(head, 'index.json'), JSON.stringify({ schemaVersion: 2, manifests }));
      const blobs = images.flatMap(({ manifest, config, layers }) => [
        manifest,
        config,
        ...layers.filter(({ digest }) => !held.has(digest)),
      ]);
      const paths = new Set(blobs.map(blobPath));
      await run('tar', ['-cf', file, '-C', head, 'oci-layout', 'index.json', '-C', this.folder, ...paths]);
    } finally {
      await rm(head, { recursive: true });
    }
  }

  async #addJson(mediaType: string, value: object): Promise<Descriptor> {
    const draft = await this.#draft();
    await writeFile(draft, JSON.stringify(value));
    return this.#commit(draft, mediaType);
  }

  async #draft(): Promise<string> {
    await mkdir(join(this.folder, 'blobs', 'sha256'), { recursive: true });
    return join(this.folder, `draft-${randomUUID()}`);
  }

  async #commit(draft: string, mediaType: string): Promise<Descriptor> {
    const descriptor = { mediaType, digest: await fileDigest(draft), size: (await stat(draft)).size };
    await rename(draft, join(this.folder, blobPath(descriptor)));
    return descriptor;
  }
}
