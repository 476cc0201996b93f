import { createWriteStream, openSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { pack } from 'tar-stream';
import { messageOf } from '../../base/logger.ts';
import { CliError } from '../errors.ts';

const FOLDER = 'baton-report';

/** A gzipped tar file that only its owner may read. It replaces nothing. */
export class Archive {
  count = 0;
  readonly #tar = pack();
  readonly #written: Promise<void>;

  constructor(file: string) {
    try {
      this.#written = pipeline(this.#tar, createGzip(), createWriteStream('', { fd: openSync(file, 'wx', 0o600) }));
    } catch (error) {
      throw new CliError(`--file: cannot create ${file} (${messageOf(error).split(',')[0]}). Name a new file`);
    }
    // `add` and `close` report it.
    this.#written.catch(() => {});
  }

  async add(name: string, text: string): Promise<void> {
    this.count++;
    const added = new Promise<void>((resolve) => this.#tar.entry({ name: `${FOLDER}/${name}` }, text, () => resolve()));
    await Promise.race([added, this.#written]);
  }

  close(): Promise<void> {
    this.#tar.finalize();
    return this.#written;
  }
}
