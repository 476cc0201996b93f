// Runs a TypeScript tool, installing the dependencies first when they are missing or out of date.
// Plain JavaScript, because it has to work in a fresh clone.
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { ensureDependencies } from './dependencies.js';

const root = fileURLToPath(new URL('..', import.meta.url));
ensureDependencies(root);

const { register } = await import('tsx/esm/api');
register();
const tool = join(root, process.argv[2]);
process.argv.splice(1, 2, tool);
await import(pathToFileURL(tool).href);
