import { claimName } from '../../../src/api/names.ts';
import { claims } from '../../../src/kube/kinds.ts';
import { keepEvicting } from '../faults/housekeeping.ts';
import { zoneOf } from '../world/nodes.ts';
import type { Episode, Host } from './episode.ts';
import { conditionOf, demand, loseNode, UNATTENDED, watchPauses } from './episode.ts';

/** A handover, and the time between two writes of the model's client. */
const PLANNED_PAUSE_MS = 4500;

const nodeOf = ({ kubelet }: Host, member: string): string => kubelet.disks.get(member).node;
const canRebuildOne = (world: Host): boolean =>
  world.wanted.length >= 3 && (world.record !== undefined || world.canScale);
const rebuildAfter = (world: Host, rebuildAfterSeconds: number): void => {
  world.hasSuffered = world.hasLostADisk = true;
  world.careForStorage({ onNodeLoss: 'Rebuild', rebuildAfterSeconds });
};
const claimUidOf = ({ stage, kubelet: { namespace } }: Host, member: string) =>
  stage.api.get(claims, { name: claimName(member), namespace })?.metadata.uid;

export const NODE_EPISODES: Episode[] = [
  {
    name: 'a node pool is rotated',
    fits: canRebuildOne,
    async play(world) {
      const { stage, kubelet } = world;
      rebuildAfter(world, 5);
      const checkPauses = watchPauses(world);
      const old = new Set(world.wanted.map((member) => nodeOf(world, member)));
      for (const node of old) kubelet.nodes.close(node, 'cordon');
      for (const node of old) {
        const stop = keepEvicting(world, node, stage.pick([5, 3000]));
        const isEmpty = () => world.wanted.every((member) => world.podOf(member)?.spec.nodeName !== node);
        if (!(await demand(world, `the drain of ${node} does not finish`, isEmpty))) return;
        stop();
        loseNode(world, node);
        kubelet.nodes.remove(node);
      }
      const hasMoved = () => world.isConverged && world.wanted.every((member) => !old.has(nodeOf(world, member)));
      await demand(world, 'the members have not all moved', hasMoved);
      checkPauses(PLANNED_PAUSE_MS);
    },
  },
  {
    name: 'a node is lost, and its member is rebuilt',
    fits: canRebuildOne,
    async play(world) {
      const member = world.stage.pick(world.wanted);
      const node = nodeOf(world, member);
      rebuildAfter(world, world.stage.pick([5, 60, 400]));
      loseNode(world, node);
      await demand(world, `${member} is not back`, () => world.isConverged && nodeOf(world, member) !== node, 600_000);
    },
  },
  {
    name: 'a node is lost, and its member waits or follows its disk',
    fits: (world) => canRebuildOne(world) && !world.set.spec.storage?.onNodeLoss,
    async play(world) {
      const { kubelet, stage } = world;
      const member = stage.pick(world.wanted);
      const [node, claim] = [nodeOf(world, member), claimUidOf(world, member)];
      world.hasSuffered = true;
      loseNode(world, node);
      const says = () => conditionOf(world, 'Degraded').message.includes(`node ${node}, which is down`);
      if (!(await demand(world, 'status does not name the node', says, 60_000))) return;
      await world.until(() => false, 420_000);
      if (!kubelet.provisioner.isZonal) {
        kubelet.powerOn(node);
        kubelet.nodes.reportAgain(node);
      }
      await demand(world, `${member} is not back`, () => world.isConverged);
      if (claimUidOf(world, member) !== claim) stage.violate(UNATTENDED, `${member} has lost its claim`);
    },
  },
  {
    name: 'a zone is lost',
    fits: (world) =>
      canRebuildOne(world) && new Set(world.wanted.slice(0, 3).map((one) => zoneOf(nodeOf(world, one)))).size === 3,
    async play(world) {
      const zone = zoneOf(nodeOf(world, world.stage.pick(world.wanted)));
      const isIn = (member: string) => zoneOf(world.kubelet.disks.get(member)?.node ?? '') === zone;
      if (world.wanted.filter(isIn).length * 2 >= world.wanted.length) return;
      rebuildAfter(world, 30);
      for (const node of world.kubelet.nodes.inZone(zone)) loseNode(world, node);
      const isComing = (member: string) =>
        !isIn(member) && !world.serves(member) && !world.kubelet.disks.get(member)?.state?.volumeId;
      const isBack = () => {
        if (world.wanted.filter(isComing).length > 1)
          world.stage.violate(UNATTENDED, 'two members are rebuilt at once');
        return world.isConverged && !world.wanted.some(isIn);
      };
      await demand(world, 'the members have not left the zone', isBack, 400_000);
    },
  },
];
