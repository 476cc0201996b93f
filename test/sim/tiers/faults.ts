import { pods } from '../../../src/kube/kinds.ts';
import type { Fault } from '../faults/fault.ts';
import { operationFault } from '../faults/operations.ts';
import { onMember, POD_FAULTS } from '../faults/pods.ts';
import { templateWith } from '../group/world.ts';
import { UNSCHEDULABLE_CPU, UNSTARTABLE_BUFFERS } from '../world/kubelet.ts';
import type { TierWorld } from './world.ts';
import { REJECTED_RATE } from './driver.ts';
import { CORE, EDGE, NAMESPACE } from './names.ts';

const BUDGETS = [
  [undefined, undefined],
  ['100%', 0],
  ['100%', 0],
  [1, 0],
  [0, 1],
  [0, '50%'],
  ['0%', '10%'],
  [2, 1],
  ['34%', '34%'],
  [0, '100%'],
];

export function anyBudgets({ stage }: Pick<TierWorld, 'stage'>) {
  const [maxSurge, maxUnavailable] = stage.pick(BUDGETS);
  return { maxSurge, maxUnavailable };
}

type Sets = (world: TierWorld) => string[];
const both: Sets = ({ sets }) => sets.map(({ metadata }) => metadata.name);
const either: Sets = (world) => (world.stage.chance(0.3) ? both(world) : [world.stage.pick(both(world))]);
const reloading: Sets = (world) => (world.drivingOf(EDGE).driver ? either(world) : []);
const edge: Sets = () => [EDGE];
const core: Sets = ({ hasCores }) => (hasCores ? [CORE] : []);

/** `undo` makes it a change that is taken back, given the spec before it. */
function edit(
  weight: number,
  sets: Sets,
  choose: (world: TierWorld) => object,
  undo?: (spec) => object,
): Fault<TierWorld> {
  return {
    weight,
    inject(world) {
      const [names, change] = [sets(world), choose(world)];
      if (names.length === 0) return undefined;
      const back = undo?.(world.setNamed(names[0]).spec);
      const apply = (spec) => names.forEach((name) => world.change(name, spec));
      apply(change);
      return { what: `${names.join(' and ')} get ${JSON.stringify(change)}`, heal: back && (() => apply(back)) };
    },
  };
}

const anyVersion = ({ stage }) => ({ version: stage.pick(['1', '2', '2', '3']) });
const anyRestart = ({ stage }) => ({ restartedAt: stage.pick([undefined, 'a', 'b', 'c', 'd', 'e']) });
const retiringKeeper = (world) => ({
  retire: world
    .setNamed(CORE)
    ?.status?.keepers?.slice(0, 1)
    .map(({ member }) => member),
});
const UNSTARTABLE = { buffers: UNSTARTABLE_BUFFERS };

function lie(weight: number, what: string): Fault<TierWorld> {
  return {
    weight,
    inject({ lies, stage }) {
      if (lies[what]) return undefined;
      lies[what] = stage.clock.now() + 1;
      return { what, heal: () => delete lies[what] };
    },
  };
}

/** A change that is taken back at a random moment would seldom meet a drain. */
const secondThoughts: Fault<TierWorld> = {
  weight: 8,
  inject(world) {
    const { stage } = world;
    const name = stage.pick([EDGE, ...both(world)]);
    const { restartedAt, replicas } = world.setNamed(name).spec;
    const change = stage.pick([{ restartedAt: 'z' }, { replicas: Math.max(1, replicas - 1) }]);
    const cancel = stage.api.onWrite(({ after }) => {
      if (after?.metadata.name !== name || !after.status?.departures) return;
      cancel();
      stage.clock.after(stage.between(0, 7000), () => {
        stage.note('user', `takes the change of ${name} back`);
        world.change(name, { restartedAt, replicas });
      });
    });
    stage.clock.after(10_000, cancel);
    world.change(name, change);
    return { what: `${name} gets ${JSON.stringify(change)} until it drains` };
  },
};

