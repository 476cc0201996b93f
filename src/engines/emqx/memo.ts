import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';

/** Something that the driver keeps beside EMQX's data, so that it outlasts the pod. A write is whole or not at all. */
export class Memo<T> {
  readonly #directory: string;
  readonly #file: string;
  readonly #shape: z.ZodType<T>;

  constructor(directory: string, name: string, shape: z.ZodType<T>) {
    this.#directory = directory;
    this.#file = join(directory, `baton-${name}.json`);
    this.#shape = shape;
  }

  read(): T | undefined {
    return existsSync(this.#file) ? this.#shape.parse(JSON.parse(readFileSync(this.#file, 'utf8'))) : undefined;
  }

  write(value: T): void {
    mkdirSync(this.#directory, { recursive: true });
    writeFileSync(`${this.#file}.new`, JSON.stringify(value), { mode: 0o600, flush: true });
    renameSync(`${this.#file}.new`, this.#file);
  }

  erase(): void {
    rmSync(this.#file, { force: true });
  }
}
