/**
 * What a member keeps. The append-only file is the data. Valkey cannot tell its offset from that file, so a clean
 * stop also leaves a snapshot, which can, and the agent keeps a bookmark for when there was no clean stop.
 */
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { syncPath } from '../../agent/files.ts';
import { position } from '../../api/record.ts';

export const SNAPSHOT_FILE = 'dump.rdb';
export const LOG_FOLDER = 'appendonlydir';

const FILE = {
  manifest: `${LOG_FOLDER}/appendonly.aof.manifest`,
  snapshot: SNAPSHOT_FILE,
  /** The snapshot has this name only while it is sure to be the latest data. */
  finalSnapshot: 'stopped.rdb',
  bookmark: 'position.json',
};

const BOOKMARK_FORMAT = 1;
const bookmark = z.object({ format: z.literal(BOOKMARK_FORMAT), position, streamId: z.string() });

export interface Bookmark {
  position: bigint;
  streamId: string;
}

export class DataDirectory {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  /** Baton's own files count only while the append-only file is among them. */
  async hasData(): Promise<boolean> {
    if (this.#has(FILE.bookmark)) return this.#has(FILE.manifest);
    return existsSync(this.#path) && (await readdir(this.#path)).length > 0;
  }

  async clear(): Promise<void> {
    await rm(this.#path, { recursive: true, force: true });
    await mkdir(this.#path, { recursive: true, mode: 0o700 });
  }

  async readBookmark(): Promise<Bookmark> {
    const path = join(this.#path, FILE.bookmark);
    const stored = bookmark.safeParse(JSON.parse(await readFile(path, 'utf8')));
    if (!stored.success) throw new Error(`${path} is damaged, or from a newer Baton: upgrade, or delete this claim`);
    return { position: BigInt(stored.data.position), streamId: stored.data.streamId };
  }

  async writeBookmark(mark: Bookmark): Promise<void> {
    const draft = `${FILE.bookmark}.new`;
    const stored = { format: BOOKMARK_FORMAT, position: String(mark.position), streamId: mark.streamId };
    await writeFile(join(this.#path, draft), JSON.stringify(stored), { flush: true });
    await this.#rename(draft, FILE.bookmark);
  }

  /** Removes old snapshots, and what an interrupted one left behind. */
  async removeSnapshots(): Promise<void> {
    const names = (await readdir(this.#path)).filter((name) => name === FILE.snapshot || name.startsWith('temp-'));
    for (const name of names) await rm(join(this.#path, name), { force: true });
  }

  async keepFinalSnapshot(): Promise<void> {
    if (this.#has(FILE.snapshot)) await this.#rename(FILE.snapshot, FILE.finalSnapshot);
  }

  /** Puts the final snapshot, if there is one, where Valkey loads it. It can be used once. */
  async takeFinalSnapshot(): Promise<boolean> {
    if (!this.#has(FILE.finalSnapshot)) return false;
    await this.#rename(FILE.finalSnapshot, FILE.snapshot);
    return true;
  }

  #has(name: string): boolean {
    return existsSync(join(this.#path, name));
  }

  async #rename(from: string, to: string): Promise<void> {
    await rename(join(this.#path, from), join(this.#path, to));
    await syncPath(this.#path);
  }
}
