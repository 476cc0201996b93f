// Simulated: the real operator and agents, over a model of an engine that elects its own leader.
import { expect, test } from 'vitest';
import { LABEL } from '../../src/api/names.ts';
import { events, pods } from '../../src/kube/kinds.ts';
import { Scenario } from './group/scenario.ts';
import { ABILITIES } from './group/world.ts';
import { UNSTARTABLE_BUFFERS } from './world/kubelet.ts';

const inWaves = { strategy: 'BestEffortParallel' };

test.each([
  ['fails', 'switchover exited with 3: out of luck'],
  ['hangs', 'switchover did not end within 30 s'],
  ['pretends', 'switchover reported success, but no other member has taken the lead. Its output: all done'],
])('the leader stays when its handover %s, and another target is tried', async (how, said) => {
  const group = await Scenario.converged();
  const { leader, followers } = group;
  group.lies.switchover = how;
  group.restart();
  await group.reaches(() => group.conduct.actions.length === 3, 300_000);
  expect(group.fault('UpToDate')).toEqual({ reason: 'HandoverFailed', message: expect.stringContaining(said) });
  expect(new Set(group.conduct.actions)).toEqual(new Set(followers.map((name) => `switchover ${name} on ${leader}`)));
  expect(group.conduct.removed).not.toContain(leader);
  delete group.lies.switchover;
  await group.converges();
});

test('no healthy follower is restarted while another has crashed and still carries its label', async () => {
  const group = await Scenario.converged();
  const [crashed] = group.followers;
  await group.loses(crashed);
  expect(group.podOf(crashed).metadata.labels[LABEL.role]).toBe('follower');
  group.restart();
  await group.passes(60_000);
  expect(group.conduct.removed).toEqual([]);
  expect(group.fault('UpToDate').message).toMatch(`No member can be spared for a restart. ${crashed} does not answer`);
});

test.each([
  [3, 1],
  [4, 1],
  [5, 2],
  [6, 2],
])('BestEffortParallel keeps a majority of %i voters, with %i down at once', async (replicas, most) => {
  const group = await Scenario.converged({ replicas, update: inWaves });
  expect(await group.mostDownInRollout()).toBe(most);
  expect(group.conduct.removed.toSorted()).toEqual(group.wanted);
});

test('a member that stays down uses up budget, and does not stop the rollout', async () => {
  const group = await Scenario.converged({ replicas: 5, update: inWaves });
  await group.loses(group.followers[0]);
  expect(await group.mostDownInRollout(() => group.conduct.removed.length === 4 && !group.set.status.replacing)).toBe(
    2,
  );
});

test('the lead passes to a voter that has caught up, and never to a non-voter', async () => {
  const group = await Scenario.converged({ replicas: 5 }, 'fixed members');
  const [observer, ...voters] = group.followers;
  group.consensus.members.get(observer).isVoter = false;
  await group.passes(3000);
  const { leader } = group;
  group.lies.switchover = 'fails';
  group.restart();
  await group.reaches(() => group.conduct.actions.length === 1);
  for (const name of voters.slice(0, 2)) group.consensus.nodes.get(name).lagsUntil = Infinity;
  await group.passes(2000);
  delete group.lies.switchover;
  await group.reaches(() => group.leader !== leader);
  expect(group.leader).toBe(voters[2]);
  expect(group.conduct.removed[0]).toBe(observer);
  expect(group.conduct.actions.join()).not.toContain(observer);
});

test('each rollout has a handover of its own, even if the last was overtaken by an election', async () => {
  const group = await Scenario.converged();
  group.lies.switchover = 'hangs';
  group.restart();
  await group.reaches(() => group.conduct.actions.length === 1);
  group.consensus.elect(group.consensus.nodes.get(group.followers[0]));
  delete group.lies.switchover;
  await group.converges();
  const { leader } = group;
  group.restart();
  await group.converges();
  expect(group.conduct.actions.slice(1)).toEqual([`switchover ${group.leader} on ${leader}`]);
});

test('only Baton removes the pods of a MemberSet that was written by hand, each once and the leader last', async () => {
  const group = await Scenario.converged();
  const { leader, stage, set } = group;
  const gone = [];
  stage.api.onWrite(({ kind, before, after }) => kind.kind === 'Pod' && !after && gone.push(before.metadata.name));
  group.restart();
  await group.converges();
  expect([gone, gone.length, gone.at(-1)]).toEqual([group.conduct.removed, 3, leader]);
  expect(group.podOf(leader).metadata.ownerReferences).toMatchObject([{ kind: 'MemberSet', uid: set.metadata.uid }]);
});

test('a revision that never becomes ready stops at one member, says so, and yields to the next spec', async () => {
  const group = await Scenario.converged();
  group.change({ startupParameters: { buffers: UNSTARTABLE_BUFFERS } });
  await group.passes(60_000);
  expect(group.conduct.removed).toHaveLength(1);
  expect(group.fault('UpToDate')).toEqual({
    reason: 'RolloutBlocked',
    message: expect.stringContaining('exited with 1'),
  });
  group.change({ startupParameters: { buffers: '1MB' } });
  await group.converges();
});

