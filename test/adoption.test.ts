import { describe, expect, test } from 'vitest';
import { planChecks } from '../src/adoptions/checks.ts';
import { planSteps } from '../src/adoptions/steps.ts';
import { World } from '../src/cli/forecast/world.ts';
import { encodeFields } from '../src/control/secrets.ts';
import { Timers } from '../src/control/timers.ts';
import { controllerReference } from '../src/kube/objects.ts';
import { planLeadership } from '../src/members/leadership/plan.ts';
import { observe } from '../src/members/observe.ts';
import { planPresence } from '../src/members/presence.ts';
import { namedSource } from '../src/members/source.ts';

const NOW = new Date('2030-01-01T00:10:00Z');
const installation = { agentImage: 'agent' };
const lineage = [{ epoch: 0, start: '0' }];
const ready = { phase: 'Running', podIP: '10.0.0.1', conditions: [{ type: 'Ready', status: 'True' }] };

const object = (kind, name, metadata = {}, rest = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, namespace: 'ns', uid: name, ...metadata },
  ...rest,
});
const consent = { labels: { 'baton.dev/adopt': 's' } };
const statefulSet = object('StatefulSet', 'old', consent, { spec: { replicas: 3 } });
const oldClaim = (n) =>
  object(
    'PersistentVolumeClaim',
    `c-${n}`,
    {},
    { spec: { resources: { requests: { storage: '1Gi' } } }, status: { phase: 'Bound' } },
  );
const oldPod = (n, metadata = {}) =>
  object(
    'Pod',
    `old-${n}`,
    { ownerReferences: [controllerReference(statefulSet)], labels: { app: 'old', n: String(n) }, ...metadata },
    {
      spec: {
        containers: [{ ports: [{ name: 'sql', containerPort: 5432 }] }],
        volumes: [{ name: 'v', persistentVolumeClaim: { claimName: `c-${n}` } }],
      },
      status: ready,
    },
  );
const service = (name, selector) =>
  object('Service', name, consent, { spec: { selector, ports: [{ port: 5432, targetPort: 'sql' }] } });
const premisesWith = (change = {}) => ({
  statefulSet,
  pods: [0, 1, 2].map((n) => oldPod(n)),
  claims: [0, 1, 2].map(oldClaim),
  services: [service('rw', { n: '0' }), service('ro', { n: '1' })],
  budgets: [],
  ...change,
});

/** `heard` has what the agent of each member that has a pod says. */
function snapshotOf({ status = {}, spec = {}, heard = {}, others = [] } = {}) {
  const set = object(
    'MemberSet',
    's',
    {},
    {
      spec: {
        driver: 'postgres',
        bootstrap: { adopt: { statefulSet: 'old' } },
        template: {
          spec: { containers: [{ name: 'engine', command: ['engine'] }], securityContext: { runAsUser: 999 } },
        },
        volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: {} }],
        ...spec,
      },
      status,
    },
  );
  const own = (name) => ({
    labels: { 'baton.dev/member-set': 's', 'baton.dev/member': name, 'baton.dev/role': 'follower' },
    ownerReferences: [controllerReference(set)],
  });
  const pods = Object.keys(heard).map((name) => object('Pod', name, own(name), { spec: {}, status: ready }));
  const { sources } = new World([set, object('Secret', 's-keyring'), ...pods, ...others]);
  const usual = {
    data: 'intact',
    state: 'follower',
    engine: 'up',
    ready: true,
    streaming: true,
    record: status.record,
  };
  const hear = ({ metadata: { name } }) => ({
    contact: 'heard',
    observation: { ...usual, volumeId: name, ...heard[name] },
  });
  return observe(set, sources, hear, NOW);
}

const verbsOf = ({ effects }) => effects.map(({ verb, object: { metadata } }) => `${verb} ${metadata.name}`);

