import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from './mock-api.ts';
import { start } from './run.ts';

test('the bundle is built on first use, kept, and never run once its source has changed', async () => {
  const { folder, write } = scratch();
  for (const path of ['bin/baton.js', 'tools/bundle-cli.js', 'package.json']) cpSync(path, join(folder, path));
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
  write('tools/dependencies.js', 'export function ensureDependencies() {}');
  const run = () => start(join(folder, 'bin/baton.js'), []).ended;
  const save = (word) => write('src/cli/deep/word.ts', `export const word: string = '${word}';`);
  for (const name of ['main.tsx', 'style.css', 'index.html']) write(`src/dashboard/page/${name}`, '');
  write('docs/troubleshooting.md', '');
  write('src/cli/main.ts', "console.log((await import('./deep/word.ts')).word);");

  save('one');
  expect((await Promise.all([run(), run()])).map(({ stdout }) => stdout)).toEqual(['one\n', 'one\n']);
  expect(readdirSync(join(folder, 'dist/cli'))).toHaveLength(1);
  save('two');
  expect((await run()).stdout).toBe('two\n');
  save("'");
  expect(await run()).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('cannot build baton') });
});
