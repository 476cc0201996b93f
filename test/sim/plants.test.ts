// Planting is too slow for every run, but a plant that the source has moved away from shows at once.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PLANTS } from './plants.ts';

test('every plant still fits the source', () => {
  const misfits = PLANTS.flatMap(({ edits }) => edits).filter(
    ({ file, find }) => !readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8').includes(find),
  );
  expect(misfits).toEqual([]);
});
