/** `baton ui` on a mock API server, and made-up objects in every state that it shows. */
import { onTestFinished } from 'vitest';
import { LABEL } from '../../src/api/names.ts';
import { API_VERSION } from '../../src/api/schema.ts';
import { waitFor } from '../../src/check/waiting.ts';
import { conditionsOf } from '../../src/control/conditions.ts';
import { controllerReference } from '../../src/kube/objects.ts';
import { start } from './run.ts';

export async function startUi(mock) {
  const running = start('baton', ['ui'], { env: mock.env });
  onTestFinished(() => void running.child.kill('SIGKILL'));
  const printed = () => /http:\S+(?=\n)/.exec(running.output.stdout)?.[0];
  const url = await waitFor('its URL', printed, { timeoutMs: 30_000, explain: () => running.output.stderr });
  return { ...running, url };
}

export const ago = (seconds) => new Date(Date.now() - seconds * 1000);

export const lease = (renewedAt) => ({
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  metadata: { name: 'baton-operator', namespace: 'baton-system' },
  spec: { renewTime: renewedAt.toISOString() },
});

export function withOperator(mock) {
  const renew = () => mock.put(lease(new Date()));
  const timer = setInterval(renew, 1000);
  onTestFinished(() => clearInterval(timer));
  renew();
  return mock;
}

export const resource = (kind, name, spec, status, more = {}) => ({
  apiVersion: API_VERSION,
  kind,
  metadata: { name, namespace: 'default', uid: name, generation: 1, ...more },
  spec,
  status: { observedGeneration: 1, ...status },
});

/** A Cluster and its set of three. `remarks` are by their type. */
export function clusterIn(
  name,
  phase = 'Running',
  { faults = {}, remarks = {}, seconds = 300, ready = 3, spec = {}, status = {}, labels = {} } = {},
) {
  const conditions = [
    ...conditionsOf({ metadata: { generation: 1 } }, faults, ago(seconds)),
    ...Object.entries<object>(remarks).map(([type, said]) => ({
      type,
      status: 'True',
      lastTransitionTime: ago(seconds).toISOString(),
      ...said,
    })),
  ];
  const cluster = resource(
    'Cluster',
    name,
    { engine: 'postgres', ...spec },
    { phase, conditions, pinned: { version: '15.20' } },
    { labels },
  );
  const members = [0, 1, 2].map((index) => ({
    name: `${name}-db-${index}`,
    role: index ? 'follower' : 'leader',
    ready: index < ready,
    revision: 'r1',
  }));
  const summary = {
    members,
    replicas: 3,
    readyReplicas: ready,
    updateRevision: 'r1',
    hasBeenReady: true,
    leader: ready ? members[0].name : undefined,
  };
  const owned = {
    labels: { [LABEL.cluster]: name, [LABEL.component]: 'db' },
    ownerReferences: [controllerReference(cluster)],
  };
  return [
    cluster,
    resource('MemberSet', `${name}-db`, { driver: 'postgres', ...spec }, { ...summary, conditions, ...status }, owned),
  ];
}

export const outage = (message) => ({
  faults: { Available: { reason: 'FailoverUnsafe', message }, Degraded: { reason: 'MembersDown', message } },
  ready: 0,
});
