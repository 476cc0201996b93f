/** What the archive holds, as runs of segments, so that millions of files take little memory. */
import type { Catalogue } from '../../../repository/catalogue.ts';
import type { Entry } from '../../../repository/folder.ts';
import { agreedUpTo } from '../../../repository/history.ts';
import type { Segment } from './segments.ts';
import { indexAt, segmentName, storedSegment } from './segments.ts';

/** Segments of one timeline that one epoch stored, from `first` to `last` inclusive. */
export interface Run {
  epoch: number;
  timeline: number;
  first: number;
  last: number;
}

export interface Path {
  runs: Run[];
  /** The segment that is missing after them, if the archive goes on beyond it. */
  gap?: string;
}

/** Takes the files in the order of their names, and leaves out what is not on the dataset's history. */
export async function runsOf(
  files: AsyncIterable<Entry> | Iterable<Entry>,
  { history, lineages }: Pick<Catalogue, 'history' | 'lineages'>,
): Promise<Run[]> {
  const runs: Run[] = [];
  const open = new Map<string, Run>();
  for await (const { name } of files) {
    const segment = storedSegment(name);
    if (!segment) continue;
    const { epoch, timeline, index } = segment;
    const run = open.get(`${epoch}/${timeline}`);
    if (run?.last === index - 1) run.last = index;
    else open.set(`${epoch}/${timeline}`, (runs[runs.length] = { epoch, timeline, first: index, last: index }));
  }
  return runs.flatMap((run) => {
    const lineage = lineages.get(run.epoch);
    if (!lineage) throw new Error(`the archive has WAL of epoch ${run.epoch}, and epochs/ has no note of that epoch`);
    const limit = agreedUpTo(history, lineage);
    const last = limit === undefined ? run.last : Math.min(run.last, indexAt(limit) - 1);
    return last >= run.first ? [{ ...run, last }] : [];
  });
}

/** One file for each segment from that position on. Where a timeline began inside a segment, the later one counts. */
export function pathFrom(all: Run[], position: bigint): Path {
  const byPreference = all.toSorted((a, b) => b.timeline - a.timeline || b.epoch - a.epoch);
  const runs: Run[] = [];
  for (let index = indexAt(position); ;) {
    const best = byPreference.find(({ first, last }) => first <= index && index <= last);
    const later = all.filter(({ first }) => first > index);
    if (!best) {
      const timeline = (runs.at(-1) ?? later[0])?.timeline;
      return { runs, gap: later.length > 0 ? segmentName({ timeline: timeline ?? 1, index }) : undefined };
    }
    const last = Math.min(
      best.last,
      ...later.filter((run) => run.timeline > best.timeline).map(({ first }) => first - 1),
    );
    runs.push({ ...best, first: index, last });
    index = last + 1;
  }
}

export function* segmentsOf({ runs }: Path): Generator<Segment & { epoch: number }> {
  for (const { epoch, timeline, first, last } of runs)
    for (let index = first; index <= last; index++) yield { epoch, timeline, index };
}
