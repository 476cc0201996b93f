import { engines } from '../../src/api/engine.ts';
import { operations } from '../../src/api/operation.ts';
import { faultOf } from '../../src/control/conditions.ts';
import { audit } from '../../src/check/ledger.ts';
import type { Run } from '../../tools/sim/pool.ts';
import { watchBranches } from './checks/branches.ts';
import { Candour } from './checks/candour.ts';
import { Conduct } from './checks/conduct.ts';
import { differenceOf } from './checks/difference.ts';
import { endStateOf, freshEndState } from './checks/end-state.ts';
import { playEpisode } from './episodes/episodes.ts';
import { MEMBER_FAULTS, strandOperator } from './faults/members.ts';
import { keepRepairing } from './faults/operations.ts';
import { USER_FAULTS } from './faults/users.ts';
import { Nemesis } from './nemesis.ts';
import { isPrefix } from './world/disk.ts';
import { API } from './world/network.ts';
import { Stage } from './world/stage.ts';
import { World } from './world/world.ts';

const FAULTS_MS = 30_000;
/** Longer than the back-offs that the faults can have built up. */
const CONVERGES_WITHIN_MS = 300_000;
/** A call that was lost takes this long to time out. */
const LOST_CALL_MS = 15_000;
const QUIET_MS = 6000;

function firstIntent(stage: Stage) {
  const durability = stage.pick(['Required', 'Required', 'Required', 'Preferred', 'Async']);
  const strategy = stage.chance(0.1) ? 'Parallel' : stage.pick(['Serial', 'Serial', 'BestEffortParallel']);
  return { postgres: { replicas: stage.pick([2, 3, 3, 3, 3, 3, 3, 5]), durability, update: { strategy } } };
}

/** Converged, in the state of a fresh create, and with no write for a while. */
async function comesToRest(world: World, conduct: Conduct): Promise<boolean> {
  const { stage, requests } = world;
  const deadline = stage.clock.now() + CONVERGES_WITHIN_MS;
  // An operator that is still coming back is quiet too.
  const isSeen = ({ metadata, status }) => status?.observedGeneration === metadata.generation;
  const isSettled = () =>
    world.isConverged && requests.open.length === 0 && !world.repair && stage.api.list(operations).every(isSeen);
  let difference: string | undefined;
  while (stage.clock.now() < deadline && (await world.until(isSettled, deadline - stage.clock.now()))) {
    const { writes } = conduct;
    if (await world.until(() => conduct.writes !== writes || !world.isConverged, QUIET_MS)) continue;
    if (stage.violation !== undefined) return false;
    const fresh = await freshEndState({ ...world.intent, version: world.cluster.status.pinned.version });
    difference = differenceOf(endStateOf(world), fresh);
    if (!difference) return true;
  }
  const refusal = faultOf(world.cluster, 'Available')?.reason;
  const [open] = requests.open;
  if (world.mayStayDown && ['WaitingForSeals', 'FailoverUnsafe'].includes(refusal)) {
    stage.mark('stays down after a lost disk');
    world.mayStayDown = false;
    requests.submit({ failover: { acceptDataLoss: true } });
    return comesToRest(world, conduct);
  }
  if (open) stage.violate('Every Operation ends', `${open.metadata.name}: ${open.status?.message}`);
  else if (!world.isConverged)
    stage.violate('It converges once the faults end', world.cluster?.status?.message ?? 'not so');
  else if (difference) stage.violate('The end state is that of a fresh create', difference);
  else stage.violate('Quiet at rest', 'the operator goes on writing');
  return false;
}

function checkData(world: World): void {
  const { stage, durability, routed, direct } = world;
  const { log } = world.engineOf(world.record.leader).disk;
  const { lost, phantom } = audit([...routed, ...direct], new Set([...log, ...durability.forfeited]));
  if (lost.length + phantom.length > 0) stage.violate('No acknowledged write is lost', [...lost, ...phantom].join());
  const stray = world.containers.find(({ engine }) => !isPrefix(engine.disk.log, log));
  if (stray) stage.violate('The members hold equal data', stray.engine.name);
  if (stage.clock.now() - durability.lastAcknowledgedAt > 2000)
    stage.violate('It converges once the faults end', 'no write succeeds');
}

/** Promise 8: a new operator causes no write, and an edited Engine only the one that offers its version. */
async function checkUpgrade(world: World, conduct: Conduct): Promise<void> {
  const { stage, operators } = world;
  const { writes } = conduct;
  const isNoisy = () =>
    conduct.writes > writes + 1 || (conduct.writes > writes && !conduct.lastWrite.startsWith('Cluster'));
  stage.note('check', 'Baton is upgraded and the Engine edited');
  stage.api.patch(engines, { name: 'postgres' }, { spec: { versions: [{ version: '15.99', image: 'newer' }] } });
  for (const operator of operators) {
    operator.agentImage = 'baton:2';
    operator.process.kill();
  }
  if (await world.until(isNoisy, 10_000))
    stage.violate('Quiet at rest', `an upgrade caused a write of ${conduct.lastWrite}`);
}

/** Promise 9: with no control plane, a member that restarts takes up its stored order. */
async function checkIndependence(world: World): Promise<void> {
  const { stage, operators, durability } = world;
  stage.note('check', 'the control plane goes down, and then every member restarts');
  stage.network.cut((from, to) => from === API || to === API);
  for (const operator of operators) {
    operator.isHeldDown = true;
    operator.process.kill();
  }
  for (const { process } of world.containers) process.kill();
  const since = stage.clock.now();
  if (!(await world.until(() => durability.lastAcknowledgedAt > since, 30_000))) {
    stage.violate('Databases outlive the control plane', 'writes did not resume');
  }
}

