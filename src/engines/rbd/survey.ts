/** Watches every pool that has mirroring enabled, whoever enabled it. Each has a routine, so a slow one holds up no other. */
import type { PoolStatus } from '../../api/rbd-mirror.ts';
import { systemClock } from '../../base/clock.ts';
import { messageOf } from '../../base/logger.ts';
import type { ImageFigures } from '../../protocol/mirror.ts';
import type { Ceph } from './ceph.ts';
import { readPoolInfo } from './pool-info.ts';
import { figuresOf, readPoolStatus } from './pool-status.ts';
import { Roles } from './roles.ts';
import { forEachInTurn, Routine } from './routine.ts';

const REST_MS = { least: 5000, most: 60_000 };
/** Reading thousands of images is slow, and takes no more than this share of the time. */
const SHARE = 0.2;
const NAMED = 3;

interface Reading {
  pool: PoolStatus;
  images: ImageFigures[];
}

interface Watched {
  roles: Roles;
  routine?: Routine;
  reading?: Reading;
}

const restAfter = (since: number): number =>
  Math.min(REST_MS.most, Math.max(REST_MS.least, (systemClock.now() - since) / SHARE));

/** Only an error's note stays the same from one reading to the next. */
function describe({ name, isPrimary, state, note = '' }: ImageFigures): string {
  if (isPrimary && note === 'local image is primary')
    return `Both sites report ${name} as primary. If that lasts, resync it at the site whose writes are to go`;
  if (!isPrimary && note === 'remote image is not primary')
    return `No site reports ${name} as primary. Promote it at one`;
  if (!isPrimary && note === 'status not found')
    return `The copy of ${name} has yet to begin. If that lasts, take a mirror snapshot of it at the other site`;
  return `The copy of ${name} is ${state}${state.endsWith('error') ? ` (${note.slice(0, 100)})` : ''}`;
}

/** Undefined if it is not mirrored. */
async function readPool(ceph: Ceph, name: string, roles: Roles, signal: AbortSignal): Promise<Reading | undefined> {
  const info = await readPoolInfo(ceph, name, { signal });
  if (!info || info.mode === 'disabled') return undefined;
  const { summary, daemons, images: listed } = await readPoolStatus(ceph, name, signal);
  await roles.refresh(ceph, name, listed, signal);
  const images = listed.map((image) => figuresOf(name, image, roles.of(image.name)));
  const stalled = images.filter(({ state }) => state !== 'up+replaying');
  const troubles = [...new Set(daemons.flatMap(({ callouts }) => callouts))]
    .toSorted()
    .concat(stalled.slice(0, NAMED).map(describe));
  const pool: PoolStatus = {
    name,
    mode: info.mode,
    peers: info.peers.map(({ site_name: site, direction }) => ({ site, direction })),
    daemonHealth: summary.daemon_health,
    imageHealth: summary.image_health,
    states: summary.states ?? summary.image_states,
    images: images.length,
    replaying: images.length - stalled.length,
    message: troubles.length > 0 ? troubles.join('. ') : undefined,
  };
  return { pool, images };
}

export class Survey {
  readonly #ceph: Ceph;
  readonly #signal: AbortSignal;
  readonly #onOutage: () => void;
  readonly #watched = new Map<string, Watched>();
  readonly #discovery: Routine;
  /** Unset until the first try to list the pools has ended. */
  #answers: boolean | undefined;

  /** It begins once `after` has resolved. */
  constructor(ceph: Ceph, signal: AbortSignal, after: Promise<unknown>, onOutage: () => void) {
    this.#ceph = ceph;
    this.#signal = signal;
    this.#onOutage = onOutage;
    this.#discovery = new Routine(() => after.then(() => this.#discover()), signal);
  }

  get hasLooked(): boolean {
    return this.#answers !== undefined && [...this.#watched.values()].every(({ reading }) => reading);
  }

  /** Undefined while Ceph does not answer. */
  get pools(): PoolStatus[] | undefined {
    const names = this.#answers ? [...this.#watched.keys()].toSorted() : undefined;
    return names?.map((name) => this.#watched.get(name)?.reading?.pool ?? { name, message: 'it is being read' });
  }

  get images(): ImageFigures[] | undefined {
    return this.pools?.flatMap(({ name }) => this.#watched.get(name)?.reading?.images ?? []);
  }

  wake(): void {
    this.#discovery.wake();
    for (const { roles, routine } of this.#watched.values()) {
      roles.forget();
      routine?.wake();
    }
  }

  async #discover(): Promise<number> {
    const [ceph, signal, since] = [this.#ceph, this.#signal, systemClock.now()];
    const listed = await ceph.run(['rados', 'lspools'], { signal }).catch(() => undefined);
    const unwatched = listed?.split('\n').filter((name) => name !== '' && !this.#watched.has(name)) ?? [];
    await forEachInTurn(unwatched, async (name) => {
      // Most pools have nothing to do with RBD, so one that cannot be read is no news.
      const info = await readPoolInfo(ceph, name, { signal }).catch(() => undefined);
      if (info && info.mode !== 'disabled') this.#watch(name);
    });
    this.#answers = listed !== undefined;
    if (!this.#answers) this.#onOutage();
    return this.#answers ? restAfter(since) : REST_MS.least;
  }

  #watch(name: string): void {
    const watched: Watched = { roles: new Roles() };
    const ended = new AbortController();
    const signal = AbortSignal.any([this.#signal, ended.signal]);
    this.#watched.set(name, watched);
    watched.routine = new Routine(async () => {
      const since = systemClock.now();
      try {
        watched.reading = await readPool(this.#ceph, name, watched.roles, signal);
      } catch (error) {
        watched.reading = { pool: { name, message: messageOf(error) }, images: [] };
        return REST_MS.least;
      }
      if (!watched.reading && this.#watched.delete(name)) ended.abort();
      return restAfter(since);
    }, signal);
  }
}
