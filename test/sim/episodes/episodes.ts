import { DISK_EPISODES } from './disks.ts';
import type { Host } from './episode.ts';
import { NODE_EPISODES } from './nodes.ts';
import { OBJECT_EPISODES } from './objects.ts';

export const EPISODES = [...NODE_EPISODES, ...DISK_EPISODES, ...OBJECT_EPISODES];

export async function playEpisode(
  world: Host,
  episode = world.stage.pick(EPISODES.filter((one) => one.fits(world))),
): Promise<void> {
  world.stage.note('check', episode.name);
  world.stage.mark(`Episode: ${episode.name}`);
  await episode.play(world);
}
