import { once } from 'node:events';
import type { DriverContext } from '../../agent/driver.ts';
import { DataDirectory } from './data-directory.ts';
import { latestFileIn } from './foreign-files.ts';
import type { Info } from './info.ts';
import { CANNOT_PERSIST } from './info.ts';
import type { LiveSettings } from './live-settings.ts';
import { Progress } from './progress.ts';
import type { Server } from './server.ts';

const SNAPSHOT_MS = 30_000;

/** Takes the server from its files to a replica of nobody that knows its position, and back. */
export class Lifecycle {
  readonly #context: DriverContext;
  readonly #server: Server;
  readonly #settings: LiveSettings;
  readonly #data: DataDirectory;
  #progress: Progress | undefined;
  #loading: { done: Promise<Progress>; abandon: AbortController } | undefined;

  constructor(context: DriverContext, server: Server, settings: LiveSettings) {
    this.#context = context;
    this.#server = server;
    this.#settings = settings;
    this.#data = new DataDirectory(context.dataDirectory);
  }

  /** Undefined unless the server runs and has loaded its data. */
  get progress(): Progress | undefined {
    return this.#server.isRunning ? this.#progress : undefined;
  }

  hasData(): Promise<boolean> {
    return this.#data.hasData();
  }

  /** The signal ends only the wait. To begin again would take as long, and the final snapshot would be gone. */
  async load(signal: AbortSignal): Promise<Progress> {
    signal.throwIfAborted();
    if (this.progress) return this.progress;
    if (!this.#loading) {
      const abandon = new AbortController();
      this.#loading = { abandon, done: this.#load(abandon.signal).finally(() => (this.#loading = undefined)) };
    }
    const waited = new AbortController();
    const cutShort = once(signal, 'abort', { signal: waited.signal }).then(() => Promise.reject(signal.reason));
    return Promise.race([this.#loading.done, cutShort]).finally(() => waited.abort());
  }

  /** Replaces the data with none, at position 0. */
  async startEmpty(signal: AbortSignal): Promise<Progress> {
    await this.kill();
    await this.#data.clear();
    const info = await this.#boot('log', signal);
    this.#progress = new Progress(this.#data, { position: 0n, streamId: info.streamId }, info);
    return this.#progress;
  }

  /** From what a recovery or another server has left in the data directory. An append-only file gives position 0. */
  async startFromFiles(signal: AbortSignal): Promise<Progress> {
    const info = await this.#boot(latestFileIn(this.#context.dataDirectory)?.kind ?? 'snapshot', signal);
    this.#progress = new Progress(this.#data, { position: info.offset, streamId: info.streamId }, info);
    return this.#progress;
  }

  /** For a fenced server. Without a final snapshot, the next start is as after a crash. */
  async shutDown(): Promise<void> {
    const { progress } = this;
    if (progress) {
      await this.#data.removeSnapshots();
      if (progress.isExact) await progress.bookmarkNow().catch(() => {});
      if (await this.#server.shutDown(SNAPSHOT_MS)) await this.#data.keepFinalSnapshot();
    }
    await this.kill();
  }

  async kill(): Promise<void> {
    this.#loading?.abandon.abort();
    await this.#loading?.done.catch(() => {});
    await this.#forget();
  }

  async #forget(): Promise<void> {
    const progress = this.#progress;
    this.#progress = undefined;
    await this.#server.kill();
    await progress?.settled();
  }

  async #load(signal: AbortSignal): Promise<Progress> {
    await this.#forget();
    if (!(await this.hasData())) throw new Error(`${this.#context.dataDirectory} has lost its append-only file`);
    const bookmark = await this.#data.readBookmark();
    await this.#data.removeSnapshots();
    const info = await this.#boot((await this.#data.takeFinalSnapshot()) ? 'snapshot' : 'log', signal);
    this.#progress = new Progress(this.#data, bookmark, info);
    return this.#progress;
  }

  async #boot(from: 'snapshot' | 'log', signal: AbortSignal): Promise<Info> {
    const info = await this.#server.start(from, signal);
    this.#settings.serverStarted();
    const objection = await this.#settings.apply(signal);
    if (objection !== undefined) this.#context.log.warn({ objection }, 'Valkey runs without its live parameters');
    if (from === 'log') return info;
    // Until the append-only file has been written afresh, a crash would lose every new write.
    await this.#server.connection.send([['CONFIG', 'SET', 'appendonly', 'yes']], { signal, deadlineMs: SNAPSHOT_MS });
    const { hasRewriteError } = await this.#server.until((now) => now.isPersisting || now.hasRewriteError, signal);
    if (hasRewriteError) throw new Error(CANNOT_PERSIST);
    await this.#data.removeSnapshots();
    return info;
  }
}
