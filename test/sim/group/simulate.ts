import { traitsOf } from '../../../src/api/drivers.ts';
import { memberSets } from '../../../src/api/member-set.ts';
import { ANNOTATION, LABEL } from '../../../src/api/names.ts';
import { faultOf } from '../../../src/control/conditions.ts';
import { claims, pods } from '../../../src/kube/kinds.ts';
import { revisionOf } from '../../../src/members/revision.ts';
import type { Run } from '../../../tools/sim/pool.ts';
import { differenceOf } from '../checks/difference.ts';
import { playEpisode } from '../episodes/episodes.ts';
import { keepRepairing } from '../faults/operations.ts';
import { Nemesis } from '../nemesis.ts';
import { API } from '../world/network.ts';
import { Stage } from '../world/stage.ts';
import { GROUP_MEMBER_FAULTS, GROUP_USER_FAULTS } from './faults.ts';
import { ABILITIES, GroupWorld } from './world.ts';

const FAULTS_MS = 30_000;
const CONVERGES_WITHIN_MS = 300_000;
const QUIET_MS = 6000;

function firstSpec(stage: Stage) {
  const strategy = stage.pick([
    'Serial',
    'Serial',
    'Serial',
    'BestEffortParallel',
    'BestEffortParallel',
    'BestEffortParallel',
    'Parallel',
  ]);
  return {
    ...stage.pick([ABILITIES['built in'], ...Object.values(ABILITIES)]),
    replicas: stage.pick([2, 3, 3, 3, 4, 5, 5]),
    update: { strategy, minReadySeconds: stage.pick([0, 0, 2]) },
    retention: { whenScaled: stage.pick(['Retain', 'Delete']) },
  };
}

function differenceFromSpec(world: GroupWorld): string | undefined {
  const { stage, consensus, spec, wanted, set } = world;
  const names = (objects) => objects.map(({ metadata }) => metadata.labels[LABEL.member]).toSorted();
  const isKept = ({ metadata }) => spec.retention.whenScaled === 'Retain' && metadata.annotations[ANNOTATION.retired];
  const withLabel = (key, value) =>
    names(stage.api.list(pods).filter(({ metadata }) => metadata.labels[key] === value));
  const leaders = traitsOf(spec).roles.length > 0 ? [consensus.leader.name] : [];
  const actual = {
    members: [...consensus.members.keys()].toSorted(),
    voters: consensus.voters.toSorted(),
    seats: Object.keys(set.status.roster.seats).toSorted(),
    pods: names(stage.api.list(pods)),
    updated: withLabel(LABEL.revision, revisionOf(set.spec)),
    claims: names(stage.api.list(claims).filter((claim) => !isKept(claim))),
  };
  return differenceOf(
    { ...actual, leaders: withLabel(LABEL.role, 'leader'), hasTask: set.status.roster.task !== undefined },
    { ...Object.fromEntries(Object.keys(actual).map((key) => [key, wanted.toSorted()])), leaders, hasTask: false },
  );
}

async function comesToRest(world: GroupWorld): Promise<boolean> {
  const { stage, conduct, consensus } = world;
  const deadline = stage.clock.now() + CONVERGES_WITHIN_MS;
  const isAtRest = () => world.isConverged && world.requests.open.length === 0 && !differenceFromSpec(world);
  while (
    stage.clock.now() < deadline &&
    (await world.until(isAtRest, world.mayStayDown ? 60_000 : deadline - stage.clock.now()))
  ) {
    const { writes } = conduct;
    if (!(await world.until(() => conduct.writes !== writes || !isAtRest(), QUIET_MS))) return true;
  }
  const isSaidToBeDown = faultOf(world.set, 'Available') !== undefined;
  if (world.mayStayDown && !consensus.hasQuorum(consensus.leader) && isSaidToBeDown) return false;
  if (world.mayStayDown) {
    // The majority has survived after all, so convergence is owed.
    world.mayStayDown = false;
    return comesToRest(world);
  }
  const [open] = world.requests.open;
  if (open) stage.violate('Every Operation ends', `${open.metadata.name}: ${open.status?.message}`);
  else if (!world.isConverged)
    stage.violate(
      'It converges once the faults end',
      (faultOf(world.set, 'Ready') ?? faultOf(world.set, 'UpToDate'))?.message,
    );
  else if (differenceFromSpec(world))
    stage.violate('The end state is that of a fresh create', differenceFromSpec(world));
  else stage.violate('Quiet at rest', 'the operator goes on writing');
  return false;
}

/** Promise 9: with no control plane, members that restart take up their seats. */
async function checkIndependence(world: GroupWorld): Promise<void> {
  const { stage, operators, consensus } = world;
  stage.note('check', 'the control plane goes down, and then every member restarts');
  world.hasSuffered = true;
  stage.network.cut((from, to) => from === API || to === API);
  for (const operator of operators) {
    operator.isHeldDown = true;
    operator.process.kill();
  }
  for (const { process } of world.containers) process.kill();
  const since = stage.clock.now();
  if (!(await world.until(() => consensus.committedAt > since, 30_000)))
    stage.violate('Databases outlive the control plane', 'the group did not come back');
}

/** One seed of an engine that elects its own leader. */
export async function simulateGroup(seed: number, keepsTimeline = false): Promise<Run> {
  const stage = new Stage(seed, keepsTimeline);
  const world = new GroupWorld(stage, firstSpec(stage));
  stage.note(
    'spec',
    JSON.stringify({ ...world.spec, template: undefined, actions: Object.keys(world.spec.actions ?? {}) }),
  );
  world.kubelet.provisioner.isZonal = stage.chance(0.4);
  const nemesis = new Nemesis(world, { harmful: GROUP_MEMBER_FAULTS, harmless: GROUP_USER_FAULTS, onlyHarmless: 0.4 });
  let leaderChanges = 0;
  stage.api.onWrite(({ kind, before, after }) => {
    const [old, roster] = [before?.status?.roster, after?.status?.roster];
    if (kind !== memberSets || !roster || roster.serial === old?.serial) return;
    const isNewLeader = old?.leader !== undefined && old.leader !== roster.leader;
    leaderChanges += Number(isNewLeader);
    nemesis.onRecordWritten(isNewLeader);
  });
  if (stage.chance(0.9)) await world.until(() => world.isConverged, 30_000);
  nemesis.start();
  await world.until(() => false, FAULTS_MS);
  nemesis.healEverything();
  keepRepairing(world);
  if (await comesToRest(world)) {
    if (stage.chance(0.15)) await checkIndependence(world);
    else if (stage.chance(0.1)) await playEpisode(world);
  }
  const { violation, marks, timeline } = stage;
  return {
    seed,
    violation,
    faults: nemesis.injected,
    leaderChanges,
    marks,
    endings: world.operations.endings,
    timeline,
  };
}
