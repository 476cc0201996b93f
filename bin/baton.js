#!/usr/bin/env node
// Runs the CLI from the package's bundle, or in a clone from one that is named after the state of its source, so a stale one is never found.

// Every command pays for this file, and an import would load parts of these modules that it has no use for.
const { existsSync, readdirSync, statSync } = process.getBuiltinModule('node:fs');
const { pathToFileURL } = process.getBuiltinModule('node:url');
const paths = process.getBuiltinModule('node:path');

const root = paths.join(import.meta.dirname, '..');

/** Any edit, addition or removal moves a file's or a folder's time of change, and so this sum. */
function stateOf(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  const names = stats?.isDirectory() ? readdirSync(path) : [];
  return names.reduce((sum, name) => sum + stateOf(`${path}/${name}`), (stats?.ctimeMs ?? 0) + (stats?.size ?? 0));
}

const inputs = ['src', 'package.json', 'package-lock.json', 'tools/bundle-cli.js', 'docs/troubleshooting.md'];
const folder = existsSync(paths.join(root, 'src'))
  ? paths.join(root, 'dist', 'cli', String(inputs.reduce((sum, input) => sum + stateOf(paths.join(root, input)), 0)))
  : paths.join(root, 'dist', 'package', 'cli');

if (!existsSync(folder)) {
  const { bundleCli } = await import('../tools/bundle-cli.js');
  await bundleCli(root, folder).catch((error) => {
    console.error(`error: cannot build baton: ${error.message}`);
    process.exit(1);
  });
}
await import(pathToFileURL(paths.join(folder, 'main.js')).href);