test("a change of the actions' image rolls, with each old pod on its old actions until its turn", async () => {
  const inImage = (image) => ({
    actions: Object.fromEntries(
      Object.entries(ABILITIES['every action'].actions).map(([name, action]) => [name, { ...action, image }]),
    ),
  });
  const group = await Scenario.converged(inImage('tools:1'));
  group.change(inImage('tools:2'));
  await group.converges();
  expect(group.conduct.removed.toSorted()).toEqual(group.wanted);
});

test('a member whose node is lost as it restarts only uses up budget', async () => {
  const group = await Scenario.converged({ replicas: 5 });
  const first = group.followers.at(-1);
  group.restart();
  await group.loses(first);
  await group.reaches(() => group.conduct.removed.length === 5, 300_000);
  await group.reaches(() => group.fault('Degraded')?.message.startsWith(`${first} does not stop: bring back node`));
});

test('a leader whose pod is deleted hands over although the catch-up check of one follower hangs', async () => {
  const group = await Scenario.converged();
  const { leader, followers } = group;
  [group.lies.logSyncHangsOn] = followers;
  group.stage.api.remove(pods, group.podOf(leader).metadata);
  await group.passes(5000);
  expect(group.conduct.actions).toEqual([`switchover ${followers[1]} on ${leader}`]);
});

test('a member that is still catching up is not restarted while the majority needs its vote', async () => {
  const group = await Scenario.converged();
  const [slow, lost] = group.followers;
  group.lies.logSyncHangsOn = slow;
  group.kubelet.sandboxes.get(slow).container.driver.crash('killed');
  await group.passes(15_000);
  await group.loses(lost);
  group.restart();
  await group.passes(20_000);
  expect(group.conduct.removed).not.toContain(slow);
  expect(group.serves(group.leader)).toBe(true);
});

test('a leader with no way to hand over goes last, and status and an Event say so', async () => {
  const group = await Scenario.converged({}, 'no handover');
  const { leader } = group;
  group.restart();
  await group.passes(500);
  expect(group.fault('UpToDate').message).toMatch('The leader has no way to hand over, so it goes last.');
  await group.converges();
  expect(group.conduct.removed.at(-1)).toBe(leader);
  expect(group.stage.api.list(events).map(({ message }) => message)).toContain(
    `Restarting ${leader}. It leads, and has no way to hand over, so it goes last.`,
  );
});

test('a set with no roles rolls, one member at a time', async () => {
  const group = await Scenario.converged({}, 'no roles');
  group.restart();
  await group.converges();
  expect(group.conduct.removed).toEqual(['kv-2', 'kv-1', 'kv-0']);
});

test('Parallel takes every member down at once, with no handover', async () => {
  const group = await Scenario.converged({ update: { strategy: 'Parallel' } });
  group.restart();
  await group.passes(500);
  expect(group.conduct.removed).toHaveLength(3);
  await group.converges();
  expect([group.conduct.actions, group.conduct.removed.length]).toEqual([[], 3]);
});

test('the next member waits until the last has been healthy for minReadySeconds', async () => {
  const group = await Scenario.converged({ update: { minReadySeconds: 60 } });
  group.restart();
  await group.passes(60_000);
  expect([group.conduct.removed.length, group.fault('Ready')]).toEqual([1, undefined]);
  expect(group.fault('UpToDate').message).toMatch('to stay healthy for 60 s');
  await group.reaches(() => group.conduct.removed.length === 2, 15_000);
});

test('a pause holds back a restart, a new size and a stop, and a lost pod returns as it was', async () => {
  const group = await Scenario.converged();
  const { leader } = group;
  const revision = group.podOf(leader).metadata.labels[LABEL.revision];
  group.change({ paused: true, restartedAt: 'now', replicas: 5, stopped: true });
  await group.passes(5000);
  group.stage.api.remove(pods, group.podOf(leader).metadata);
  await group.passes(30_000);
  expect([group.conduct.removed, group.set.status.readyReplicas]).toEqual([[], 3]);
  expect(group.conduct.actions).toEqual([`switchover ${group.leader} on ${leader}`]);
  expect(group.podOf(leader).metadata.labels[LABEL.revision]).toBe(revision);
  expect(group.fault('UpToDate').reason).toBe('Paused');
  group.change({ paused: false, stopped: false });
  await group.converges();
  expect(group.consensus.voters).toHaveLength(5);
});

test('a stop keeps the volumes, and neither it nor the start counts as a fault', async () => {
  const group = await Scenario.converged();
  group.change({ stopped: true });
  await group.reaches(() => group.set.status.replicas === 0, 5000);
  expect([group.fault('Available').reason, group.fault('UpToDate')]).toEqual(['Stopped', undefined]);
  group.change({ stopped: false });
  await group.converges();
  expect(group.consensus.changes).toEqual([]);
  expect(group.stage.api.list(events).filter(({ type }) => type === 'Warning')).toEqual([]);
});