/** Silence at a random moment would seldom last from the start of a drain to its deadline. */
const silentDrain: Fault<TierWorld> = {
  weight: 4,
  inject(world) {
    const { stage } = world;
    const silence = (driver, untilMs) => {
      world.harmedAt = stage.clock.now();
      driver.isSilent = stage.clock.now() < untilMs;
      if (driver.isSilent) stage.clock.after(100, () => silence(driver, untilMs));
    };
    const cancel = stage.api.onWrite(({ after }) => {
      const driver = after?.metadata.name === EDGE && world.driverOf(after.status?.departures?.[0].member);
      if (!driver) return;
      cancel();
      silence(driver, stage.clock.now() + 20_000);
    });
    stage.clock.after(10_000, cancel);
    world.change(EDGE, { restartedAt: 'y' });
    return { what: `${EDGE} restarts, and the first member to drain falls silent` };
  },
};

export const TIER_MEMBER_FAULTS: Fault<TierWorld>[] = [
  silentDrain,
  ...POD_FAULTS,
  onMember(8, ({ container: { driver } }) => {
    driver.crash('killed');
    return { what: 'the engine is killed' };
  }),
  onMember(8, ({ container: { driver } }) => {
    driver.isSilent = true;
    return { what: 'its API falls silent', heal: () => (driver.isSilent = false) };
  }),
  onMember(2, ({ container: { process } }) => {
    process.pause();
    return { what: 'the agent is paused', heal: () => process.resume() };
  }),
  onMember(4, ({ name }, { stage }) => {
    try {
      stage.api.execute({ verb: 'evict', kind: pods, name, namespace: NAMESPACE });
      return { what: 'the pod is evicted' };
    } catch {
      return undefined;
    }
  }),
];

export const TIER_USER_FAULTS: Fault<TierWorld>[] = [
  // Few seeds have tiers, and a rebalance runs only while all is well.
  operationFault(26, [
    [8, () => ({ restart: {} })],
    [40, () => ({ rebalance: {} })],
    [4, ({ newestImage }) => ({ upgrade: { image: newestImage } })],
  ]),
  edit(10, both, anyVersion),
  edit(5, both, anyVersion, ({ version }) => ({ version })),
  edit(6, either, anyRestart),
  edit(6, edge, anyRestart, ({ restartedAt }) => ({ restartedAt })),
  edit(4, edge, (world) => ({ update: anyBudgets(world) })),
  edit(6, edge, ({ stage }) => ({ replicas: stage.pick([0, 1, 2, 3, 4, 6]) })),
  edit(
    3,
    edge,
    ({ stage }) => ({ replicas: stage.pick([0, 1, 2]) }),
    ({ replicas }) => ({ replicas }),
  ),
  edit(5, core, ({ stage }) => ({ replicas: stage.pick([1, 2, 3, 3, 4, 5]) })),
  edit(2, core, ({ stage }) => ({ retire: stage.chance(0.8) ? [`${CORE}-${stage.between(0, 2)}`] : [] })),
  edit(2, edge, (world) => ({ retire: [world.stage.pick(world.podsOf(EDGE))?.metadata.name ?? `${EDGE}-0`] })),
  edit(
    2,
    either,
    () => ({ paused: true }),
    () => ({ paused: false }),
  ),
  edit(
    1,
    either,
    () => ({ stopped: true }),
    () => ({ stopped: false }),
  ),
  edit(
    3,
    either,
    () => ({ startupParameters: UNSTARTABLE }),
    () => ({ startupParameters: undefined }),
  ),
  edit(
    2,
    either,
    () => ({ template: templateWith({ requests: { cpu: UNSCHEDULABLE_CPU } }) }),
    () => ({ template: templateWith() }),
  ),
  secondThoughts,
  lie(4, 'drainNeverEnds'),
  lie(6, 'objects'),
  edit(5, core, retiringKeeper),
  lie(4, 'undrainFails'),
  edit(3, reloading, ({ stage }) => ({ parameters: { [stage.pick(['rate', 'listener'])]: stage.pick(['1', '2']) } })),
  edit(
    1,
    reloading,
    () => ({ parameters: { rate: REJECTED_RATE } }),
    () => ({ parameters: undefined }),
  ),
];
