/**
 * A daemon that was in the middle of a copy waits for the lost site, and never closes the image. In snapshot mode the
 * promotion then hangs. In journal mode it succeeds, and no client can write. So after a while that daemon is barred.
 */
import { z } from 'zod';
import { sleep, systemClock } from '../../base/clock.ts';
import type { Image } from './copy.ts';
import { onImage } from './copy.ts';

const DAEMON_CLOSES_MS = 10_000;
/** It rolls the image back to its last whole snapshot. */
const PROMOTION_MS = 3_600_000;

const clients = z.array(z.object({ address: z.string() }));

async function watchersOf(image: Image, signal: AbortSignal): Promise<string[]> {
  const { watchers } = await image.ceph.json(z.object({ watchers: clients }), onImage(image, 'status'), { signal });
  return watchers.map(({ address }) => address);
}

/** A lock outlives a client that died, and a reader watches without one. Whoever does both has it open to write. */
export async function writersOf(image: Image, signal: AbortSignal): Promise<string[]> {
  const [locks, watchers] = await Promise.all([
    image.ceph.json(clients, onImage(image, 'lock', 'ls'), { signal }),
    watchersOf(image, signal),
  ]);
  return locks.map(({ address }) => address).filter((address) => watchers.includes(address));
}

/** Daemons also watch the pool's list of mirrored images, which is how Ceph itself tells them from other clients. */
async function daemonsAmong(addresses: string[], { ceph, pool }: Image, signal: AbortSignal): Promise<string[]> {
  const daemons = await ceph.run(['rados', `--pool=${pool}`, 'listwatchers', 'rbd_mirroring'], { signal });
  return addresses.filter((address) => daemons.includes(`watcher=${address} `));
}

async function bar(addresses: string[], { ceph }: Image, signal: AbortSignal): Promise<void> {
  for (const addr of addresses) await ceph.tell({ prefix: 'osd blocklist', blocklistop: 'add', addr }, { signal });
}

export async function promoteByForce(image: Image, signal: AbortSignal): Promise<void> {
  const ended = new AbortController();
  const unblock = async (): Promise<void> =>
    bar(await daemonsAmong(await watchersOf(image, signal), image, signal), image, signal);
  async function keepUnblocking(): Promise<void> {
    for (;;) {
      await sleep(systemClock, DAEMON_CLOSES_MS, ended.signal);
      if (ended.signal.aborted) return;
      // The promotion says what is wrong with Ceph, if anything is.
      await unblock().catch(() => {});
    }
  }
  const command = onImage(image, 'mirror', 'image', 'promote', '--force');
  const promotion = image.ceph.run(command, { signal, deadlineMs: PROMOTION_MS }).finally(() => ended.abort());
  await Promise.all([promotion, keepUnblocking()]);
}

/** Resolves once no daemon holds the lock of an image that is now primary. */
export async function freeFromDaemons(image: Image, signal: AbortSignal): Promise<void> {
  const since = systemClock.now();
  for (;;) {
    const holders = await daemonsAmong(await writersOf(image, signal), image, signal);
    if (holders.length === 0) return;
    if (systemClock.now() - since > DAEMON_CLOSES_MS) await bar(holders, image, signal);
    await sleep(systemClock, 1000, signal);
  }
}