describe('before anything changes', () => {
  /** Plays the scouts, until the operator asks for no more of them. */
  function check(reportOf, premises = premisesWith(), finishedAt = NOW.toISOString()) {
    for (const pods = [...premises.pods]; ;) {
      const step = planChecks(snapshotOf(), { statefulSet: 'old' }, { ...premises, pods }, installation);
      const made = step.effects.filter(({ verb }) => verb === 'create').map((effect) => effect.object);
      if (made.length === 0) return step;
      for (const scout of made) {
        const [, n, user] = /-(\d)-scout-(\d+)/.exec(scout.metadata.name).map(Number);
        const message = JSON.stringify({ obstacles: [], notes: [], ...reportOf(n, user) });
        pods.push({
          ...scout,
          status: { phase: 'Succeeded', containerStatuses: [{ state: { terminated: { message, finishedAt } } }] },
        });
      }
    }
  }
  const sound = (n, user) => ({ directory: 'pg', user, leads: n === 0, history: 'one' });

  test('the set makes no claim of its own', () => {
    expect(planPresence(snapshotOf(), { installation })).toEqual([]);
  });

  test("a second scout reads the data as its owner, and the plan has each Service's role", () => {
    const { adoption } = check((n, user) => (user === 26 ? sound(n, user) : { user: 26 }));
    expect(adoption).toMatchObject({
      phase: 'Replacing',
      leader: 's-0',
      members: [{ user: 26 }, { user: 26 }, { user: 26 }],
    });
    expect(adoption.services).toEqual([
      { name: 'rw', serves: 'leader' },
      { name: 'ro', serves: 'followers' },
    ]);
  });

  test.each([
    ['2 primaries', (n, user) => ({ ...sound(n, user), leads: n < 2 })],
    ['no primary', (n, user) => ({ ...sound(n, user), leads: false })],
    ['pod old-2 has two', (n, user) => ({ ...sound(n, user), history: n === 2 ? 'two' : 'one' })],
    ['The group has 4 members', (n, user) => ({ ...sound(n, user), groupSize: 4 })],
    ['belongs to uid 0', () => ({ user: 0 })],
    ['left no report', () => ({ notes: 'garbled' })],
  ])('it is refused with "%s"', (words, reportOf) => {
    const step = check(reportOf);
    expect(step.adoption).toMatchObject({ phase: 'Refused', message: expect.stringContaining(words) });
    expect(step.effects).toEqual([]);
  });

  test('a label for another Cluster is no consent', () => {
    const other = { ...statefulSet, metadata: { ...statefulSet.metadata, labels: { 'baton.dev/adopt': 't' } } };
    expect(check(sound, premisesWith({ statefulSet: other })).adoption).toMatchObject({
      phase: 'AwaitingConsent',
      unlabelled: [{ name: 'old' }],
    });
  });

  test('what the scouts saw long ago is read again', () => {
    const step = check(sound, premisesWith(), '2030-01-01T00:00:00Z');
    expect([step.adoption.phase, ...verbsOf(step)]).toEqual([
      'Checking',
      ...[0, 1, 2].map((n) => `delete s-${n}-scout-999`),
    ]);
  });
});

const record = {
  format: 1,
  datasetId: 'd',
  epoch: 0,
  serial: 3,
  members: ['s-0', 's-1', 's-2'],
  copies: 2,
  earlier: [],
  lineage,
  volumes: { 's-0': 's-0', 's-1': 's-1', 's-2': 's-2' },
  change: { kind: 'ColdStart', cause: 'Source', from: 'the source' },
};
const planIn = (phase) => ({
  format: 1,
  phase,
  statefulSet: { name: 'old', uid: 'old' },
  members: [0, 1, 2].map((n) => ({
    name: `s-${n}`,
    claims: [{ name: `c-${n}`, volume: 'data' }],
    pod: { name: `old-${n}`, address: '10.0.0.1' },
    directory: 'pg',
  })),
  leader: 's-0',
  services: [{ name: 'rw', serves: 'leader' }],
});

describe('once the plan is fixed', () => {
  function step(phase, old, heard = {}, premises = {}, spec = {}) {
    const adoption = planIn(phase);
    const isTaken = (n) => `s-${n}` in heard;
    const claims = [0, 1, 2].map((n) =>
      isTaken(n) ? object('PersistentVolumeClaim', `c-${n}`, { labels: { 'baton.dev/member-set': 's' } }) : oldClaim(n),
    );
    const found = premisesWith({ statefulSet: undefined, pods: old, claims, ...premises });
    const planned = planSteps(snapshotOf({ status: { adoption, record }, heard, spec }), adoption, found);
    return [planned.adoption.phase, ...verbsOf(planned)];
  }
  const [leader, one, two] = [0, 1, 2].map((n) => oldPod(n));
  const followers = { 's-1': {}, 's-2': {} };

  test('nothing is evicted or taken while the StatefulSet could make a pod again', () => {
    expect(step('Replacing', [leader, one], {}, { statefulSet })).toEqual(['Replacing', 'delete old']);
    expect(step('Replacing', [one], {}, { statefulSet: object('StatefulSet', 'old', { uid: 'new' }) })).toEqual([
      'Replacing',
    ]);
  });

  test('a claim is taken only once its pod is gone, and the next pod waits for that member', () => {
    expect(step('Replacing', [leader, one, two])).toEqual(['Replacing', 'evict old-2']);
    expect(step('Replacing', [leader, one, oldPod(2, { deletionTimestamp: 'soon' })])).toEqual(['Replacing']);
    expect(step('Replacing', [leader, one])).toEqual(['Replacing', 'patch c-2']);
    expect(step('Replacing', [leader, one], { 's-2': { streaming: false } })).toEqual(['Replacing']);
    expect(step('Replacing', [leader, one], { 's-2': {} })).toEqual(['Replacing', 'evict old-1']);
  });

  test('a smaller size waits for the end', () => {
    expect(step('Replacing', [leader, one], {}, {}, { replicas: 1 })).toEqual(['Replacing', 'patch c-2']);
  });

  test('the leader goes only when a member is ready for that', () => {
    expect(step('Replacing', [leader], followers)).toEqual(['HandingOver']);
    expect(step('HandingOver', [leader], followers)).toEqual(['HandingOver']);
    expect(step('HandingOver', [leader], { ...followers, 's-2': { sourceStage: 'ready' } })).toEqual([
      'HandingOver',
      'evict old-0',
    ]);
  });

  test('if the leader goes by itself, the rest go at once', () => {
    expect(step('Replacing', [one, two])).toEqual(['TakingOver', 'evict old-1', 'evict old-2', 'patch c-0']);
  });
});

