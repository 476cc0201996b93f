/** The pod's Node has Zstandard, and the oldest Node that the source is checked against does not. */
import type { Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import { inBlocks } from './blocks.ts';

type Create = (options: { chunkSize: number; params?: Record<number, number> }) => Transform;
const { createZstdCompress, createZstdDecompress } = zlib as unknown as Record<
  'createZstdCompress' | 'createZstdDecompress',
  Create
>;

export const SUFFIX = '.zst';

/** Each chunk is a trip to another thread. */
const chunkSize = 2 ** 20;
const CHECKSUM_FLAG = 201;

const compressor = (): Transform => createZstdCompress({ chunkSize, params: { [CHECKSUM_FLAG]: 1 } });

/** It takes a frame that is cut off for a short one, so its user has to know what size to expect. */
export const decompressor = (): Transform => createZstdDecompress({ chunkSize });

/** The next block is read while the last is compressed. It fails if the source does. */
export async function* compressing(chunks: AsyncIterable<Buffer>, stream = compressor()): AsyncGenerator<Buffer> {
  const fill = async (): Promise<void> => {
    let taken: Promise<unknown> | undefined;
    for await (const block of inBlocks(chunks, 2 * chunkSize, 2)) {
      const earlier = taken;
      taken = new Promise((resolve) => stream.write(block, resolve));
      await earlier;
      if (stream.destroyed) return;
    }
    stream.end();
  };
  fill().catch((error: unknown) => stream.destroy(error as Error));
  yield* stream as AsyncIterable<Buffer>;
  // Node ends the output, with no error, if the library leaves any input unread.
  if (!stream.writableEnded) throw new Error('the compression ended before the copy did');
}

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
