/** Manifests with the API server's verdict. Unit tests hold `validate` to it, and a lab test holds the server to it. */
import { readFileSync } from 'node:fs';

const manifest = (kind, spec, metadata = { name: 'tried' }) =>
  JSON.stringify({ apiVersion: 'baton.dev/v1alpha1', kind, metadata, spec }, undefined, 2);
const head = (kind = 'Cluster') => `apiVersion: baton.dev/v1alpha1\nkind: ${kind}\nmetadata: {name: tried}\n`;
const cluster = (yaml) => `${head()}spec:\n  engine: postgres\n  ${yaml}\n`;
const component = (yaml) => cluster(`components: {postgres: {${yaml}}}`);
const named = (metadata) => manifest('Cluster', { engine: 'postgres' }, { name: 'tried', ...metadata });
const operation = (yaml) => `${head('Operation')}spec:\n  target: {name: orders}\n  ${yaml}\n`;

const exec = { exec: { command: ['true'] } };
const template = { spec: { containers: [{ name: 'engine', image: 'any', command: ['any'] }] } };
const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: {} }];
const memberSet = (spec, name = 'tried') =>
  manifest('MemberSet', { template, volumeClaimTemplates, ...spec }, { name });
const stateless = (spec) => memberSet({ stateless: true, volumeClaimTemplates: undefined, ...spec });
const probed = (roles, more = {}) => ({ roles, actions: { roleProbe: exec, ...more } });
const leader = { name: 'a', leader: true };
const engine = (components) =>
  manifest('Engine', { defaultVersion: '1', versions: [{ version: '1', image: 'any' }], components });
const mirror = (spec) => manifest('RbdMirror', { ceph: { rookCluster: 'rook-ceph' }, ...spec });
const onMirror = (verb) => manifest('Operation', { target: { kind: 'RbdMirror', name: 'dr' }, ...verb });
const runtime = { command: ['any'], port: 1, user: 1 };

/** Each is read into the same spec by kubectl and by `baton`. */
export const ACCEPTED = [
  cluster('version: "15.20"'),
  cluster('paused: yes\n  stopped: n\n  version:\n  unknown: null'),
  cluster('restartedAt: 2026-01-01T00:00:00Z'),
  cluster('restartedAt: 1:30'),
  cluster('restartedAt: !!str 1.10'),
  cluster('restartedAt: >\n    a\n    b').replaceAll('\n', '\r\n'),
  cluster('engine: valkey'),
  cluster('<<: {engine: valkey}'),
  `${head()}spec:\n  <<: [{engine: valkey}, {engine: etcd, paused: true}]\n  paused: false\n`,
  `${cluster('')}status: {phase: Unheard}\n`,
  `\uFEFF${cluster('')}---\n---\n# nothing\n`,
  component('replicas: 3.0, storage: {size: 1e10}, resources: {requests: &r {cpu: "0.5", memory: 1Gi}, limits: *r}'),
  component('parameters: {max_connections: 0100, synchronous_commit: }, failover: {detectionSeconds: 0x10}'),
  component('scheduling: {affinity: {any: [1_000, 08, .5, 1., 1e, e3, _1, yEs, 0b11, 0o17, -010, +1], on: 1, 5: 2}}'),
  named({ labels: { 'example.com/a': '' }, annotations: { 'Example.com/a': 'b c' } }),
  operation('restart: {}'),
  operation('scale: {retire: [orders-postgres-1]}'),
  operation('reconfigure: {component: postgres, reset: [work_mem]}'),
  cluster('bootstrap: {adopt: {claimSelector: {matchExpressions: [{key: a, operator: Exists}]}}}'),
  memberSet({}),
  memberSet({ bootstrap: { adopt: { statefulSet: 'old' } } }),
  memberSet(probed([leader, { name: 'b', voter: false }], { switchover: exec })),
  memberSet({ driver: 'etcd', roles: [{ name: 'follower', access: 'ReadOnly' }], retire: ['tried-1'] }),
  memberSet({ driver: 'postgres', durability: 'Async', services: [{ name: 'x', roles: ['leader'] }] }),
  memberSet({ template: { ...template, metadata: { labels: { 'example.com/a': 'c' } } } }),
  stateless({ replicas: 0, update: { maxSurge: '100%', maxUnavailable: 0 }, dependsOn: 'other', version: '1.2' }),
  operation('rebalance: {relativeSessionThreshold: "1.05"}'),
  mirror({ count: 2, image: '', peers: { secretNames: ['site-a'] } }),
  onMirror({ promote: { pool: 'a pool', images: ['--force', 'é'], force: true } }),
  engine({ tried: runtime }),
  engine({ tried: runtime, edge: { ...runtime, stateless: true, dependsOn: 'tried' } }),
  readFileSync('examples/zookeeper-engine.yaml', 'utf8').replace('name: zookeeper', 'name: tried'),
];

