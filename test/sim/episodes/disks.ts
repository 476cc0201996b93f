import { removePod } from '../faults/pods.ts';
import type { Episode } from './episode.ts';
import { conditionOf, demand, UNATTENDED, watchPauses } from './episode.ts';

export const DISK_EPISODES: Episode[] = [
  {
    name: 'every disk fills, and is grown',
    fits: ({ record }) => record,
    async play(world) {
      const { stage, kubelet, record, wanted } = world;
      world.hasSuffered = true;
      kubelet.provisioner.needsRemount = stage.chance(0.5);
      world.restartsOwed.push(...wanted);
      for (const disk of kubelet.disks.values()) disk.usedBytes = 0.9 * disk.bytes;
      if (!(await demand(world, 'no warning', () => conditionOf(world, 'DiskPressure'), 5000))) return;
      for (const disk of kubelet.disks.values()) disk.isFull = true;
      await world.until(() => false, 60_000);
      if (world.record.epoch > record.epoch) stage.violate(UNATTENDED, 'a full leader was replaced by a full follower');
      world.careForStorage(stage.pick([{ size: '50Gi' }, { autoGrow: { limit: '50Gi' } }]));
      const isWell = () => world.isConverged && !conditionOf(world, 'DiskPressure');
      await demand(world, 'growing has not brought it back', isWell, 400_000);
    },
  },
  {
    name: 'autoGrow keeps ahead of the data',
    fits: ({ record, wanted }) => record && wanted.length >= 3,
    async play(world) {
      const { stage, kubelet, wanted } = world;
      const disks = wanted.map((member) => kubelet.disks.get(member));
      const limit = 2 * Math.max(...disks.map(({ bytes }) => bytes));
      kubelet.provisioner.needsRemount = stage.chance(0.5);
      world.restartsOwed.push(...wanted, ...wanted, ...wanted, ...wanted);
      world.careForStorage({ autoGrow: { limit: String(limit) } });
      const checkPauses = watchPauses(world);
      const hasStopped = () => {
        for (const disk of disks) disk.usedBytes = 0.85 * disk.bytes;
        return (
          conditionOf(world, 'DiskPressure')?.message.includes('Raise storage.autoGrow.limit') && world.isConverged
        );
      };
      await demand(world, 'it has not grown to its limit', hasStopped, 1_200_000);
      if (disks.some(({ bytes }) => bytes !== limit)) stage.violate(UNATTENDED, 'a volume is not at the limit');
      checkPauses(world.mayHalt ? Infinity : 4500);
    },
  },
  {
    name: 'a volume does not attach',
    fits: ({ kubelet, wanted }) => kubelet.provisioner.isZonal && wanted.length >= 3,
    async play(world) {
      const { provisioner } = world.kubelet;
      world.hasSuffered = true;
      provisioner.attachMs = Infinity;
      removePod(world, world.stage.pick(world.wanted));
      const says = () => conditionOf(world, 'Degraded').message.includes('does not attach');
      await demand(world, 'status does not suspect the volume', says, 400_000);
      provisioner.attachMs = 0;
      await demand(world, 'it is not back', () => world.isConverged);
    },
  },
];
