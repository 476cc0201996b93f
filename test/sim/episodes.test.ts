import { expect, test } from 'vitest';
import { EPISODES, playEpisode } from './episodes/episodes.ts';
import { ABILITIES, GroupWorld } from './group/world.ts';
import { ClusterScenario } from './world/scenario.ts';
import { Stage } from './world/stage.ts';

const WORLDS = {
  'three members on local disks': (stage) => new ClusterScenario(stage, { postgres: { replicas: 3 } }),
  'five members on zonal disks': (stage) => zonal(new ClusterScenario(stage, { postgres: { replicas: 5 } })),
  'an engine that elects': (stage) => new GroupWorld(stage, ABILITIES['built in']),
  'an engine that elects, of five': (stage) => new GroupWorld(stage, { ...ABILITIES['built in'], replicas: 5 }),
  'an engine that cannot change its members': (stage) => new GroupWorld(stage, ABILITIES['fixed members']),
};

function zonal(world) {
  world.kubelet.provisioner.isZonal = true;
  return world;
}

test.each(EPISODES)('$name (simulated)', async (episode) => {
  const played = [];
  for (const [name, create] of Object.entries(WORLDS)) {
    const world = create(new Stage(1, true));
    await world.until(() => world.isConverged, 30_000);
    await world.until(() => false, 2000);
    if (!episode.fits(world)) continue;
    await playEpisode(world, episode);
    expect(world.stage.violation, `${name}\n${world.stage.timeline.slice(-40).join('\n')}`).toBeUndefined();
    played.push(name);
  }
  expect(played).not.toEqual([]);
});
