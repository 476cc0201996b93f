// Simulated: the real operator and agents, over a model of an engine that elects its own leader.
import { expect, test } from 'vitest';
import { memberSets } from '../../src/api/member-set.ts';
import { ANNOTATION } from '../../src/api/names.ts';
import { claims, pods, secrets } from '../../src/kube/kinds.ts';
import { isPodReady } from '../../src/members/facts.ts';
import { Scenario } from './group/scenario.ts';
import { ABILITIES, GROUP } from './group/world.ts';
import { UNSTARTABLE_BUFFERS } from './world/kubelet.ts';
import { Stage } from './world/stage.ts';

const claimsOf = ({ stage }) =>
  stage.api
    .list(claims)
    .map(({ metadata }) => metadata.name + (metadata.annotations[ANNOTATION.retired] ? ' retired' : ''));

test('growing is join, log sync and promote, for one member at a time', async () => {
  const group = await Scenario.converged();
  group.change({ replicas: 5 });
  await group.reaches(() => group.consensus.changes.length === 1);
  const [joiner, next] = group.consensus.members.has('kv-3') ? ['kv-3', 'kv-4'] : ['kv-4', 'kv-3'];
  await group.reaches(() => group.consensus.nodes.has(joiner));
  Object.assign(group.consensus.nodes.get(joiner), { lagsUntil: Infinity }).data.applied = 0;
  await group.passes(30_000);
  expect(group.fault('UpToDate').message).toBe(`${joiner} is catching up: logSync failed: it is behind.`);
  expect(group.consensus.changes).toHaveLength(1);
  group.consensus.nodes.get(joiner).lagsUntil = 0;
  await group.converges();
  expect(group.consensus.changes).toEqual([joiner, next].flatMap((name) => [`add learner ${name}`, `promote ${name}`]));
});

test('a handover that fails during a scale-in is tried again, and the leader stays until it works', async () => {
  const group = await Scenario.converged();
  const { leader } = group;
  group.lies.switchover = 'fails';
  group.change({ replicas: 2, retire: [leader] });
  await group.passes(30_000);
  expect([group.leader, group.consensus.changes, group.fault('UpToDate').reason]).toEqual([
    leader,
    [],
    'HandoverFailed',
  ]);
  delete group.lies.switchover;
  await group.converges();
  expect(group.consensus.changes).toEqual([`remove ${leader}`]);
});

test("membership is the engine's own list: a member that is down still has to leave it", async () => {
  const group = await Scenario.converged();
  const [down] = group.followers;
  await group.loses(down);
  expect(group.consensus.changes).toEqual([]);
  group.change({ replicas: 2, retire: [down] });
  await group.reaches(() => group.conduct.removed.includes(down));
  expect(group.consensus.changes).toEqual([`remove ${down}`]);
});

test('a healthy member does not leave while the rest would be no majority', async () => {
  const group = await Scenario.converged();
  const [down, healthy] = group.followers;
  await group.loses(down);
  group.change({ replicas: 2, retire: [healthy] });
  await group.passes(60_000);
  expect(group.consensus.changes).toEqual([]);
  expect(group.fault('UpToDate').message).toMatch(`${healthy} stays until a majority can do without it. ${down}`);
});

test('an action starts no pod, and a namesake in another namespace sees nothing of it', async () => {
  const group = await Scenario.converged();
  const { api } = group.stage;
  const namesake = { ...GROUP, namespace: 'other' };
  api.create(memberSets, { ...memberSets, metadata: namesake, spec: { ...group.spec, stopped: true } });
  await group.passes(3000);
  const writes = [];
  api.onWrite(({ kind, before, after }) => {
    if ((kind === pods && !before) || after?.metadata.namespace === 'other') writes.push(after.metadata.name);
  });
  group.change({ replicas: 2, retire: [group.leader] });
  await group.converges();
  expect(group.conduct.actions.map((action) => action.split(' ')[0])).toEqual(['switchover', 'memberLeave']);
  expect(writes).toEqual([]);
});

test.each([
  ['Retain', ['data-kv-0', 'data-kv-1', 'data-kv-2', 'data-kv-3 retired']],
  ['Delete', ['data-kv-0', 'data-kv-1', 'data-kv-2']],
])('a survivor removes the member, and whenScaled: %s decides on its claim', async (whenScaled, left) => {
  const group = await Scenario.converged({ replicas: 4, retention: { whenScaled } });
  group.change({ replicas: 3 });
  await group.converges();
  await group.passes(1000);
  expect(group.conduct.actions.at(-1)).toBe(`memberLeave kv-3 on ${group.leader}`);
  expect(claimsOf(group).toSorted()).toEqual(left);
  group.change({ replicas: 4 });
  await group.converges();
  expect(group.consensus.changes).toEqual(['remove kv-3', 'add learner kv-3', 'promote kv-3']);
});

