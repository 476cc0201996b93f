#!/usr/bin/env node
// Runs the CLI from a bundle that is named after the state of its source, so a stale one is never found.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const state = createHash('sha256');

function note(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) for (const name of readdirSync(path)) note(`${path}/${name}`);
  else state.update(`${path} ${stats?.size} ${stats?.ctimeMs}\n`);
}

for (const input of ['src', 'package.json', 'package-lock.json', 'tools/bundle-cli.js']) note(join(root, input));
const folder = join(root, 'dist', 'cli', state.digest('hex').slice(0, 16));

if (!existsSync(folder)) {
  const { bundleCli } = await import('../tools/bundle-cli.js');
  await bundleCli(root, folder).catch((error) => {
    console.error(`error: cannot build baton: ${error.message}`);
    process.exit(1);
  });
}
await import(pathToFileURL(join(folder, 'main.js')).href);
