import { execFile } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, rename, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { z } from 'zod';
import { writeTar } from './tar.ts';

const LAYER_TYPE = 'application/vnd.oci.image.layer.v1.tar';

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

/** Builds OCI images in a folder of blobs named by digest. The same files give the same digests. */
export class ImageStore {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Packs a folder as it is, with GNU tar. Layers stay uncompressed: they are loaded from the same disk, where inflating only costs. */
  async addLayer(root: string): Promise<Descriptor> {
    const draft = await this.#draft();
    const reproducible = ['--format=gnu', '--sort=name', '--mtime=@0', '--numeric-owner'];
    await run('tar', ['-cf', draft, ...reproducible, '-C', root, '.']);
    return this.#commit(draft, LAYER_TYPE);
  }

  async addFiles(files: Record<string, string>): Promise<Descriptor> {
    const draft = await this.#draft();
    await writeTar(draft, files);
    return this.#commit(draft, LAYER_TYPE);
  }

  async addImage(layers: Descriptor[], runConfig: RunConfig, architecture = 'amd64'): Promise<Omit<Image, 'name'>> {
    const config = await this.#addJson('application/vnd.oci.image.config.v1+json', {
      architecture,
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
    const manifests = images.map(({ name, manifest }) => ({
      ...manifest,
      annotations: { 'io.containerd.image.name': name, 'org.opencontainers.image.ref.name': name },
    }));
    const blobs = images.flatMap(({ manifest, config, layers }) => [
      manifest,
      config,
      ...layers.filter(({ digest }) => !held.has(digest)),
    ]);
    await writeTar(file, {
      'oci-layout': Buffer.from(JSON.stringify({ imageLayoutVersion: '1.0.0' })),
      'index.json': Buffer.from(JSON.stringify({ schemaVersion: 2, manifests })),
      ...Object.fromEntries(blobs.map(blobPath).map((path) => [path, join(this.folder, path)])),
    });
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
