const EVERY_BYTES = 4 * 2 ** 20;

const { gc } = globalThis as { gc?: (options: { type: 'minor' | 'major' }) => void };
let sinceBytes = 0;

/**
 * Left alone, V8 lets some 64 MiB of spent buffers pile up, inside the engine's memory limit. One that was held for long
 * is freed only by a collection of all.
 */
export function spent(bytes: number, extent: 'young' | 'all' = 'young'): void {
  sinceBytes += bytes;
  if (sinceBytes < EVERY_BYTES) return;
  sinceBytes = 0;
  gc?.({ type: extent === 'all' ? 'major' : 'minor' });
}