describe('the takeover', () => {
  function next(status, heard, more = {}) {
    const { effects, wait } = planLeadership(
      { ...snapshotOf({ status, heard }), ...more },
      new Timers(undefined, 0),
      'new',
    );
    return effects.find(({ verb }) => verb === 'writeStatus')?.object.status.record ?? wait?.reason;
  }
  const complete = { 's-1': {}, 's-2': { sourceStage: 'complete' } };

  test("needs the old leader's pod to be deleted, and a member with its last write or its claim", () => {
    const adoption = planIn('TakingOver');
    expect(next({ record, adoption: planIn('HandingOver') }, complete)).toBeUndefined();
    expect(next({ record, adoption }, { 's-1': {}, 's-2': {} })).toBeUndefined();
    expect(next({ record, adoption }, complete)).toMatchObject({ epoch: 1, change: { from: 's-2' } });
    expect(next({ record, adoption }, { 's-0': { state: 'sealed' }, 's-2': {} })).toMatchObject({
      epoch: 1,
      change: { from: 's-0' },
    });
  });

  test('elects nobody without that member, although the others are a majority', () => {
    const bumped = { ...record, epoch: 1, change: { kind: 'ColdStart', cause: 'Takeover', from: 's-0' } };
    const sealed = (position) => ({ state: 'sealed', seal: { position, lineage } });
    expect(next({ record: bumped }, { 's-1': sealed('5'), 's-2': sealed('5') })).toBe('WaitingForSeals');
    expect(next({ record: bumped }, { 's-0': sealed('9'), 's-2': sealed('5') })).toMatchObject({ leader: 's-0' });
    expect(next({ record: bumped }, { 's-0': sealed('0'), 's-2': sealed('5') })).toMatchObject({ leader: 's-0' });
    const named = { ...bumped, change: { ...bumped.change, to: 's-0' } };
    expect(next({ record: named }, { 's-0': sealed('4'), 's-2': sealed('5') })).toMatchObject({ leader: 's-0' });
  });

  test('from a source that Baton cannot stop, needs a request and every member with data', () => {
    const requests = [{ switchover: { epoch: 0, from: 'the source' } }];
    const all = { 's-1': complete['s-2'], 's-2': complete['s-2'] };
    expect(next({ record }, all)).toBeUndefined();
    expect(next({ record }, complete, { requests })).toBe('WaitingForSource');
    expect(next({ record }, all, { requests })).toMatchObject({ epoch: 1 });
  });

  test('does not follow from a status that was lost', () => {
    expect(next({}, { 's-1': { record }, 's-2': { record } })).toMatchObject({ epoch: 0, serial: 4 });
  });
});

test.each([
  [{ username: 'u' }, 'key host'],
  [{ host: 'h\n', username: 'u' }, 'key host'],
  [{ host: 'h:5432', username: 'u' }, 'key port'],
  [{ host: 'a,b', username: 'u' }, 'key host'],
  [{ host: 'h', username: 'u', port: '5432x' }, 'key port'],
  [{ host: 'h', username: 'u', password: 'p\n' }, 'key password'],
  [{ host: 'h', username: 'u', sslmode: 'verify-ca' }, 'key ca.crt'],
  [{ host: 'h', username: 'u', sslmode: 'allow' }, 'key sslmode'],
])('a source of %j is refused', (fields, words) => {
  const others = [object('Secret', 'far', {}, { data: encodeFields(fields) })];
  expect(
    namedSource(snapshotOf({ spec: { bootstrap: { replicate: { secretName: 'far' } } }, others })).obstacle,
  ).toContain(words);
});