/** With what `validate` says. */
export const REFUSED = [
  [mirror({ count: 0 }), 'spec.count: '],
  [onMirror({ demote: { pool: 'rbd', images: ['other/disk'] } }), 'spec.demote.images[0]: '],
  [cluster('version: 15.10'), 'spec.version: without quotes, 15.10 is read as a number. Write "15.10".'],
  [cluster('version: 15'), 'Write "15".'],
  [cluster('version: v15'), 'Write a value that matches'],
  [cluster('restartedAt: no'), 'no is read as a boolean. Write "no".'],
  [cluster(`restartedAt: ${'x'.repeat(65)}`), 'at most 64 characters'],
  [cluster('paused: "true"'), 'Remove the quotes.'],
  [cluster('pasued: true'), 'spec.pasued: unknown field. Did you mean paused?'],
  [cluster('replicas: 3'), 'put it in spec.components.NAME?'],
  [cluster('constructor: 1'), 'spec.constructor: unknown field'],
  [cluster('__proto__: {paused: true}'), 'spec.__proto__: unknown field'],
  [cluster('components: [postgres]'), 'expected a mapping, but found a list'],
  [cluster('components: {post-gres: {}}'), "with no '-'"],
  [cluster(`components: {${'abcdefghi'.replaceAll(/./g, '$&: {}, ')}}`), 'has 9 entries. Give at most 8.'],
  [cluster('paused: *nowhere'), '*nowhere has no anchor'],
  [cluster('restartedAt: {{ now }}'), 'render it first'],
  [cluster('restartedAt: .inf'), 'Put it in quotes'],
  [cluster('\tpaused: true'), 'not valid YAML'],
  [`${cluster('')}status: {bogus: 1}\n`, 'status.bogus: unknown field'],
  [`${cluster('')}--- {}\n`, 'holds --- alone'],
  [cluster('').replace('kind: ', 'kind:\u00a0'), 'no-break space'],
  [cluster('').replace('  engine', '\u00a0\u00a0engine'), 'no-break space'],
  [`\`\`\`yaml\n${cluster('')}\`\`\`\n`, 'Markdown'],
  [head(), 'spec: is required'],
  [`${head()}spec: {}\n`, 'spec.engine: is required'],
  [`${head('Clustre')}spec: {}\n`, 'Did you mean Cluster?'],
  [cluster('').replace('v1alpha1', 'v1'), 'Write baton.dev/v1alpha1.'],
  [cluster('').replace('baton.dev', 'baton.io'), 'Write baton.dev/v1alpha1.'],
  [cluster('').replace('apiVersion', 'apiversion'), 'Did you mean apiVersion?'],
  [`[${named({})}]`, 'the items of a List'],
  ['# nothing\n', 'holds no object'],
  [component('replicas: 16'), '1 to 15 replicas'],
  [component('replicas: 1.5'), 'expected a whole number'],
  [component('durability: required'), 'Did you mean Required?'],
  [component('storage: {size: 10GB}'), 'write a Kubernetes quantity'],
  [component('storage: {size: -1Gi}'), 'write a Kubernetes quantity'],
  [component('resources: {limits: {cpu: 0.5}}'), 'Write "0.5".'],
  [component('retire: [null]'), 'retire[0]: expected text'],
  [named({ name: 'Orders' }), 'metadata.name: not a valid name'],
  [named({ name: 'a.b' }), 'metadata.name: becomes part of Service names'],
  [named({ name: 'a'.repeat(41) }), 'at most 40 characters'],
  [named({ name: undefined, generateName: 'a-' }), 'metadata.name: is required'],
  [named({ label: {} }), 'Did you mean labels?'],
  [named({ labels: { a: 1 } }), 'Write "1".'],
  [named({ labels: { a: 'b c' } }), 'not a valid label'],
  [named({ annotations: { 'a b': 'c' } }), 'not a valid key'],
  [operation('restrat: {}'), 'Did you mean restart?'],
  [operation('stop: {now: true}'), 'spec.stop.now: unknown field'],
  [operation('restart: {members: []}'), 'Give at least 1.'],
  [operation('upgrade: {version: 15.10}'), 'Write "15.10".'],
];

