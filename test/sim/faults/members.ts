import { claimName } from '../../../src/api/names.ts';
import { claims } from '../../../src/kube/kinds.ts';
import { Disk } from '../world/disk.ts';
import { API } from '../world/network.ts';
import type { World } from '../world/world.ts';
import { CLUSTER } from '../world/world.ts';
import type { Fault } from './fault.ts';
import { deleteClaim } from './housekeeping.ts';
import { submit } from './operations.ts';
import { onMember, POD_FAULTS, removePod } from './pods.ts';

const isAskedToShrink = ({ mayRebuild, requests }: World): boolean => mayRebuild || requests.isOpen('scale');

/** Losing a disk is survivable only while every other copy is whole, so only then is convergence owed. */
function canLoseDisk(world: World, name: string): boolean {
  const { record, set, isConverged, containers } = world;
  if (!isConverged || record.members.length < 2 || set.status.observedGeneration !== set.metadata.generation)
    return false;
  const isWhole = containers.every(({ member }) => member?.feed.current.data === 'intact' && member.feed.current.ready);
  return isWhole && (name !== record.leader || (set.status.durability === 'Required' && record.members.length >= 3));
}

/** Leaves one operator's node alone with the API server. The other nodes still reach each other. */
export function strandOperator({ stage, operators }: World): () => void {
  const side = [API, operators[0].node];
  return stage.network.cut((from, to) => side.includes(from) !== side.includes(to));
}

export const MEMBER_FAULTS: Fault<World>[] = [
  ...POD_FAULTS,
  onMember(8, ({ container: { engine } }) => {
    engine.crash('killed');
    return { what: 'the engine is killed' };
  }),
  onMember(3, ({ container: { engine } }) => {
    return { what: 'the engine hangs', heal: engine.freeze() };
  }),
  // With one copy the promise of one writer needs a running agent, so there the engine stops with it.
  onMember(2, ({ container: { process, engine } }, { hasOneCopy }) => {
    process.pause();
    const thaw = hasOneCopy ? engine.freeze() : () => {};
    const heal = () => {
      process.resume();
      engine.stage.clock.after(1, thaw);
    };
    return { what: 'the agent is paused', heal };
  }),
  onMember(2, ({ disk, container: { engine } }, { stage }) => {
    disk.stalledUntil = stage.clock.now() + 5000;
    stage.clock.after(5000, engine.freeze());
    return { what: 'the disk stalls for 5 s' };
  }),
  onMember(1, ({ disk }, { stage }) => {
    disk.stalledUntil = stage.clock.now() + 15_000;
    return { what: 'the disk hangs for 15 s, under an engine that answers' };
  }),
  onMember(3, (sandbox, world) => {
    const hasCopy = [...world.kubelet.disks].some(
      ([name, { state }]) => name !== sandbox.name && state?.data === 'intact',
    );
    if (world.hasLostADisk || !hasCopy || world.fewestCopies < 2 || isAskedToShrink(world)) return undefined;
    world.hasLostADisk = world.mayStayDown = true;
    sandbox.container.process.kill();
    world.kubelet.disks.set(sandbox.name, (sandbox.disk = new Disk(sandbox.disk.node)));
    return { what: 'the disk is wiped, whatever the state of the others' };
  }),
  onMember(1, ({ disk }) => {
    disk.isFull = true;
    return { what: 'the disk is full', heal: () => (disk.isFull = false) };
  }),
  {
    weight: 1,
    inject({ kubelet }) {
      const fill = (isFull: boolean) => kubelet.disks.forEach((disk) => (disk.isFull = isFull));
      fill(true);
      return { what: 'every disk is full', heal: () => fill(false) };
    },
  },
  onMember(2, ({ name }, world) => {
    if (world.hasLostADisk || isAskedToShrink(world) || !canLoseDisk(world, name) || world.fewestCopies < 2)
      return undefined;
    // Its pod may go at any moment, and then the disk is lost whatever the state of the others.
    world.hasLostADisk = world.mayStayDown = true;
    deleteClaim(world, name);
    return { what: 'the claim is deleted under the running pod' };
  }),
  onMember(2, ({ disk }) => {
    disk.discarded = disk.log.length;
    return { what: 'old log is discarded' };
  }),
  onMember(4, (sandbox, world) => {
    const { name, disk, container } = sandbox;
    const { api } = world.stage;
    if (world.mayStayDown || isAskedToShrink(world) || !canLoseDisk(world, name)) return undefined;
    world.hasLostADisk = true;
    container.process.kill();
    if (world.stage.chance(0.5)) {
      world.kubelet.disks.set(name, (sandbox.disk = new Disk(disk.node)));
      return { what: 'the disk is wiped' };
    }
    sandbox.isStopping = true;
    removePod(world, name, 0);
    api.remove(claims, { name: claimName(name), namespace: CLUSTER.namespace });
    world.kubelet.disks.delete(name);
    return { what: 'the claim is deleted' };
  }),
  {
    weight: 2,
    inject(world) {
      const { stage } = world;
      const mend = strandOperator(world);
      const ask = { failover: { acceptDataLoss: stage.chance(0.8) } };
      const cancel = stage.clock.after(stage.between(2000, 6000), () => submit(world, ask));
      return { what: 'most members are cut off, and a failover will be asked for', heal: () => (cancel(), mend()) };
    },
  },
  {
    weight: 2,
    inject({ containers }) {
      const drivers = containers.map(({ driver }) => driver).filter((_, index) => index > 0);
      for (const driver of drivers) driver.stallsPromotion = true;
      return { what: 'promotions stall', heal: () => drivers.forEach((driver) => (driver.stallsPromotion = false)) };
    },
  },
];
