import type { Clock } from '../base/clock.ts';
import type { Observation } from '../protocol/messages.ts';
import { MEASURE_EVERY_MS } from '../protocol/messages.ts';
import type { ObservationFeed } from './observation-feed.ts';

/** Engines take their log a segment at a time, and fail with as much as one segment left. */
const SEGMENT_BYTES = 64 * 2 ** 20;

export interface Space {
  usedBytes: number;
  freeBytes: number;
}

/** Coarse, since each change is a message to the operator. */
function spaceFacts({ usedBytes, freeBytes }: Space): Pick<Observation, 'volumeBytes' | 'usedPercent' | 'room'> {
  const bytes = usedBytes + freeBytes;
  const least = Math.min(SEGMENT_BYTES, bytes / 10);
  const some = freeBytes < Math.max(2 * least, bytes / 100) ? 'little' : 'enough';
  return {
    volumeBytes: Number(bytes.toPrecision(2)),
    usedPercent: 5 * Math.floor((20 * usedBytes) / (bytes || 1)),
    room: freeBytes < least ? 'none' : some,
  };
}

/** It has to listen before any operator does, so that the news of a crash already says whether the volume is full. */
export function followSpace(feed: ObservationFeed, measure: () => Space, clock: Clock): void {
  const first = spaceFacts(measure()).volumeBytes ?? 0;
  const report = (): void => {
    const facts = spaceFacts(measure());
    feed.update({ ...facts, hasGrown: (facts.volumeBytes ?? 0) > first || undefined });
  };
  let { engine } = feed.current;
  feed.onChange(() => {
    const hasChanged = engine !== feed.current.engine;
    engine = feed.current.engine;
    if (hasChanged) report();
  });
  const again = (): void => {
    report();
    clock.after(MEASURE_EVERY_MS, again);
  };
  again();
}
