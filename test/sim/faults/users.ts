import { clusters } from '../../../src/api/cluster.ts';
import { memberSets } from '../../../src/api/member-set.ts';
import { UNSCHEDULABLE_CPU, UNSTARTABLE_BUFFERS } from '../world/kubelet.ts';
import type { World } from '../world/world.ts';
import { CLUSTER, SET } from '../world/world.ts';
import type { Fault } from './fault.ts';
import { operationFault } from './operations.ts';

const RECONFIGURATIONS = [
  { parameters: { work_mem: '8MB' } },
  { parameters: { shared_buffers: '64MB' } },
  { parameters: { shared_buffers: UNSTARTABLE_BUFFERS } },
  { parameters: { timezone: 'Mars/Olympus' } },
  { reset: ['work_mem'] },
];

function badSpec(what: string, field: string, value: object): Fault<World> {
  return {
    weight: 1,
    inject(world) {
      world.change({}, { [field]: value });
      return { what, heal: () => world.change({}, { [field]: undefined }) };
    },
  };
}

/** A set that lost a disk is left at its size and durability, or it could be asked to keep only what is gone. */
function resize(weight: number, choose: (world: World) => object): Fault<World> {
  return {
    weight,
    inject(world) {
      if (world.hasLostADisk) return undefined;
      const change = choose(world);
      world.change({}, change);
      return { what: `the spec gets ${JSON.stringify(change)}` };
    },
  };
}

export const USER_FAULTS: Fault<World>[] = [
  operationFault(12, [
    [2, ({ stage }) => ({ upgrade: { version: stage.pick([undefined, '15.2']) } })],
    [4, ({ stage }) => ({ reconfigure: stage.pick(RECONFIGURATIONS) })],
    [3, () => ({ rotateCredentials: {} })],
    [
      2,
      ({ stage }) => ({ target: { kind: 'MemberSet', name: SET.name }, [stage.pick(['restart', 'switchover'])]: {} }),
    ],
  ]),
  {
    weight: 4,
    inject(world) {
      world.change({ restartedAt: world.intent.restartedAt === 'a' ? 'b' : 'a' });
      return { what: 'a restart is asked for' };
    },
  },
  resize(3, ({ stage }) => ({ replicas: stage.pick([1, 2, 3, 3, 4, 5]) })),
  resize(2, ({ stage }) => ({ durability: stage.pick(['Required', 'Preferred', 'Async']) })),
  resize(2, ({ stage }) => ({ retire: stage.chance(0.8) ? [`${SET.name}-${stage.between(0, 2)}`] : undefined })),
  ...['paused', 'stopped'].map((field) => ({
    weight: 1,
    inject(world) {
      world.change({ [field]: true });
      return { what: `the Cluster is ${field}`, heal: () => world.change({ [field]: undefined }) };
    },
  })),
  badSpec('the spec fits no node', 'resources', { requests: { cpu: UNSCHEDULABLE_CPU } }),
  badSpec('the spec stops the engine from starting', 'parameters', { shared_buffers: UNSTARTABLE_BUFFERS }),
  badSpec('the spec has a value that the engine rejects', 'parameters', { timezone: 'Mars/Olympus' }),
  badSpec('the spec has an unknown parameter', 'parameters', { max_conections: 1 }),
  badSpec('failover is manual', 'failover', { mode: 'Manual' }),
  {
    weight: 1,
    inject(world) {
      if (!world.cluster || world.hasLostADisk) return undefined;
      world.stage.api.remove(clusters, CLUSTER);
      return { what: 'the Cluster is deleted, to be created again', heal: () => world.createCluster() };
    },
  },
  {
    weight: 1,
    inject(world) {
      if (!world.set || world.hasLostADisk) return undefined;
      world.stage.api.remove(memberSets, SET);
      return { what: 'the MemberSet is deleted' };
    },
  },
];
