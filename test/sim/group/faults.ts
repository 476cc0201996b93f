import { traitsOf } from '../../../src/api/drivers.ts';
import { memberSets } from '../../../src/api/member-set.ts';
import { claimName } from '../../../src/api/names.ts';
import { claims } from '../../../src/kube/kinds.ts';
import type { Fault } from '../faults/fault.ts';
import { operationFault } from '../faults/operations.ts';
import { onMember, POD_FAULTS, removePod } from '../faults/pods.ts';
import { Disk } from '../world/disk.ts';
import { UNSCHEDULABLE_CPU, UNSTARTABLE_BUFFERS } from '../world/kubelet.ts';
import type { GroupWorld } from './world.ts';
import { GROUP, templateWith } from './world.ts';

function lie(weight: number, choose: (world: GroupWorld) => [string, unknown]): Fault<GroupWorld> {
  return {
    weight,
    inject(world) {
      const [what, how] = choose(world);
      world.lies[what] = how;
      return { what: `${what} misbehaves: ${String(how)}`, heal: () => delete world.lies[what] };
    },
  };
}

/** `undo` makes it a change that is taken back. */
function edit(weight: number, choose: (world: GroupWorld) => object | false, undo?: object): Fault<GroupWorld> {
  return {
    weight,
    inject(world) {
      const change = choose(world);
      if (!change) return undefined;
      world.change(change);
      return { what: `the spec gets ${JSON.stringify(change)}`, heal: undo && (() => world.change(undo)) };
    },
  };
}

const restartOf = ({ spec }: GroupWorld) => ({ restartedAt: spec.restartedAt === 'a' ? 'b' : 'a' });

export const GROUP_MEMBER_FAULTS: Fault<GroupWorld>[] = [
  ...POD_FAULTS,
  onMember(8, ({ container: { driver } }) => {
    driver.crash('killed');
    return { what: 'the engine is killed' };
  }),
  onMember(
    3,
    ({
      container: {
        driver: { node },
      },
    }) => {
      if (!node) return undefined;
      node.isFrozen = true;
      return { what: 'the engine hangs', heal: () => (node.isFrozen = false) };
    },
  ),
  onMember(2, ({ container: { process } }) => {
    process.pause();
    return { what: 'the agent is paused', heal: () => process.resume() };
  }),
  onMember(8, (sandbox, world: GroupWorld) => {
    const { name, disk, container } = sandbox;
    const { consensus, kubelet, stage } = world;
    const isWhole = (voter) =>
      voter !== name && consensus.data.get(kubelet.disks.get(voter))?.id === consensus.members.get(voter).id;
    const isChanging = world.set?.status?.roster?.task !== undefined || world.requests.isOpen('rebuild');
    world.mayStayDown ||= isChanging || consensus.voters.filter(isWhole).length < consensus.majority;
    world.hasLostADisk = true;
    container.process.kill();
    const how = stage.pick(['the disk is wiped', 'the data directory is emptied', 'the claim is deleted']);
    if (how === 'the disk is wiped') kubelet.disks.set(name, (sandbox.disk = new Disk(disk.node)));
    // Before its first answer an agent cannot tell lost data from data that is yet to be written.
    else if (how === 'the data directory is emptied')
      return disk.state?.data === 'intact' && consensus.data.delete(disk)
        ? { what: how }
        : { what: 'the agent is killed' };
    else {
      sandbox.isStopping = true;
      removePod(world, name, 0);
      stage.api.remove(claims, { name: claimName(name), namespace: GROUP.namespace });
      kubelet.disks.delete(name);
    }
    return { what: how };
  }),
  {
    weight: 1,
    inject(world) {
      // With the only disk lost too, nothing would be left to say that there was a group.
      if (!world.set || (world.hasLostADisk && world.consensus.voters.length < 2)) return undefined;
      world.stage.api.remove(memberSets, GROUP);
      return { what: 'the MemberSet is deleted, to be created again', heal: () => world.create() };
    },
  },
  lie(1, () => ['roleProbe', true]),
  {
    weight: 1,
    inject(world) {
      // Members that look broken invite a restart.
      const { lies, stage } = world;
      lies.roleProbe = true;
      stage.clock.after(stage.between(1000, 6000), () => lies.roleProbe && world.change(restartOf(world)));
      return { what: 'roleProbe misbehaves, and a restart follows', heal: () => delete lies.roleProbe };
    },
  },
];

/** None of these excuses an outage, unless the spec then asks for one. */
export const GROUP_USER_FAULTS: Fault<GroupWorld>[] = [
  operationFault(10, [
    [2, ({ newestImage }) => ({ upgrade: { image: newestImage } })],
    [
      3,
      ({ stage }) => ({ reconfigure: { parameters: { buffers: stage.pick(['64MB', '64MB', UNSTARTABLE_BUFFERS]) } } }),
    ],
  ]),
  edit(5, restartOf),
  edit(6, (world) => world.canScale && { replicas: world.stage.pick([1, 2, 3, 3, 3, 4, 5, 5]) }),
  edit(4, (world) => world.canScale && { retire: world.stage.chance(0.8) ? [`kv-${world.stage.between(0, 2)}`] : [] }),
  edit(1, () => ({ paused: true }), { paused: false }),
  edit(1, () => ({ stopped: true }), { stopped: false }),
  edit(1, () => ({ template: templateWith({ requests: { cpu: UNSCHEDULABLE_CPU } }) }), { template: templateWith() }),
  edit(1, () => ({ startupParameters: { buffers: UNSTARTABLE_BUFFERS } }), { startupParameters: undefined }),
  lie(5, ({ stage }) => [
    stage.pick(['switchover', 'switchover', 'memberJoin', 'promote', 'memberLeave']),
    stage.pick(['hangs', 'fails', 'pretends']),
  ]),
  {
    weight: 3,
    inject({ consensus: { leader }, lies, requests, spec }) {
      if (!leader || !traitsOf(spec).actions.includes('switchover')) return undefined;
      // A lie has mostly healed by the time a whole rollout reaches the leader, so this one starts there.
      lies.switchover = 'fails';
      requests.submit({ restart: { members: [leader.name] } });
      return { what: 'switchover fails, and the leader is to restart', heal: () => delete lies.switchover };
    },
  },
  lie(2, () => ['isSlow', true]),
  lie(1, () => ['memberList', true]),
];
