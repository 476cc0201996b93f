import { expect, test } from 'vitest';
import { expose } from '../../base/exposition.ts';
import { standingOf } from '../../protocol/mirror.ts';
import { poolSamples } from './metrics.ts';
import { figuresOf } from './pool-status.ts';

const linesOf = (pool, images) =>
  expose(
    poolSamples(
      { name: 'p', ...pool },
      images.map((image) => ({ pool: 'p', ...image })),
    ),
  )
    .split('\n')
    .filter((line) => /^baton_mirror_pool_(?!health)/.test(line));

test('images are counted by how they stand, and the lag is that of the worst', () => {
  const images = [
    { state: 'up+replaying', secondsBehind: 4, copyTakenAt: '1970-01-01T00:01:00Z' },
    { state: 'up+replaying', secondsBehind: 90, copyTakenAt: '1970-01-01T00:00:10Z' },
    { state: 'up+replaying', secondsBehind: 999, pool: 'other' },
    { state: 'up+syncing' },
    { state: 'down+replaying' },
    { state: 'up+error', note: 'split-brain detected' },
    { state: 'up+stopped', isPrimary: true, note: 'local image is primary' },
  ];
  expect(linesOf({ images: 6 }, images)).toEqual([
    'baton_mirror_pool_images{pool="p",state="replaying"} 2',
    'baton_mirror_pool_images{pool="p",state="starting"} 1',
    'baton_mirror_pool_images{pool="p",state="stale"} 1',
    'baton_mirror_pool_images{pool="p",state="split_brain"} 2',
    'baton_mirror_pool_lag_seconds{pool="p"} 90',
    'baton_mirror_pool_oldest_copy_timestamp_seconds{pool="p"} 10',
  ]);
});

test('a pool that cannot be read claims no count', () => expect(linesOf({ message: 'timed out' }, [])).toEqual([]));

test('a primary that no other site reports is stale, and is in split-brain only if that site claims it too', () => {
  const claim = { state: 'up+stopped', description: 'local image is primary' };
  const images = [[], [claim]].map((peer_sites) => figuresOf('p', { name: 'a', ...claim, peer_sites }, true));
  expect(images.map(standingOf)).toEqual(['stale', 'split_brain']);
});
