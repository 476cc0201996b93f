/**
 * Answers PostgreSQL's restore_command through two named pipes. To PostgreSQL, a command that fails means that the archive
 * ends there. So a file that cannot be had gets no answer at all, and the recovery fails instead.
 */
import { createWriteStream, openSync, writeSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { run } from '../../../agent/child.ts';
import { unpacked } from '../../../courier/download.ts';
import type { Restoration } from '../../../courier/method.ts';
import { SEGMENT_BYTES } from '../wal.ts';
import type { Path } from './archive.ts';
import { segmentsOf } from './archive.ts';
import { historyName, segmentName, segmentNamed, storedName } from './segments.ts';

/** Inside the data directory, where PostgreSQL runs the command, so that a file only has to be renamed. */
export const SPOOL = 'baton_recovery';
export const RESTORE_COMMAND = `echo %f > ${SPOOL}/ask && read -r word < ${SPOOL}/answer && [ $word = yes ] && mv ${SPOOL}/%f %p`;

const AHEAD = 2;

export class WalSupply {
  readonly #restoration: Restoration;
  readonly #path: Path;
  readonly #spool: string;
  readonly #fetching = new Map<string, Promise<void>>();
  readonly #total: number;
  #reached = 0;

  constructor(restoration: Restoration, path: Path) {
    this.#restoration = restoration;
    this.#path = path;
    this.#spool = join(restoration.context.dataDirectory, SPOOL);
    this.#total = path.runs.reduce((sum, { first, last }) => sum + last - first + 1, 0);
  }

  /** The segment after the last that PostgreSQL has asked for. */
  get firstUnread(): string | undefined {
    let place = 0;
    for (const segment of segmentsOf(this.#path)) if (place++ === this.#reached) return segmentName(segment);
    return undefined;
  }

  /** Gives a promise that never resolves, and that fails if a file cannot be had. */
  async open(): Promise<{ failure: Promise<never> }> {
    const pipes = ['ask', 'answer'].map((name) => join(this.#spool, name));
    await mkdir(this.#spool);
    await run(['mkfifo', ...pipes], { isLogged: false }, this.#restoration.signal);
    // Held at both ends, neither pipe blocks its opening or ever closes.
    const [ask = 0, answer = 0] = pipes.map((pipe) => openSync(pipe, 'r+'));
    const serve = async (): Promise<never> => {
      for await (const name of createInterface({ input: new Socket({ fd: ask, writable: false }) }))
        writeSync(answer, (await this.#provide(name)) ? 'yes\n' : 'no\n');
      throw new Error("PostgreSQL's requests for WAL broke off");
    };
    return { failure: serve() };
  }

  async #provide(name: string): Promise<boolean> {
    const { runs } = this.#path;
    const latest = runs.at(-1);
    if (latest && latest.timeline > 1 && name === historyName(latest.timeline)) {
      await this.#fetch(name, latest.epoch, undefined);
      return true;
    }
    const index = segmentNamed(name)?.index ?? -1;
    if (this.#plannedAt(index)?.name !== name) return false;
    for (let ahead = 0; ahead <= AHEAD; ahead++) {
      const next = this.#plannedAt(index + ahead);
      if (!next || this.#fetching.has(next.name)) continue;
      const fetched = this.#fetch(next.name, next.epoch, Number(SEGMENT_BYTES));
      // It matters only if PostgreSQL comes to need it.
      fetched.catch(() => {});
      this.#fetching.set(next.name, fetched);
    }
    await this.#fetching.get(name);
    this.#fetching.delete(name);
    this.#reached = Math.max(this.#reached, index - (runs[0]?.first ?? 0) + 1);
    this.#restoration.onStep(`replaying WAL: segment ${this.#reached} of at most ${this.#total}`);
    return true;
  }

  #plannedAt(index: number): { name: string; epoch: number } | undefined {
    const holder = this.#path.runs.find(({ first, last }) => first <= index && index <= last);
    return holder && { name: segmentName({ timeline: holder.timeline, index }), epoch: holder.epoch };
  }

  #fetch(name: string, epoch: number, bytes: number | undefined): Promise<void> {
    const { logFolder } = this.#restoration;
    const stored = storedName(name, epoch);
    const file = createWriteStream(join(this.#spool, name), { mode: 0o600 });
    return pipeline(unpacked(logFolder.stream(stored), logFolder.url + stored, bytes), file);
  }
}
