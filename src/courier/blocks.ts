/** The same bytes in blocks of one size, but for the last. A block's buffer is used again, `buffers` blocks later. */
export async function* inBlocks(
  chunks: AsyncIterable<Buffer>,
  blockBytes: number,
  buffers: number,
): AsyncGenerator<Buffer> {
  const ring: Buffer[] = [];
  let [count, filled] = [0, 0];
  const current = (): Buffer => (ring[count % buffers] ??= Buffer.allocUnsafeSlow(blockBytes));
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length;) {
      const copied = chunk.copy(current(), filled, at);
      at += copied;
      filled += copied;
      if (filled < blockBytes) continue;
      yield current();
      [count, filled] = [count + 1, 0];
    }
  }
  if (filled > 0) yield current().subarray(0, filled);
}