test.each([
  [['Delete'], 0],
  [['Delete', 'Retain'], 4],
  [[], 4],
])('deleting a set whose whenDeleted was %j leaves %i claims and Secrets', async (history, left) => {
  const group = await Scenario.converged();
  const { api } = group.stage;
  group.hasSuffered = true;
  for (const whenDeleted of history) {
    group.change({ retention: { whenDeleted } });
    // The way back to Retain gets no time to be seen.
    if (whenDeleted === 'Delete') await group.passes(1000);
  }
  api.remove(memberSets, GROUP);
  await group.reaches(() => !group.set && api.list(pods).length === 0);
  // A deleted claim outlasts its pod by a moment.
  await group.passes(1000);
  expect([...api.list(claims), ...api.list(secrets)]).toHaveLength(left);
});

test('a member that retires leaves only once its successor votes', async () => {
  const group = await Scenario.converged();
  group.change({ retire: ['kv-0'] });
  await group.converges();
  expect(group.consensus.changes).toEqual(['add learner kv-3', 'promote kv-3', 'remove kv-0']);
});

test.each([
  ['memberJoin', 4, 'memberJoin reported success, but the engine does not list kv-3'],
  ['promote', 4, 'promote reported success, but the engine does not list kv-3 as a voter'],
  ['memberLeave', 2, 'memberLeave reported success, but the engine still lists kv-2'],
])('a %s that only pretends is named in status, and the change can be taken back', async (action, replicas, said) => {
  const group = await Scenario.converged();
  group.lies[action] = 'pretends';
  group.change({ replicas });
  await group.reaches(() => group.fault('UpToDate')?.reason === 'ActionFailed');
  expect(group.fault('UpToDate').message).toMatch(`${said}. Its output: all done.`);
  group.change({ replicas: 3 });
  await group.converges();
  expect([...group.consensus.members.keys()]).toEqual(group.wanted);
  expect(group.conduct.removed.filter((name) => name !== 'kv-3')).toEqual([]);
});

test('an engine that answers before it has joined is not Ready, so it gets no clients', async () => {
  const group = await Scenario.converged();
  Object.assign(group.lies, { runsAlone: 'kv-3', memberJoin: 'pretends' });
  group.change({ replicas: 4 });
  await group.passes(30_000);
  expect(group.set.status.members.at(-1)).toMatchObject({ name: 'kv-3', role: 'follower' });
  expect(isPodReady(group.podOf('kv-3'))).toBe(false);
});

test('a first size that cannot run is corrected by a smaller one', async () => {
  const group = new Scenario(new Stage(1, true), { ...ABILITIES['built in'], replicas: 5 });
  for (const node of ['n3', 'n4', 'n5']) group.kubelet.powerOff(node);
  await group.passes(10_000);
  group.change({ replicas: 1 });
  await group.reaches(() => group.fault('Ready') === undefined);
  expect(group.consensus.voters).toEqual(['kv-0']);
});

test('no voter is restarted while a set of three is down to two and awaits its successor', async () => {
  const group = await Scenario.converged();
  const [down] = group.followers;
  await group.loses(down);
  group.lies.promote = 'fails';
  group.change({ retire: [down], restartedAt: 'now' });
  await group.passes(60_000);
  expect([group.consensus.voters.length, group.conduct.removed]).toEqual([2, [down]]);
});

test('a join that keeps failing does not hold up the rollout that may cure it', async () => {
  const group = await Scenario.converged();
  const { leader } = group;
  group.lies.memberJoin = 'fails';
  group.change({ replicas: 4, restartedAt: 'now' });
  await group.reaches(() => group.conduct.removed.includes(leader), 300_000);
  expect(group.leader).not.toBe(leader);
});

test('a member that is missing from the list keeps its data, until its claim is deleted by hand', async () => {
  const group = await Scenario.converged();
  const [name] = group.followers;
  group.consensus.change('remove', name);
  await group.passes(120_000);
  expect([claimsOf(group).length, group.conduct.removed]).toEqual([3, []]);
  expect(group.fault('Ready').message).toMatch('if it was removed, delete its claim and pod');
  group.stage.api.remove(pods, group.podOf(name).metadata);
  group.stage.api.remove(claims, { ...GROUP, name: `data-${name}` });
  await group.converges();
  expect(group.consensus.changes).toEqual([`remove ${name}`, `add learner ${name}`, `promote ${name}`]);
});

test('a retired member that fails is still reported, for as long as the set cannot do without it', async () => {
  const group = await Scenario.converged({ replicas: 1 });
  group.change({ startupParameters: { buffers: UNSTARTABLE_BUFFERS } });
  await group.reaches(() => group.fault('Degraded'));
  group.change({ retire: ['kv-0'] });
  await group.passes(30_000);
  expect(group.fault('Degraded')?.message).toContain('kv-0 fails');
});
