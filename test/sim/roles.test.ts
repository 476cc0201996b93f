// Simulated: the real operator and agents, over a model of an engine that elects its own leader.
import { expect, test } from 'vitest';
import { LABEL } from '../../src/api/names.ts';
import { labelMatcher } from '../../src/kube/label-selector.ts';
import { pods, services } from '../../src/kube/kinds.ts';
import { Scenario } from './group/scenario.ts';
import { GROUP, templateWith } from './group/world.ts';

function selected({ stage: { api } }, name) {
  const { selector } = api.get(services, { ...GROUP, name }).spec;
  const matches = labelMatcher(
    Object.entries(selector)
      .map((pair) => pair.join('='))
      .join(),
  );
  return api
    .list(pods)
    .filter(({ metadata }) => matches(metadata.labels))
    .map(({ metadata }) => metadata.name)
    .toSorted();
}

const labelled = (group, role) => group.wanted.filter((name) => group.podOf(name).metadata.labels[LABEL.role] === role);

test('a change of role that no operator saw is picked up, and only one pod is ever labelled leader', async () => {
  const group = await Scenario.converged();
  const [next] = group.followers;
  for (const operator of group.operators) operator.process.kill();
  group.consensus.elect(group.consensus.nodes.get(next));
  await group.reaches(() => {
    expect(labelled(group, 'leader').length).toBeLessThan(2);
    return labelled(group, 'leader')[0] === next;
  });
  expect(selected(group, 'kv')).toEqual([next]);
});

test('a role label expires when the role is no longer reported', async () => {
  const group = await Scenario.converged();
  const [hung, other] = group.followers;
  group.consensus.nodes.get(hung).isFrozen = true;
  await group.passes(10_000);
  expect([labelled(group, 'follower'), selected(group, 'kv-read')]).toEqual([[other], [other]]);
});

test.each([
  ['9', '10'],
  ['9007199254740992', '9007199254740993'],
])('of two members that claim to lead, term %s yields to %s', async (lower, higher) => {
  const group = await Scenario.converged();
  const [rival, bystander] = group.followers;
  group.lies.reports = {
    [group.leader]: { term: lower },
    [rival]: { role: 'leader', term: higher },
    [bystander]: { term: undefined },
  };
  await group.passes(5000);
  expect([group.set.status.leader, labelled(group, 'leader'), selected(group, 'kv')]).toEqual([
    rival,
    [rival],
    [rival],
  ]);
  expect(group.fault('Ready').message).toBe(
    `${group.leader} claims to lead term ${lower}, but ${rival} leads a later one.`,
  );
});

test('two claims that no term settles stop the rollout, and move no client', async () => {
  const group = await Scenario.converged();
  group.lies.reports = { [group.followers[0]]: { role: 'leader' } };
  await group.passes(3000);
  group.restart();
  await group.passes(30_000);
  expect([group.fault('Available').reason, group.conduct.removed]).toEqual(['LeaderDisputed', []]);
  expect(selected(group, 'kv')).toEqual([group.leader]);
});

test('a probe that prints garbage gets no member restarted, and status shows its output', async () => {
  const group = await Scenario.converged();
  group.lies.roleProbe = true;
  await group.passes(10_000);
  group.restart();
  await group.passes(60_000);
  expect(group.conduct.removed).toEqual([]);
  expect(group.fault('Available').message).toMatch(`${group.leader} fails: roleProbe printed "garbage"`);
  expect(selected(group, 'kv')).toEqual([group.leader]);
});

test("one member's report of the whole group counts for every peer in it", async () => {
  const group = await Scenario.converged({ replicas: 5 });
  const learners = group.followers.slice(-2);
  for (const name of learners) group.consensus.members.get(name).isVoter = false;
  for (const name of learners) group.consensus.nodes.get(name).isFrozen = true;
  await group.passes(10_000);
  const { seats } = group.set.status.roster;
  expect(Object.keys(seats).filter((name) => !seats[name].isVoter)).toEqual(learners);
});

test("a pod has no API credentials and no leader's name, and its peers can find it before it is ready", async () => {
  const group = await Scenario.converged();
  const { leader } = group;
  group.restart();
  await group.converges();
  const { spec } = group.podOf(leader);
  const [{ env, readinessProbe }] = spec.containers;
  expect(spec.automountServiceAccountToken).toBe(false);
  expect(JSON.stringify(env)).not.toContain(group.leader);
  expect(readinessProbe.httpGet.path).toBe('/ready');
  const headless = group.stage.api.get(services, { ...GROUP, name: spec.subdomain }).spec;
  expect(headless).toMatchObject({ clusterIP: 'None', publishNotReadyAddresses: true });
});

test('Services select by role and access, follow an edit of either, and go when they are no longer declared', async () => {
  const extra = [
    { name: 'voters', roles: ['leader', 'follower'], annotations: { a: '1' } },
    { name: 'learners', roles: ['learner'] },
  ];
  const group = await Scenario.converged({ services: extra }, 'fixed members');
  const [learner, follower] = group.followers;
  const voters = [group.leader, follower].toSorted();
  group.consensus.members.get(learner).isVoter = false;
  await group.passes(3000);
  expect(['kv', 'kv-read', 'kv-voters', 'kv-learners'].map((name) => selected(group, name))).toEqual([
    [group.leader],
    [learner, follower],
    voters,
    [learner],
  ]);

  const access = { leader: 'ReadWrite', follower: 'ReadWrite', learner: 'None' };
  const roles = group.spec.roles.map((role) => ({ ...role, access: access[role.name] }));
  group.change({ roles, services: [{ name: 'voters', roles: ['leader'] }] });
  await group.converges();
  expect(['kv', 'kv-read', 'kv-voters'].map((name) => selected(group, name))).toEqual([
    voters,
    [follower],
    [group.leader],
  ]);
  const left = Object.fromEntries(group.stage.api.list(services).map((service) => [service.metadata.name, service]));
  expect(Object.keys(left).toSorted()).toEqual(['kv', 'kv-members', 'kv-read', 'kv-voters']);
  expect([left.kv.spec.publishNotReadyAddresses, left['kv-voters'].metadata.annotations?.a]).toEqual([
    undefined,
    undefined,
  ]);
  expect(group.conduct.removed).toEqual([]);
});

test("the template's labels change in place, and cannot replace Baton's", async () => {
  const withLabels = (labels) => ({ template: { ...templateWith(), metadata: { labels } } });
  const group = await Scenario.converged(withLabels({ team: 'a', tier: 'x' }));
  group.stage.api.patch(pods, group.podOf('kv-0').metadata, { metadata: { labels: { others: 'kept' } } });
  group.change(withLabels({ team: 'b', [LABEL.member]: 'kv-9' }));
  await group.converges();
  const { labels } = group.podOf('kv-0').metadata;
  expect([labels.team, labels.tier, labels.others, labels[LABEL.member]]).toEqual(['b', undefined, 'kept', 'kv-0']);
  expect(group.conduct.removed).toEqual([]);
});
