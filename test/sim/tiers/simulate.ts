import { traitsOf } from '../../../src/api/drivers.ts';
import { memberSets } from '../../../src/api/member-set.ts';
import type { Run } from '../../../tools/sim/pool.ts';
import { keepRepairing } from '../faults/operations.ts';
import { Nemesis } from '../nemesis.ts';
import { Stage } from '../world/stage.ts';
import { anyBudgets, TIER_MEMBER_FAULTS, TIER_USER_FAULTS } from './faults.ts';
import { FLAVOURS } from './flavours.ts';
import { comesToRest } from './rest.ts';
import { checkCleanUpgrade } from './upgrade.ts';
import { CORE, EDGE } from './names.ts';
import { TierWorld } from './world.ts';

const FAULTS_MS = 50_000;

function firstSpecs(stage: Stage, { core, edge }) {
  const deadline = (driving) =>
    driving && traitsOf(driving).actions.includes('drain') && { drainDeadlineSeconds: stage.pick([15, 15, 30]) };
  const strategy = stage.pick(['Serial', 'Serial', 'BestEffortParallel']);
  const own = { minReadySeconds: stage.pick([0, 0, 2]), revisionHistoryLimit: stage.pick([undefined, 0, 1]) };
  return {
    core: { replicas: stage.pick([1, 2, 2, 3, 3, 3, 4, 5]), update: { strategy, ...deadline(core) } },
    edge: { replicas: stage.pick([1, 2, 3, 3, 4]), update: { ...anyBudgets({ stage }), ...own, ...deadline(edge) } },
  };
}

function followFaults(world: TierWorld, nemesis: Nemesis): void {
  const { clock } = world.stage;
  if (nemesis.hindersOperator) world.hinderedAt = clock.now();
  if (nemesis.harmsMembers) world.harmedAt = clock.now();
  clock.after(100, () => followFaults(world, nemesis));
}

async function checkRebalance(world: TierWorld): Promise<void> {
  const { stage, flavour, set, requests } = world;
  if (flavour !== 'emqx' || set.spec.replicas < 2) return;
  const name = requests.submit({ rebalance: {} });
  if (!(await world.until(() => requests.named(name).status?.phase === 'Succeeded', 30_000)))
    stage.violate('Every Operation ends', `${name}: ${requests.named(name).status?.message}`);
}

/** One seed of a stateless set, alone or in front of the cores that it depends on. */
export async function simulateTiers(seed: number, keepsTimeline = false): Promise<Run> {
  const stage = new Stage(seed, keepsTimeline);
  const flavour = stage.pick(['emqx', 'emqx', 'emqx', 'nats', ...Object.keys(FLAVOURS)]);
  const specs = firstSpecs(stage, FLAVOURS[flavour]);
  const world = new TierWorld(stage, flavour, FLAVOURS[flavour].core && stage.chance(0.35) ? CORE : EDGE);
  stage.note('spec', `${flavour} ${JSON.stringify(specs)}`);
  world.createSets(specs);
  const nemesis = new Nemesis(world, { harmful: TIER_MEMBER_FAULTS, harmless: TIER_USER_FAULTS, onlyHarmless: 0.5 });
  stage.api.onWrite(({ kind, before, after }) => {
    if (kind === memberSets && after?.status?.departures && !before.status?.departures) nemesis.onRecordWritten(false);
  });
  await world.until(() => world.isConverged, stage.chance(0.9) ? 30_000 : 1000);
  followFaults(world, nemesis);
  nemesis.start();
  await world.until(() => false, FAULTS_MS);
  nemesis.healEverything();
  keepRepairing(world);
  if (await comesToRest(world)) await stage.pick([checkCleanUpgrade, checkRebalance, undefined, undefined])?.(world);
  const { violation, marks, timeline } = stage;
  const { endings } = world.operations;
  return { seed, violation, faults: nemesis.injected, leaderChanges: 0, marks, endings, timeline };
}
