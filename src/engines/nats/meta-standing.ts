/**
 * Whether a core has truly caught up in the meta group. Its own health check does not tell.
 *
 * A nats-server 2.9.10 that is caught up by a snapshot keeps its earlier snapshot on disk. Should it come to lead, it
 * gives that one to the next newcomer, under the newer index. The newcomer then lacks streams, or asks for the same
 * entry for ever, and calls itself healthy. A new snapshot cures both, and only a change to the streams brings one about.
 */
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { DriverContext } from '../../agent/driver.ts';
import { ACCOUNT } from './names.ts';
import { hasEveryEntry, metaLeaderIn } from './reports.ts';
import type { System } from './system.ts';

/** A server takes one snapshot in two seconds at most. One that takes none for far longer serves all the same. */
const MAX_TRIES = 20;

export class MetaStanding {
  readonly #system: System;
  readonly #snapshots: string;
  /** The snapshot that it had when it was first seen to be current, and how often another has been asked for. */
  #doubt: { snapshot: string; tries: number } | undefined;

  constructor({ dataDirectory }: DriverContext, system: System) {
    this.#system = system;
    this.#snapshots = join(dataDirectory, 'jetstream', ACCOUNT.system, '_js_', '_meta_', 'snapshots');
  }

  /** For a core that has been out of touch, and so may be caught up by a snapshot again. */
  forget(): void {
    this.#doubt = undefined;
  }

  async confirm(server: string, signal: AbortSignal): Promise<void> {
    const { leader, replicas = [] } = metaLeaderIn(await this.#system.survey(signal))?.meta ?? {};
    if (leader !== server && !replicas.some((replica) => replica.name === server && hasEveryEntry(replica))) {
      this.forget();
      await this.#system.provokeSnapshots(signal);
      throw new Error('the meta leader does not see it as current');
    }
    const doubt = (this.#doubt ??= { snapshot: this.#snapshot(), tries: 0 });
    const isSettled = (): boolean => this.#snapshot() !== doubt.snapshot || doubt.tries >= MAX_TRIES;
    if (isSettled()) return;
    doubt.tries++;
    await this.#system.provokeSnapshots(signal);
    if (!isSettled()) throw new Error('it has yet to take a snapshot of the meta group');
  }

  #snapshot(): string {
    return existsSync(this.#snapshots) ? readdirSync(this.#snapshots).join() : '';
  }
}
