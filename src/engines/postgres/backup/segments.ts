/** The names of WAL files, on a volume and in a bucket. There each has the epoch that stored it, so none is ever replaced. */
import { SUFFIX } from '../../../courier/zstandard.ts';
import { paddedEpoch } from '../../../repository/layout.ts';
import { hex8, parseLsn, SEGMENT_BYTES } from '../wal.ts';

const PER_HIGH_WORD = 2 ** 32 / Number(SEGMENT_BYTES);

export interface Segment {
  timeline: number;
  /** Its position, in segments. */
  index: number;
}

export const indexAt = (position: bigint): number => Number(position / SEGMENT_BYTES);
export const startOf = (index: number): bigint => BigInt(index) * SEGMENT_BYTES;

export const segmentName = ({ timeline, index }: Segment): string =>
  [timeline, Math.floor(index / PER_HIGH_WORD), index % PER_HIGH_WORD].map(hex8).join('');

export const historyName = (timeline: number): string => `${hex8(timeline)}.history`;

export function segmentNamed(name: string): Segment | undefined {
  const words = /^([0-9A-F]{8})([0-9A-F]{8})([0-9A-F]{8})$/.exec(name)?.slice(1);
  const [timeline, high = 0, low = 0] = words?.map((word) => parseInt(word, 16)) ?? [];
  return timeline === undefined ? undefined : { timeline, index: high * PER_HIGH_WORD + low };
}

export const storedName = (name: string, epoch: number): string => `${name}.${paddedEpoch(epoch)}${SUFFIX}`;

export function storedSegment(stored: string): (Segment & { epoch: number }) | undefined {
  const [, name = '', epoch] = /^(\w{24})\.(\d{10})\.zst$/.exec(stored) ?? [];
  const segment = segmentNamed(name);
  return segment && { ...segment, epoch: Number(epoch) };
}

/**
 * The timeline in which each segment was finished, from the history file of the latest. A volume also has segments of
 * timelines that ended inside them, and what those hold beyond that point never happened.
 */
export function timelineOfSegments(latest: number, history: string): (index: number) => number {
  const ends = [...history.matchAll(/^(\d+)\t(\S+)/gm)].map(([, timeline, end = '']) => ({
    timeline: Number(timeline),
    end: parseLsn(end),
  }));
  return (index) => ends.find(({ end }) => startOf(index + 1) <= end)?.timeline ?? latest;
}
