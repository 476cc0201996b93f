import { clusters } from '../../../src/api/cluster.ts';
import { memberSets } from '../../../src/api/member-set.ts';
import { operations } from '../../../src/api/operation.ts';
import { claims, disruptionBudgets, pods, secrets, services } from '../../../src/kube/kinds.ts';
import { deleteClaim } from '../faults/housekeeping.ts';
import { removePod } from '../faults/pods.ts';
import type { Episode, Host } from './episode.ts';
import { conditionOf, demand, UNATTENDED, watchPauses } from './episode.ts';

const datasetOf = ({ set }: Host) => (set?.status?.record ?? set?.status?.roster)?.datasetId;

/** As a backup tool does it: with no status and no owners, and with the volumes' data or without. */
async function restoreObjects(world: Host, keepsData: boolean): Promise<void> {
  const { stage, kubelet } = world;
  const kinds = [
    secrets,
    ...(keepsData ? [] : [claims]),
    services,
    disruptionBudgets,
    memberSets,
    clusters,
    operations,
  ];
  const saved = kinds.flatMap((kind) => stage.api.list(kind).map((object) => [kind, object]));
  for (const operator of world.operators) {
    operator.isHeldDown = true;
    operator.process.kill();
  }
  world.hasSuffered = true;
  for (const [kind, { metadata }] of saved.toReversed())
    if (stage.api.get(kind, metadata)) stage.api.remove(kind, metadata);
  await world.until(() => stage.api.list(pods).length === 0 && (keepsData || kubelet.disks.size === 0), 90_000);
  for (const [kind, { metadata, spec, ...rest }] of saved) {
    const { name, namespace, labels, annotations } = metadata;
    stage.api.create(kind, {
      ...rest,
      metadata: { name, namespace, labels, annotations },
      spec: spec && { ...spec, volumeName: undefined },
    });
  }
  for (const operator of world.operators) operator.isHeldDown = false;
}

export const OBJECT_EPISODES: Episode[] = [
  {
    name: 'every claim is deleted under its pod',
    fits: ({ record, wanted }) => record && wanted.length >= 3,
    async play(world) {
      const old = new Set(world.kubelet.disks.values());
      const checkPauses = watchPauses(world);
      world.hasLostADisk = true;
      for (const member of world.wanted) deleteClaim(world, member);
      const isRenewed = () =>
        world.isConverged && !world.wanted.some((member) => old.has(world.kubelet.disks.get(member)));
      await demand(world, 'the members are not on new claims', isRenewed);
      checkPauses(4500);
    },
  },
  {
    name: 'the objects are restored without their status',
    fits: () => true,
    async play(world) {
      const id = datasetOf(world);
      await restoreObjects(world, true);
      await demand(world, 'it is not back', () => world.isConverged && world.requests.open.length === 0);
      if (datasetOf(world) !== id) world.stage.violate(UNATTENDED, 'it is back with another dataset');
    },
  },
  {
    name: 'all data is lost',
    fits: () => true,
    async play(world) {
      world.hasSuffered = world.hasLostADisk = world.hasLostEverything = true;
      if (world.stage.chance(0.5)) await restoreObjects(world, false);
      else {
        for (const { process } of world.containers) process.kill();
        for (const { metadata } of world.stage.api.list(claims)) world.stage.api.remove(claims, metadata);
        for (const member of world.wanted) removePod(world, member, 0);
      }
      const saysSo = () => conditionOf(world, 'Available')?.reason === 'DataLost';
      await demand(world, 'status does not say that the data is lost', saysSo);
      if (await world.until(() => !saysSo(), 20_000)) world.stage.violate(UNATTENDED, 'it goes on without its data');
    },
  },
];
