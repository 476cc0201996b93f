/** Stores a stream of any length in constant memory. */
import { createHash } from 'node:crypto';
import type { Folder, Upload } from '../repository/folder.ts';
import type { StoredFile } from '../repository/layout.ts';
import { inBlocks } from './blocks.ts';

export interface Limits {
  partBytes: number;
  /** S3 takes no more for one file. A longer stream goes on in NAME.001. */
  partsPerFile: number;
}

const S3_LIMITS: Limits = { partBytes: 5 * 2 ** 20, partsPerFile: 10_000 };
/** While one fills, the others are on their way. */
const BUFFERS = 3;

class FileUpload {
  parts = 0;
  readonly #upload: Upload;
  readonly #name: string;
  readonly #hash = createHash('sha256');
  readonly #underWay: Promise<void>[] = [];
  #bytes = 0;

  constructor(upload: Upload, name: string) {
    this.#upload = upload;
    this.#name = name;
  }

  /** Resolves once a buffer is free for the next. */
  async add(part: Buffer): Promise<void> {
    this.#hash.update(part);
    this.#bytes += part.length;
    const sent = this.#upload.putPart(++this.parts, part);
    sent.catch(() => {});
    if (this.#underWay.push(sent) === BUFFERS) await this.#underWay.shift();
  }

  async finish(): Promise<StoredFile> {
    await Promise.all(this.#underWay);
    await this.#upload.finish();
    return { name: this.#name, bytes: this.#bytes, sha256: this.#hash.digest('hex') };
  }

  /** If the bucket cannot be told, the next backup does it. */
  async abandon(): Promise<void> {
    await Promise.allSettled(this.#underWay);
    await this.#upload.abandon().catch(() => {});
  }
}

export async function upload(
  folder: Pick<Folder, 'beginUpload'>,
  name: string,
  chunks: AsyncIterable<Buffer>,
  onStored: (bytes: number) => void,
  { partBytes, partsPerFile } = S3_LIMITS,
): Promise<StoredFile[]> {
  const files: StoredFile[] = [];
  let file: FileUpload | undefined;
  try {
    for await (const part of inBlocks(chunks, partBytes, BUFFERS)) {
      const next = files.length === 0 ? name : `${name}.${String(files.length).padStart(3, '0')}`;
      file ??= new FileUpload(await folder.beginUpload(next), next);
      await file.add(part);
      onStored(part.length);
      if (file.parts < partsPerFile) continue;
      files.push(await file.finish());
      file = undefined;
    }
    return file ? [...files, await file.finish()] : files;
  } catch (error) {
    await file?.abandon();
    throw error;
  }
}
