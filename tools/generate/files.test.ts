import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generatedFiles } from './files.ts';

test.each(Object.entries(generatedFiles()))('%s is what `npm run generate` writes', (path, text) => {
  expect(readFileSync(path, 'utf8')).toBe(text);
});