/** Every other fault heals. This one does not, so only a failover can bring the writes back. */
async function checkFailover(world: World): Promise<void> {
  const { stage, durability, intent, record } = world;
  if (intent.postgres.replicas < (intent.postgres.durability === 'Required' ? 3 : 2)) return;
  const engine = world.engineOf(record.leader);
  const { node } = engine.disk;
  const [what, inject] = stage.pick([
    ['is cut off', () => stage.network.cut((from, to) => from === node || to === node)],
    ['hangs', () => engine.freeze()],
    ['loses its disk to a hang', () => (engine.disk.stalledUntil = stage.clock.now() + CONVERGES_WITHIN_MS)],
  ]);
  stage.note('check', `the leader ${what} for good`);
  world.hasSuffered = true;
  inject();
  const since = stage.clock.now();
  const hasFailedOver = () =>
    world.record.epoch > record.epoch && world.record.leader && durability.lastAcknowledgedAt > since + 5000;
  // The longest back-off, and then the slowest detection.
  if (!(await world.until(hasFailedOver, 60_000 + 25_000)))
    stage.violate('It fails over', `not when the leader ${what}`);
}

/** With most members gone, only a forced failover brings the writes back. Then they return, with writes of their own. */
async function checkForcedFailover(world: World, conduct: Conduct): Promise<void> {
  const { stage, requests, operators, containers, record } = world;
  const survivor = containers.find(({ engine }) => engine.disk.node === operators[0].node)?.engine;
  // Under Preferred a leader that is left alone goes on by itself.
  const carriesOn = world.intent.postgres.durability === 'Preferred' && survivor?.name === record.leader;
  if (!survivor || carriesOn || record.members.length < 3) return;
  stage.note('check', `all but ${survivor.name} are cut off until it leads`);
  world.hasSuffered = true;
  const mend = strandOperator(world);
  await world.until(() => false, 12_000);
  const [name, since] = [requests.submit({ failover: { acceptDataLoss: true } }), stage.clock.now()];
  const writes = () =>
    world.routed.some((one) => one.member === survivor.name && one.outcome === 'acknowledged' && one.sentAt > since);
  if (!(await world.until(() => requests.named(name).status?.phase === 'Succeeded' && writes(), 45_000)))
    stage.violate('It fails over', `not when forced: ${requests.named(name).status?.message}`);
  mend();
  if (await comesToRest(world, conduct)) checkData(world);
}

async function checkLostNode(world: World): Promise<void> {
  const { stage, requests, operators, kubelet, wanted, record } = world;
  const member = stage.pick(wanted.filter((name) => name !== record.leader));
  if (!member) return;
  const { node } = kubelet.disks.get(member);
  stage.note('check', `the node of ${member} is lost for good`);
  world.hasSuffered = true;
  kubelet.lose(node);
  operators.find((operator) => operator.node === node)?.process.kill(false);
  await world.until(() => false, 8000);
  const name = requests.submit({ rebuild: { member } });
  if (await world.until(() => requests.named(name).status?.phase === 'Succeeded', 120_000))
    stage.mark('Operation rebuilds a member on a lost node');
  else stage.violate('Every Operation ends', `${name}: ${requests.named(name).status?.message}`);
}

/** One seed: faults, then healing, then the demand that all is as if nothing had happened. */
export async function simulate(seed: number, keepsTimeline = false): Promise<Run> {
  const stage = new Stage(seed, keepsTimeline);
  const world = new World(stage, firstIntent(stage));
  world.kubelet.provisioner.isZonal = stage.chance(0.4);
  const [conduct, candour, nemesis] = [
    new Conduct(world),
    new Candour(world),
    new Nemesis(world, { harmful: MEMBER_FAULTS, harmless: USER_FAULTS, onlyHarmless: 0.1 }),
  ];
  let leaderChanges = 0;
  watchBranches(world, (isNewLeader) => {
    leaderChanges += Number(isNewLeader);
    nemesis.onRecordWritten(isNewLeader);
  });
  let hinderedAt = -Infinity;
  const sample = () => {
    if (nemesis.hindersOperator) hinderedAt = stage.clock.now();
    conduct.sample();
    candour.sample(stage.clock.now() - hinderedAt > LOST_CALL_MS && !world.operators[0].isHeldDown);
    stage.clock.after(1000, sample);
  };
  sample();

  if (stage.chance(0.9)) await world.until(() => world.isConverged, 30_000);
  nemesis.start();
  await world.until(() => false, FAULTS_MS);
  nemesis.healEverything();
  keepRepairing(world);
  if (await comesToRest(world, conduct)) {
    checkData(world);
    const isUpgraded = stage.chance(0.15);
    if (isUpgraded) await checkUpgrade(world, conduct);
    if (stage.chance(0.15)) await checkIndependence(world);
    else if (stage.chance(0.2)) await checkFailover(world);
    else if (stage.chance(0.05)) await checkForcedFailover(world, conduct);
    else if (stage.chance(0.03)) await checkLostNode(world);
    else if (!isUpgraded && stage.chance(0.12)) {
      await playEpisode(world);
      const isWriting = () => world.isConverged && stage.clock.now() - world.lastWriteAt < 1000;
      if (!world.hasLostEverything && (await world.until(isWriting, 30_000))) checkData(world);
    }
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
