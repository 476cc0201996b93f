import { mkdirSync, statfsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { run } from '../../agent/child.ts';
import type { DriverContext } from '../../agent/driver.ts';
import { replacePrivateFile } from '../../agent/files.ts';
import { DEFAULT_DETECTION_SECONDS } from '../../api/replication.ts';
import { messageOf } from '../../base/logger.ts';
import type { Parameters, Posture } from './config.ts';
import { accessPath, configPath, NOBODY, renderAccess, renderConfig, renderParameters } from './config.ts';

export function volumeBytesOf(dataDirectory: string): number {
  const { blocks, bsize } = statfsSync(dirname(dataDirectory));
  return blocks * bsize;
}

/** The server's configuration. It lives in memory, apart from the data, so every change is written at once. */
export class ConfigFiles {
  readonly #context: DriverContext;
  readonly #reload: () => void;
  readonly #written = new Map<string, string>();
  #posture: Posture = {
    acknowledgers: NOBODY,
    admitsMembers: false,
    admitsClients: true,
    isEager: true,
    detectionSeconds: DEFAULT_DETECTION_SECONDS,
  };
  #live: Parameters = {};
  #held: Parameters = {};
  #volumeBytes = 0;

  constructor(context: DriverContext, reload: () => void) {
    this.#context = context;
    this.#reload = reload;
  }

  get posture(): Posture {
    return this.#posture;
  }

  /** Startup parameters that are above what was asked for. */
  get held(): Parameters {
    return this.#held;
  }

  change(change: Partial<Posture>): void {
    this.#posture = { ...this.#posture, ...change };
    this.#write();
  }

  hold(parameters: Parameters): void {
    this.#held = parameters;
    this.#write();
  }

  /** PostgreSQL itself judges the values first: it ignores a bad one at a reload, but would not start again with it. */
  async setLive(parameters: Parameters, signal: AbortSignal): Promise<string | undefined> {
    const objection = await this.#objectionTo(parameters, signal);
    if (objection === undefined) this.#live = parameters;
    this.fitToVolume();
    return objection;
  }

  /** The limits on WAL are shares of the volume, which can grow while it is mounted. */
  fitToVolume(): void {
    this.#volumeBytes = volumeBytesOf(this.#context.dataDirectory);
    this.#write();
  }

  async #objectionTo(parameters: Parameters, signal: AbortSignal): Promise<string | undefined> {
    if (JSON.stringify(parameters) === JSON.stringify(this.#live)) return undefined;
    const directory = join(this.#context.runDirectory, 'trial');
    try {
      mkdirSync(directory, { recursive: true });
      writeFileSync(join(directory, 'postgresql.auto.conf'), '');
      writeFileSync(join(directory, 'postgresql.conf'), renderParameters(parameters));
      await run([...this.#context.command, '-C', 'port', '-D', directory], { isLogged: false }, signal);
      return undefined;
    } catch (error) {
      signal.throwIfAborted();
      return /LOG: +(.*?)(?= \d{4}-\d\d-\d\d |$)/.exec(messageOf(error))?.[1] ?? messageOf(error);
    }
  }

  #write(): void {
    const context = this.#context;
    const user = { ...this.#live, ...context.startupParameters, ...this.#held };
    const changes = [
      this.#replace(accessPath(context), renderAccess(context, this.#posture)),
      this.#replace(configPath(context), renderConfig(context, this.#posture, user, this.#volumeBytes)),
    ];
    if (changes.includes(true)) this.#reload();
  }

  #replace(path: string, text: string): boolean {
    if (this.#written.get(path) === text) return false;
    replacePrivateFile(path, text);
    this.#written.set(path, text);
    return true;
  }
}
