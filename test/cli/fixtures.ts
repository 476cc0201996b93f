import { LABEL } from '../../src/api/names.ts';
import { API_VERSION } from '../../src/api/schema.ts';
import { componentsOf } from '../../src/clusters/component.ts';
import { renderMemberSet } from '../../src/clusters/member-set.ts';
import { judge } from '../../src/clusters/validation.ts';
import { conditionsOf } from '../../src/control/conditions.ts';
import { controllerReference } from '../../src/kube/objects.ts';
import { ownedMetadata } from '../../src/members/labels.ts';
import { MockApi } from './mock-api.ts';

export const MEMBERS = ['orders-db-0', 'orders-db-1', 'orders-db-2'];

const metadataOf = (name) => ({ name, namespace: 'default', uid: name, generation: 1 });

const engine = {
  apiVersion: API_VERSION,
  kind: 'Engine',
  metadata: { name: 'sql' },
  spec: {
    defaultVersion: '15',
    versions: [{ version: '15.10', image: 'sql:15.10' }],
    components: {
      db: {
        driver: 'postgres',
        command: ['sql'],
        port: 5432,
        user: 9,
        client: ['shell', '-U', 'app'],
        parameters: { pool: { type: 'integer' } },
      },
    },
  },
};

const record = {
  format: 1,
  datasetId: 'd',
  epoch: 4,
  serial: 9,
  leader: MEMBERS[0],
  members: MEMBERS,
  copies: 2,
  earlier: [],
  volumes: Object.fromEntries(MEMBERS.map((name) => [name, name])),
  lineage: [],
  change: { kind: 'ColdStart', cause: 'Start', detail: '', from: MEMBERS[0], at: new Date(0).toISOString(), streak: 1 },
};

function observationOf(name, down) {
  const followers = name === record.leader ? MEMBERS.slice(1) : [];
  const flags = { fenced: false, ready: true, prepared: false, leaving: false, needsRestart: false };
  const streaming = !down.includes(record.leader);
  const role = name === record.leader ? { state: 'leader', streaming: false } : { state: 'follower', streaming };
  return {
    podUid: name,
    volumeId: name,
    record,
    data: 'intact',
    engine: 'up',
    followers,
    closeFollowers: followers,
    ...flags,
    ...role,
  };
}

export const operation = (name, spec, status) => ({
  apiVersion: API_VERSION,
  kind: 'Operation',
  metadata: metadataOf(name),
  spec: { target: { name: 'orders' }, ...spec },
  status,
});

/** A mock with the Cluster orders, led by orders-db-0. Members that are `down` do not answer. */
export async function mockWithCluster(down = []) {
  const cluster = { apiVersion: API_VERSION, kind: 'Cluster', metadata: metadataOf('orders'), spec: { engine: 'sql' } };
  const { pinned } = judge(cluster, [engine]);
  const set = renderMemberSet(componentsOf(cluster, engine, pinned)[0], undefined);
  set.metadata = { ...set.metadata, ...metadataOf('orders-db') };
  const fault = down.length > 0 ? { reason: 'NoQuorum', message: 'Too few members answer.' } : undefined;
  const conditions = conditionsOf(set, { Available: fault, Degraded: fault }, new Date());
  const summary = {
    leader: fault ? undefined : record.leader,
    members: MEMBERS.map((name) => ({
      name,
      role: name === record.leader ? 'leader' : 'follower',
      ready: !fault,
      revision: 'r',
    })),
    durability: 'Required',
    replicas: 3,
    readyReplicas: fault ? 0 : 3,
    updateRevision: 'r',
  };
  const common = { observedGeneration: 1, conditions };
  set.status = { ...common, ...summary, record, servedEpoch: 4, hasBeenReady: true };
  cluster.status = { ...common, phase: fault ? 'Failed' : 'Running', pinned, components: { db: summary } };
  const belongings = MEMBERS.flatMap((name, index) => {
    const labels = { ...ownedMetadata(set, name).labels, [LABEL.member]: name, [LABEL.volume]: 'data' };
    const metadata = { ...metadataOf(name), labels, ownerReferences: [controllerReference(set)] };
    const status = { phase: 'Running', podIP: `192.0.2.${index}`, conditions: [{ type: 'Ready', status: 'True' }] };
    return [
      { apiVersion: 'v1', kind: 'Pod', metadata, spec: { nodeName: `n${index}` }, status },
      {
        apiVersion: 'v1',
        kind: 'PersistentVolumeClaim',
        metadata: { ...metadataOf(`data-${name}`), labels },
        spec: {},
      },
    ];
  });
  const mock = await MockApi.start([engine, cluster, set, ...belongings]);
  // Past 2^53, where a number would round the lag away.
  const positionAt = (behind) => String(2n ** 60n - behind);
  const figures = [
    { position: positionAt(0n), followers: [{ name: MEMBERS[1], position: positionAt(3n) }] },
    { position: positionAt(900n) },
    { position: positionAt(2048n) },
  ];
  for (const [index, name] of MEMBERS.entries()) {
    if (down.includes(name)) continue;
    mock.pages[`${name}/observation`] = observationOf(name, down);
    mock.pages[`${name}/replication`] = { ...figures[index], unit: 'bytes' };
    mock.pages[`${name}/log`] = `first of ${index}\n\nlast of ${index}\n`;
  }
  return mock;
}
