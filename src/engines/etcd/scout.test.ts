import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { minorVersionIn } from './scout.ts';

test.each([
  [['3.0.0'], undefined],
  [['3.5.0', '3.0.0', '3.4.0'], 5],
])('a database that has held the versions %j is of 3.%s', async (versions, minor) => {
  const folder = mkdtempSync(join(tmpdir(), 'etcd-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  // The first lies across two chunks.
  writeFileSync(
    join(folder, 'db'),
    '\0'.repeat(2 ** 20 - 7) + versions.map((one) => `clusterVersion${one}`).join('\0'),
  );
  expect(await minorVersionIn(join(folder, 'db'))).toBe(minor);
});
