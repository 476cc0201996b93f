// A stateless set under the command driver. Its drain ends when the test says so, through a key in the engine.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { memberSets } from '../../../src/api/member-set.ts';
import { faultOf } from '../../../src/control/conditions.ts';
import { api, baton, kubectl } from '../../../tools/testbed/api.ts';
import { readyOperators } from '../../../tools/testbed/operators.ts';
import { waitFor } from '../../../src/check/waiting.ts';

const REF = { name: 'front', namespace: 'default' };
const shell = (script) => ({ exec: { command: ['sh', '-ec', script] } });
const templateWith = (...flags) => ({
  spec: {
    securityContext: { runAsUser: 999 },
    containers: [
      {
        name: 'engine',
        image: 'docker.io/valkey/valkey:9.1.0',
        command: ['valkey-server', '--dir', '/data', ...flags],
        ports: [{ containerPort: 6379 }],
      },
    ],
  },
});

const change = (spec) => api().patch(memberSets, REF, { spec });
const ask = (number, ...words) => kubectl(['exec', `front-${number}`, '--', 'valkey-cli', ...words]);
const numbersOf = (members = []) => members.map(({ name }) => Number(name.split('-')[1])).toSorted((a, b) => a - b);

async function warnings() {
  const { uid } = (await api().get(memberSets, REF)).metadata;
  return kubectl([
    'get',
    'events',
    `--field-selector=involvedObject.uid=${uid},type=Warning`,
    '-o=jsonpath={..reason}',
  ]);
}

function until(what, holds) {
  const check = async () => {
    const set = await api().get(memberSets, REF);
    return set.status?.observedGeneration === set.metadata.generation && (await holds(set)) && set;
  };
  return waitFor(what, check, { explain: async () => JSON.stringify((await api().get(memberSets, REF)).status) });
}

async function membersAtRest() {
  const { status } = await until('rest', (set) => !faultOf(set, 'Ready') && !faultOf(set, 'UpToDate'));
  return numbersOf(status.members);
}

async function routedTo() {
  const selector = '--selector=kubernetes.io/service-name=front';
  const { items } = JSON.parse(await kubectl(['get', 'endpointslices', selector, '-o', 'json']));
  const ready = items.flatMap(({ endpoints }) => endpoints ?? []).filter(({ conditions }) => conditions.ready);
  return numbersOf(ready.map(({ targetRef }) => targetRef));
}

beforeAll(async () => {
  const actions = {
    drain: shell('valkey-cli set recipients "$BATON_RECIPIENTS"; [ "$(valkey-cli exists session)" = 0 ]'),
    undrain: shell('valkey-cli del recipients'),
  };
  const spec = { stateless: true, replicas: 2, update: { maxSurge: '100%' }, actions, template: templateWith() };
  const { apiVersion, kind } = memberSets;
  await api().create(memberSets, {
    apiVersion,
    kind,
    metadata: REF,
    spec: { ...spec, retention: { whenDeleted: 'Delete' } },
  });
  expect(await membersAtRest()).toEqual([0, 1]);
});
afterAll(() => kubectl(['delete', 'bms/front', '--cascade=foreground']));

test('a drain outlasts the operators, and is undone with the change', async () => {
  for (const number of [0, 1]) await ask(number, 'set', 'session', 'open');
  await change({ restartedAt: 'once' });
  const recipients = await waitFor('a drain', () => ask(0, 'get', 'recipients'));
  expect(recipients).toBe(await kubectl(['get', 'pod', 'front-2', 'front-3', '-o=jsonpath={.items[*].status.podIP}']));
  expect(await routedTo()).toEqual([2, 3]);
  expect(await baton(['status', 'bms/front'])).toContain('front-0: draining for');

  const { departures } = (await api().get(memberSets, REF)).status;
  await kubectl(['delete', 'pod', '-n', 'baton-system', '-l', 'app.kubernetes.io/name=baton-operator']);
  await readyOperators();
  await change({ update: { revisionHistoryLimit: 1 } });
  expect((await until('a new operator', () => true)).status.departures).toEqual(departures);

  await change({ restartedAt: null });
  expect(await membersAtRest()).toEqual([0, 1]);
  expect([await ask(0, 'get', 'recipients'), await ask(0, 'get', 'session')]).toEqual(['', 'open']);
  expect(await warnings()).toBe('');
});

test('a revision that fails takes no member down, and the next spec takes over', async () => {
  await change({ template: templateWith('--no-such-flag', 'yes') });
  await until('a blocked rollout', (set) => faultOf(set, 'UpToDate')?.reason === 'RolloutBlocked');
  expect(await routedTo()).toEqual([0, 1]);
  await change({ template: templateWith() });
  expect(await membersAtRest()).toEqual([0, 1]);
});

test('scaling in drains, until the deadline and no longer', async () => {
  await change({ update: { drainDeadlineSeconds: 10 } });
  await kubectl(['scale', 'bms/front', '--replicas=1']);
  await until('a drain', (set) => faultOf(set, 'UpToDate')?.reason === 'Draining');
  expect(await membersAtRest()).toEqual([1]);
  expect(await warnings()).toContain('DrainTimedOut');
});

test('a deleted pod is drained while another takes its place', async () => {
  await ask(1, 'del', 'recipients');
  await kubectl(['delete', 'pod', 'front-1', '--wait=false']);
  await waitFor('a drain to the new member', () => ask(1, 'get', 'recipients'));
  await ask(1, 'del', 'session');
  expect(await membersAtRest()).toEqual([6]);
});
