/**
 * Where the replicas of durable storage are. A site is one core's volume. Each core adds only its own, so none
 * undoes what another is doing. EMQX moves the data in the background.
 */
import { z } from 'zod';
import { sleep, systemClock } from '../../base/clock.ts';
import { majorityOf } from '../../protocol/quorum.ts';
import type { Api } from './api.ts';
import { forgiving } from './api.ts';
import { knownNodes } from './nodes.ts';

/** Less than a removal may take, so that status names the cause. It is then tried again. */
const VACATES_WITHIN_MS = 20_000;
const POLL_MS = 1000;

const names = z.array(z.string());
const site = z.object({
  node: z.string(),
  up: z.boolean(),
  shards: z.array(z.object({ storage: z.string(), id: z.string(), transition: z.string().optional() })),
});
type Site = z.infer<typeof site> & { id: string };

async function readSites(api: Api, signal: AbortSignal): Promise<Site[]> {
  const ids = (await api.get('/ds/sites', names, signal).catch(forgiving('Durable storage is disabled'))) ?? [];
  return Promise.all(ids.map(async (id) => ({ ...(await api.get(`/ds/sites/${id}`, site, signal)), id })));
}

/** The storages that the site has replicas of, or is getting some of, and keeps. */
const storagesKeptBy = ({ shards }: Site): Set<string> =>
  new Set(shards.filter(({ transition }) => transition !== 'leaving').map(({ storage }) => storage));

/** Moves replicas off the sites of cores that somebody else has expelled, and forgets those sites once they are empty. */
async function dropLostSites(api: Api, sites: Site[], signal: AbortSignal): Promise<void> {
  if (sites.every(({ up }) => up)) return;
  const known = await knownNodes(api, signal);
  const lost = sites.filter(({ up, node }) => !up && !known.includes(node));
  for (const storage of new Set(lost.flatMap((one) => [...storagesKeptBy(one)]))) {
    // All at once: EMQX takes no list that still has a lost site.
    const kept = sites.filter((one) => !lost.includes(one) && storagesKeptBy(one).has(storage));
    await api.send(
      'PUT',
      `/ds/storages/${storage}/replicas`,
      kept.map(({ id }) => id),
      signal,
    );
  }
  for (const { id } of lost.filter(({ shards }) => shards.length === 0))
    await api.send('PUT', `/ds/sites/${id}/forget`, {}, signal).catch(forgiving('Site not found'));
}

/** Has a core's replicas moved to the others. Gives a storage that it still has some of. */
async function withdraw(api: Api, core: string, signal: AbortSignal): Promise<string | undefined> {
  const sites = (await readSites(api, signal)).filter(({ node }) => node === core);
  for (const one of sites) {
    for (const storage of storagesKeptBy(one)) {
      const path = `/ds/storages/${storage}/replicas/${one.id}`;
      await api.send('DELETE', path, undefined, signal).catch(forgiving('not part of replica set'));
    }
  }
  return sites.flatMap(({ shards }) => shards.map(({ storage }) => storage)).toSorted()[0];
}

/**
 * For a core that is about to be expelled, and may be down. EMQX forgets its site only if that is empty by then, and
 * gives a new volume of the same name no site while it remembers the old one.
 */
export async function vacate(api: Api, core: string, signal: AbortSignal): Promise<void> {
  const deadline = systemClock.now() + VACATES_WITHIN_MS;
  for (let held; (held = await withdraw(api, core, signal)); await sleep(systemClock, POLL_MS, signal)) {
    if (systemClock.now() > deadline)
      throw new Error(`its replicas of durable storage ${held} have yet to be rebuilt on other cores`);
  }
}

export class DurableStorage {
  readonly #node: string;
  /**
   * A site that has joined may be given no shard, and must not ask again and again. But cores that start together can
   * form a cluster that is then dropped for an older one. So this has, for each storage, the sites that it joined among.
   */
  readonly #joined = new Map<string, string>();

  constructor(node: string) {
    this.#node = node;
  }

  /** `isStaying` is asked at the last moment, since an order to leave may come meanwhile. */
  async keepUp(api: Api, isStaying: () => boolean, signal: AbortSignal): Promise<void> {
    const sites = await readSites(api, signal);
    await dropLostSites(api, sites, signal);
    const own = sites.find(({ node, up }) => node === this.#node && up);
    if (!own) return;
    const among = sites
      .map(({ id }) => id)
      .toSorted()
      .join();
    for (const storage of await api.get('/ds/storages', names, signal)) {
      if (this.#joined.get(storage) === among || storagesKeptBy(own).has(storage) || !isStaying()) continue;
      await api.send('PUT', `/ds/storages/${storage}/replicas/${own.id}`, {}, signal);
      this.#joined.set(storage, among);
    }
  }

  /** Has this core's replicas moved to the others, and objects until they are gone. */
  async objectionToRetiring(api: Api, signal: AbortSignal): Promise<string | undefined> {
    this.#joined.clear();
    const held = await withdraw(api, this.#node, signal);
    return held && `its replicas of durable storage ${held} are still moving to other cores`;
  }

  /** A shard with fewer than three replicas can spare none, so waiting would not help it. */
  async objectionToRestarting(api: Api, absent: string[], signal: AbortSignal): Promise<string | undefined> {
    const sites = await readSites(api, signal);
    const shards = sites.filter(({ node }) => node === this.#node).flatMap((own) => own.shards);
    const endangered = shards.find(({ storage, id }) => {
      const holders = sites.filter((one) =>
        one.shards.some((held) => held.storage === storage && held.id === id && held.transition !== 'joining'),
      );
      const left = holders.filter(({ node, up }) => up && node !== this.#node && !absent.includes(node));
      return holders.length >= 3 && left.length < majorityOf(holders.length);
    });
    return endangered && `durable storage ${endangered.storage} would lose the quorum of a shard`;
  }
}
