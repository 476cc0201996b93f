/**
 * Ceph waits for the daemon to close the image before it promotes by force. A daemon that was in the middle of a
 * snapshot waits for the lost site instead, and never does. So after a while it is barred from the cluster.
 */
import { z } from 'zod';
import { sleep, systemClock } from '../../base/clock.ts';
import type { Image } from './copy.ts';
import { onImage } from './copy.ts';

const DAEMON_CLOSES_MS = 10_000;
/** It rolls the image back to its last whole snapshot. */
const PROMOTION_MS = 3_600_000;

const status = z.object({ watchers: z.array(z.object({ address: z.string() })) });

export async function watchersOf(image: Image, signal: AbortSignal): Promise<string[]> {
  const { watchers } = await image.ceph.json(status, onImage(image, 'status'), { signal });
  return watchers.map(({ address }) => address);
}

/** Daemons also watch the pool's list of mirrored images, which is how Ceph itself tells them from other clients. */
async function barDaemonsFrom(image: Image, signal: AbortSignal): Promise<void> {
  const { ceph, pool } = image;
  const daemons = await ceph.run(['rados', `--pool=${pool}`, 'listwatchers', 'rbd_mirroring'], { signal });
  for (const addr of await watchersOf(image, signal)) {
    if (daemons.includes(`watcher=${addr} `))
      await ceph.tell({ prefix: 'osd blocklist', blocklistop: 'add', addr }, { signal });
  }
}

export async function promoteByForce(image: Image, signal: AbortSignal): Promise<void> {
  const ended = new AbortController();
  async function keepUnblocking(): Promise<void> {
    for (;;) {
      await sleep(systemClock, DAEMON_CLOSES_MS, ended.signal);
      if (ended.signal.aborted) return;
      // The promotion says what is wrong with Ceph, if anything is.
      await barDaemonsFrom(image, ended.signal).catch(() => {});
    }
  }
  const command = onImage(image, 'mirror', 'image', 'promote', '--force');
  const promotion = image.ceph.run(command, { signal, deadlineMs: PROMOTION_MS }).finally(() => ended.abort());
  await Promise.all([promotion, keepUnblocking()]);
}
