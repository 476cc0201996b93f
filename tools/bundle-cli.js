// Plain JavaScript, because it has to work in a fresh clone.
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ensureDependencies } from './dependencies.js';

/** A command that still runs from an older bundle may have chunks left to load. */
const KEEP_OLD_BUNDLES_MS = 600_000;

/** Each lazy import is a chunk of its own. The folder `page` gets what the dashboard reads. */
export async function buildCli(root, outdir) {
  const { build } = await import('esbuild');
  await build({
    absWorkingDir: root,
    entryPoints: ['src/cli/main.ts'],
    outdir,
    bundle: true,
    splitting: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    minifyWhitespace: true,
    // The CommonJS dependencies require Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    logLevel: 'silent',
  });
  await build({
    absWorkingDir: root,
    entryPoints: [
      ...['main.tsx', 'style.css', 'index.html'].map((name) => `src/dashboard/page/${name}`),
      'docs/troubleshooting.md',
    ],
    entryNames: '[name]',
    loader: { '.html': 'copy', '.md': 'copy' },
    outdir: join(outdir, 'page'),
    bundle: true,
    format: 'esm',
    minify: true,
    logLevel: 'silent',
  });
}

/** Bundles the CLI into `folder`, which appears whole or not at all. */
export async function bundleCli(root, folder) {
  ensureDependencies(root);
  const parent = dirname(folder);
  mkdirSync(parent, { recursive: true });
  for (const name of readdirSync(parent)) {
    const madeAt = statSync(join(parent, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - madeAt > KEEP_OLD_BUNDLES_MS) rmSync(join(parent, name), { recursive: true, force: true });
  }
  const outdir = mkdtempSync(join(parent, 'unfinished-'));
  try {
    await buildCli(root, outdir);
    chmodSync(outdir, 0o755);
    renameSync(outdir, folder);
  } catch (error) {
    rmSync(outdir, { recursive: true, force: true });
    // Another command may have built the same source meanwhile.
    if (!existsSync(folder)) throw error;
  }
}
