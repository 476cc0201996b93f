import { build } from 'esbuild';
import { expect, test } from 'vitest';

// Tests are not type-checked, and these run too seldom to show in time that a name has gone.
test('the long scenarios import only names that exist', async () => {
  const options = { bundle: true, packages: 'external', platform: 'node', format: 'esm', logLevel: 'silent' };
  const built = await build({ ...options, entryPoints: ['test/e2e/long/*.test.ts'], outdir: 'unused', write: false });
  expect(built.outputFiles.length).toBeGreaterThan(0);
});
