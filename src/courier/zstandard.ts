/** The pod's Node has Zstandard, and the oldest Node that the source is checked against does not. */
import type { Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';

type Create = (options: { chunkSize: number; params?: Record<number, number> }) => Transform;
const { createZstdCompress, createZstdDecompress } = zlib as unknown as Record<
  'createZstdCompress' | 'createZstdDecompress',
  Create
>;

export const SUFFIX = '.zst';

/** Each chunk is a trip to another thread. */
const chunkSize = 2 ** 20;
const CHECKSUM_FLAG = 201;

export const compressor = (): Transform => createZstdCompress({ chunkSize, params: { [CHECKSUM_FLAG]: 1 } });

/** It takes a frame that is cut off for a short one, so its user has to know what size to expect. */
export const decompressor = (): Transform => createZstdDecompress({ chunkSize });

export const compressed = (bytes: Buffer): Promise<Buffer> => buffer(compressor().end(bytes));

const EMPTY_FRAME = Buffer.from('502a4d1800000000', 'hex');

/** After a whole frame this changes nothing. A frame that lacks only its checksum takes it for one, and fails. */
export async function* terminated(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let last: Buffer | undefined;
  for await (const chunk of chunks) {
    if (last) yield last;
    last = chunk;
  }
  yield Buffer.concat([last ?? Buffer.alloc(0), EMPTY_FRAME]);
}
