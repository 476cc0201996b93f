import { NODES } from '../world/nodes.ts';
import { API } from '../world/network.ts';
import type { Site } from '../world/site.ts';
import type { Fault } from './fault.ts';
import { victimOf } from './fault.ts';

const nodeOf = (world: Site): string => victimOf(world)?.disk.node ?? world.stage.pick(NODES);

function cut(weight: number, what: string, drops: (node: string, from: string, to: string) => boolean): Fault {
  return {
    weight,
    inject(world) {
      const node = nodeOf(world);
      return { what: `${node} ${what}`, heal: world.stage.network.cut((from, to) => drops(node, from, to)) };
    },
  };
}

function powerOff({ kubelet, operators }: Site, nodes: string[]) {
  const running = nodes.filter((node) => !kubelet.poweredOff.has(node));
  for (const node of running) kubelet.powerOff(node);
  for (const { node, process } of operators) if (running.includes(node)) process.kill(false);
  return { what: `${running.join()} lose power`, heal: () => running.forEach((node) => kubelet.powerOn(node)) };
}

export const INFRASTRUCTURE_FAULTS: Fault[] = [
  cut(5, 'is cut off', (node, from, to) => from === node || to === node),
  cut(4, 'is cut from its peers', (node, from, to) => (from === node || to === node) && from !== API && to !== API),
  cut(
    1,
    'is cut from the API server',
    (node, from, to) => (from === node && to === API) || (from === API && to === node),
  ),
  cut(2, 'cannot send', (node, from) => from === node),
  cut(2, 'cannot receive', (node, _, to) => to === node),
  {
    weight: 5,
    inject(world) {
      const [a, b] = [nodeOf(world), world.stage.pick(NODES.slice(0, 3))];
      return { what: `${a} cannot reach ${b}`, heal: world.stage.network.cut((from, to) => from === a && to === b) };
    },
  },
  {
    weight: 2,
    inject(world) {
      const node = nodeOf(world);
      const heard = [node, API, ...world.operators.map((operator) => operator.node)];
      const drops = (from, to) => (from === node && !heard.includes(to)) || (to === node && !heard.includes(from));
      return { what: `${node} reaches only the operators`, heal: world.stage.network.cut(drops) };
    },
  },
  { weight: 4, inject: (world) => powerOff(world, [nodeOf(world)]) },
  { weight: 1, inject: (world) => powerOff(world, NODES) },
  {
    weight: 2,
    inject({ stage: { network } }) {
      network.latencyMs = 100;
      return { what: 'the network takes 100 ms', heal: () => (network.latencyMs = 1) };
    },
  },
];
