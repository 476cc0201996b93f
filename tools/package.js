// npm runs this before it packs Baton or installs it from Git. It builds what the package has in place of the source.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { buildCli } from './bundle-cli.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const folder = join(root, 'dist', 'package');
const entry = 'src/api/index.ts';

rmSync(folder, { recursive: true, force: true });
await buildCli(root, join(folder, 'cli'));
const library = { bundle: true, packages: 'external', platform: 'node', format: 'esm', target: 'node20' };
await build({ absWorkingDir: root, entryPoints: [entry], outdir: folder, ...library });
execFileSync(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), '--project', 'tsconfig.package.json'], {
  cwd: root,
  stdio: 'inherit',
});
