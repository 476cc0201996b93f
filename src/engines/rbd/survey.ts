/** Looks at every pool that has mirroring enabled, whoever enabled it. */
import type { PoolStatus } from '../../api/rbd-mirror.ts';
import { messageOf } from '../../base/logger.ts';
import { listOf } from '../../base/wording.ts';
import type { ImageFigures } from '../../protocol/mirror.ts';
import type { Ceph } from './ceph.ts';
import { readPoolInfo } from './pool-info.ts';
import { figuresOf, readPoolStatus } from './pool-status.ts';
import { forEachInTurn } from './routine.ts';

export interface Survey {
  pools: PoolStatus[];
  images: ImageFigures[];
}

const NAMED = 3;

function troubleAmong(images: ImageFigures[]): string[] {
  const failed = images.filter(({ state }) => state.endsWith('error'));
  const named = failed.slice(0, NAMED).map(({ name, note }) => (note ? `${name} (${note.slice(0, 100)})` : name));
  return failed.length > 0 ? [`Not mirrored: ${listOf([...named, ...(failed.length > NAMED ? ['others'] : [])])}`] : [];
}

async function surveyPool(ceph: Ceph, name: string, signal: AbortSignal): Promise<Survey | undefined> {
  const info = await readPoolInfo(ceph, name, { signal });
  if (!info || info.mode === 'disabled') return undefined;
  const { summary, daemons, images: listed } = await readPoolStatus(ceph, name, signal);
  const images = listed.map((image) => figuresOf(name, image));
  const troubles = [...new Set(daemons.flatMap(({ callouts }) => callouts))].toSorted().concat(troubleAmong(images));
  const pool: PoolStatus = {
    name,
    mode: info.mode,
    peers: info.peers.map(({ site_name: site, direction }) => ({ site, direction })),
    daemonHealth: summary.daemon_health,
    imageHealth: summary.image_health,
    states: summary.states ?? summary.image_states,
    message: troubles.length > 0 ? troubles.join('. ') : undefined,
  };
  return { pools: [pool], images };
}

/** A pool that cannot be read is reported only if it was mirrored before, since most pools have nothing to do with RBD. */
export async function survey(ceph: Ceph, before: Survey | undefined, signal: AbortSignal): Promise<Survey> {
  const names = (await ceph.run(['rados', 'lspools'], { signal })).split('\n').filter(Boolean).toSorted();
  const found = new Map<string, Survey | undefined>();
  await forEachInTurn(names, async (name) => {
    const unread = (error: unknown): Survey | undefined =>
      before?.pools.some((pool) => pool.name === name)
        ? { pools: [{ name, message: messageOf(error) }], images: [] }
        : undefined;
    found.set(name, await surveyPool(ceph, name, signal).catch(unread));
  });
  const all = names.flatMap((name) => found.get(name) ?? []);
  return { pools: all.flatMap(({ pools }) => pools), images: all.flatMap(({ images }) => images) };
}
