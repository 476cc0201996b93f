import { createHash } from 'node:crypto';
import { pipeline } from 'node:stream';
import type { Folder } from '../repository/folder.ts';
import type { StoredFile } from '../repository/layout.ts';
import { spent } from './garbage.ts';
import { decompressor, terminated } from './zstandard.ts';

/** A file's contents are judged before the end of the last is passed on. */
export async function* checked(folder: Folder, files: StoredFile[]): AsyncGenerator<Buffer> {
  for (const { name, bytes, sha256 } of files) {
    const hash = createHash('sha256');
    let read = 0;
    for await (const chunk of folder.stream(name)) {
      hash.update(chunk);
      read += chunk.length;
      if (read < bytes) yield chunk;
      else if (read === bytes && hash.digest('hex') === sha256) yield chunk;
      else throw new Error(`${folder.url}${name} is corrupt: its checksum differs from the one in its manifest`);
    }
    if (read < bytes) throw new Error(`${folder.url}${name} is cut off: it has ${read} of ${bytes} bytes`);
  }
}

/** `what` names the file in an error. Its size is checked, where that is known. */
export async function* unpacked(
  chunks: AsyncIterable<Buffer>,
  what: string,
  expectedBytes?: number,
): AsyncGenerator<Buffer> {
  let bytes = 0;
  try {
    for await (const chunk of pipeline(terminated(chunks), decompressor(), () => {}) as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > (expectedBytes ?? Infinity)) throw new Error(`${what} is corrupt: it unpacks to too much`);
      yield chunk;
      spent(chunk.length);
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw /^(ZSTD|Z_BUF)/.test(code ?? '') ? new Error(`${what} is corrupt or cut off: ${message}`) : error;
  }
  if (bytes < (expectedBytes ?? 1)) throw new Error(`${what} is cut off: it unpacks to only ${bytes} bytes`);
}