/** Here the server and `validate` say the same. */
export const AGAINST_A_RULE = [
  [cluster('maintenanceWindow: {start: "2:30 am", durationMinutes: 60}'), 'write hours and minutes'],
  [mirror({ ceph: {} }), 'give either rookCluster or secretName'],
  [mirror({ ceph: { secretName: 'ceph' } }), 'there is no default image'],
  [operation('promote: {pool: rbd}'), 'are for an RbdMirror'],
  [onMirror({ stop: {} }), 'an RbdMirror takes only promote'],
  [operation('restart:'), 'give exactly one verb'],
  [operation('stop: {}\n  start: {}'), 'give exactly one verb'],
  [operation('scale: {}'), 'give replicas, retire or both'],
  [operation('reconfigure: {component: postgres}'), 'give parameters, reset or both'],
  [memberSet(probed([leader, { name: 'b', leader: true }])), 'two roles are marked as leader'],
  [memberSet(probed([leader, { name: 'a' }])), 'two roles have the same name'],
  [memberSet(probed([{ ...leader, voter: false }])), 'a leader votes'],
  [memberSet(probed([{ name: 'a' }], { switchover: exec })), 'needs a role with leader: true'],
  [memberSet(probed([leader], { memberJoin: exec })), 'judged by memberList'],
  [memberSet(probed([leader], { logSync: {} })), 'either exec or http'],
  [memberSet({ roles: [leader] }), 'learnt from actions.roleProbe'],
  [
    memberSet({ driver: 'postgres', roles: [{ name: 'follower', access: 'ReadWrite' }] }),
    'roles contradict the postgres',
  ],
  [memberSet({ driver: 'etcd', actions: { roleProbe: exec } }), 'remove driver or actions'],
  [memberSet({ driver: 'valkey', durability: 'Required' }), 'does not offer this durability'],
  [memberSet({ driver: 'postgres', volumeClaimTemplates: [] }), 'needs a volume'],
  [memberSet({ failover: { mode: 'Manual' } }), 'cannot hold a failover back'],
  [memberSet({ parameters: { a: 'b' } }), 'move them to startupParameters'],
  [memberSet({ services: [{ name: 'x', roles: ['nobody'] }] }), 'a role that is not declared'],
  [memberSet({ services: [{ name: 'x', ports: [{ port: 1 }, { port: 1 }] }] }), 'same number or name'],
  [memberSet({ services: [{ name: 'x'.repeat(20) }] }, 'a'.repeat(50)), 'it may have 62 characters'],
  [cluster('bootstrap: {adopt: {}}'), 'either statefulSet or claimSelector'],
  [cluster('bootstrap: {adopt: {claimSelector: {matchLabels: {}}}}'), 'would select every claim'],
  [cluster('bootstrap: {adopt: {statefulSet: a}, replicate: {secretName: b}}'), 'from only one place'],
  [stateless({ bootstrap: { adopt: { statefulSet: 'old' } } }), 'cannot take claims over'],
  [memberSet({ driver: 'valkey', bootstrap: { replicate: { secretName: 'a' } } }), 'follows no server outside'],
  [memberSet({ port: 7471 }), "are the agent's"],
  [memberSet({ volumeClaimTemplates: [{ metadata: { name: 'baton-run' }, spec: {} }] }), "Baton's own"],
  [memberSet({ retire: ['other-1'] }), 'names a pod that is no member'],
  [memberSet({ template: { ...template, metadata: { labels: { 'a b': 'c' } } } }), 'not a valid name'],
  [memberSet({ template: { spec: { containers: [{ name: 'main' }] } } }), "name one container 'engine'"],
  [stateless({ update: { maxSurge: 0, maxUnavailable: '0%' } }), 'both at zero'],
  [stateless({ update: { maxSurge: '101%' } }), 'a percentage from 0% to 100%'],
  [stateless({ update: { strategy: 'Serial' } }), 'has no update.strategy'],
  [stateless({ update: { drainDeadlineSeconds: 1 } }), 'does not drain'],
  [stateless({ volumeClaimTemplates }), 'has no volumes'],
  [stateless(probed([leader])), 'have no roles'],
  [stateless({ actions: { undrain: exec } }), 'undrain undoes a drain'],
  [stateless({ dependsOn: 'tried' }), 'names this very set'],
  [stateless({ stateless: undefined, driver: 'nats-leaf' }), 'name that set in dependsOn'],
  [memberSet({ replicas: 0 }), 'to run no members, set stopped'],
  [memberSet({ update: { maxSurge: 1 } }), 'are for stateless sets'],
  [memberSet({ dependsOn: 'other' }), 'only a stateless set'],
  [memberSet({ configFrom: [{ secretRef: { name: 'a' } }] }), 'takes no documents'],
  [engine({ tried: { ...runtime, stateless: true, dependsOn: 'none' } }), 'must name another component'],
  [engine({}), 'declare at least one component'],
  [
    engine({ tried: { ...runtime, ...probed([leader, { name: 'b', leader: true }]) } }),
    'two roles are marked as leader',
  ],
];
