import { test } from 'vitest';
import { twoSites } from '../mirroring.ts';
import { expectCommandsToWork } from '../pages.ts';

twoSites();

test('the commands in docs/rbd-mirror.md work, in order', { timeout: 600_000 }, () =>
  expectCommandsToWork('docs/rbd-mirror.md', 580_000),
);
