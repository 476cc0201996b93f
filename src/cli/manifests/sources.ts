import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { extname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { CliError } from '../errors.ts';
import { MAX_BYTES, MAX_MIB } from './limits.ts';

const EXTENSIONS = ['.json', '.yaml', '.yml'];
const UTF_16: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

export type Source = { file: string; text: string } | { file: string; failure: string };

function failureOf(file: string, error: unknown): Source {
  const [, reason] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  if (reason === undefined) throw error;
  return { file, failure: `cannot be read: ${reason}.` };
}

/** It stops at the limit, since a pipe may never end. */
async function read(file: string, stream: Readable): Promise<Source> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > MAX_BYTES) return { file, failure: `larger than ${MAX_MIB} MiB, which is the limit. Split it.` };
      chunks.push(chunk);
    }
  } catch (error) {
    return failureOf(file, error);
  }
  const bytes = Buffer.concat(chunks);
  return { file, text: new TextDecoder(UTF_16[bytes.toString('hex', 0, 2)]).decode(bytes) };
}

async function filesIn(directory: string, recursive: boolean): Promise<string[]> {
  const entries = await readdir(directory, { withFileTypes: true });
  const files: string[] = [];
  for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(directory, entry.name);
    if (entry.isDirectory()) files.push(...(recursive ? await filesIn(path, true) : []));
    else if (EXTENSIONS.includes(extname(path))) files.push(path);
  }
  return files;
}

async function sourcesAt(path: string, recursive: boolean): Promise<Source[]> {
  if (path === '-') return [await read('<stdin>', process.stdin)];
  if (/^https?:\/\//.test(path)) return [{ file: path, failure: 'baton fetches no URL. Pipe its content to -f -.' }];
  let files: string[];
  try {
    files = (await stat(path)).isDirectory() ? await filesIn(path, recursive) : [path];
  } catch (error) {
    return [failureOf(path, error)];
  }
  if (files.length === 0) {
    const hint = recursive ? '' : ' Give -R to read its subdirectories.';
    return [{ file: path, failure: `holds no .json, .yaml or .yml file.${hint}` }];
  }
  const sources: Source[] = [];
  for (const file of files) sources.push(await read(file, createReadStream(file)));
  return sources;
}

/** The text of everything that `-f` names: files, directories, and `-` for standard input. */
export async function readSources(paths: string[], recursive = false): Promise<Source[]> {
  if (paths.filter((path) => path === '-').length > 1)
    throw new CliError('standard input can be read only once: give -f - once');
  const sources: Source[] = [];
  for (const path of paths) sources.push(...(await sourcesAt(path, recursive)));
  return sources;
}
