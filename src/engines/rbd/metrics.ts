/** By pool, since images may be thousands. */
import type { PoolStatus } from '../../api/rbd-mirror.ts';
import type { Sample } from '../../base/exposition.ts';
import { metric, secondsAt } from '../../base/exposition.ts';
import type { ImageFigures } from '../../protocol/mirror.ts';
import { STANDINGS, standingOf } from '../../protocol/mirror.ts';

const health = metric('baton_mirror_pool_health', "Always 1. Its labels tell Ceph's verdict on the daemons or images.");
const count = metric('baton_mirror_pool_images', 'Mirrored images that are replaying, starting, stale or split_brain.');
const lagSeconds = metric('baton_mirror_pool_lag_seconds', "How far the worst copy's snapshot is behind the newest.");
const lagEntries = metric('baton_mirror_pool_lag_entries', "How far the worst copy is behind its primary's journal.");
const oldestCopy = metric('baton_mirror_pool_oldest_copy_timestamp_seconds', 'When the oldest copy was taken.');

function extreme(pick: (a: number, b: number) => number, values: (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? known.reduce((a, b) => pick(a, b)) : undefined;
}

export function poolSamples({ name: pool, ...status }: PoolStatus, all: ImageFigures[]): Sample[] {
  const images = all.filter((image) => image.pool === pool);
  const standings = images.map(standingOf);
  const isRead = status.images !== undefined;
  const worst = (figure: 'secondsBehind' | 'entriesBehind'): number | undefined =>
    extreme(
      Math.max,
      images.map((image) => image[figure]),
    );
  const takenAt = images.map(({ copyTakenAt }) => secondsAt(copyTakenAt));
  return [
    health(1, { pool, part: 'daemons', health: status.daemonHealth ?? 'UNKNOWN' }),
    health(1, { pool, part: 'images', health: status.imageHealth ?? 'UNKNOWN' }),
    ...STANDINGS.map((state) =>
      count(isRead ? standings.filter((one) => one === state).length : undefined, { pool, state }),
    ),
    lagSeconds(worst('secondsBehind'), { pool }),
    lagEntries(worst('entriesBehind'), { pool }),
    oldestCopy(extreme(Math.min, takenAt), { pool }),
  ];
}
