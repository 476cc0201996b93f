import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { replacePrivateFile } from '../../agent/files.ts';
import { parseJson } from '../../base/json.ts';

const FORMAT = 1;
const versioned = z.object({ format: z.number() });

/** Something that the driver keeps beside EMQX's data, so that it outlasts the pod. A write is whole or not at all. */
export class Memo<T extends object> {
  readonly #directory: string;
  readonly #file: string;
  readonly #shape: z.ZodType<T>;

  constructor(directory: string, name: string, shape: z.ZodType<T>) {
    this.#directory = directory;
    this.#file = join(directory, `baton-${name}.json`);
    this.#shape = shape;
  }

  /** A parser's own error would quote the file, which may hold secrets. */
  read(): T | undefined {
    if (!existsSync(this.#file)) return undefined;
    const stored = readFileSync(this.#file, 'utf8');
    const format = parseJson(versioned, stored)?.format;
    if (format !== undefined && format > FORMAT)
      throw new Error(`${this.#file} has format ${format}, from a newer Baton: upgrade the operator`);
    const data = parseJson(this.#shape, stored);
    if (format !== FORMAT || !data) throw new Error(`${this.#file} is damaged: delete it, or rebuild the member`);
    return data;
  }

  write(value: T): void {
    mkdirSync(this.#directory, { recursive: true });
    replacePrivateFile(this.#file, JSON.stringify({ format: FORMAT, ...value }), { flush: true });
  }

  erase(): void {
    rmSync(this.#file, { force: true });
  }
}
