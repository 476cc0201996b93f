import { expect, test } from 'vitest';
import { clusters } from '../../src/api/cluster.ts';
import { memberSets } from '../../src/api/member-set.ts';
import { rbdMirrors } from '../../src/api/rbd-mirror.ts';
import { operatorRules } from '../../src/install/rights.ts';
import { kindOf, pods, serviceAccounts, services, statefulSets } from '../../src/kube/kinds.ts';
import { controllerReference } from '../../src/kube/objects.ts';
import { ApiError } from '../../src/kube/transport.ts';
import { ClusterScenario } from './world/scenario.ts';
import { CLUSTER, SET } from './world/world.ts';

/** The first write of each kind loses a race, after which the operator reads the object. */
function loseFirstRaces({ operators }) {
  const lost = new Set();
  const request = ({ verb, kind }) => {
    if (['get', 'list', 'evict'].includes(verb) || ['events', 'leases'].includes(kind.plural) || lost.has(kind))
      return undefined;
    lost.add(kind);
    return { refuseWith: new ApiError(409, 'Conflict', 'it has changed') };
  };
  for (const operator of operators) operator.faults = { request };
}

test('the operator uses every right that it is granted, and needs no other (simulated)', async () => {
  const world = await ClusterScenario.converged({ resources: { requests: { cpu: '1' } } });
  const { api } = world.stage;
  const step = async (kind, ref, spec) => {
    api.patch(kind, ref, { spec });
    await world.passes(15_000);
  };
  const create = (apiVersion, kind, name, rest) => {
    const object = { apiVersion, kind, metadata: { name, namespace: 'ns' }, ...rest };
    api.create(kind === 'RbdMirror' ? rbdMirrors : kind === 'MemberSet' ? memberSets : kindOf(object), object);
  };
  loseFirstRaces(world);

  for (const ask of [
    { restart: {}, ttlSecondsAfterFinished: 5 },
    { rotateCredentials: {} },
    { expandVolume: { size: '20Gi' } },
    { scale: { replicas: 4 } },
  ])
    await world.ends(world.requests.submit(ask));
  for (const networkPolicy of [{}, { from: [{ podSelector: {} }] }, null])
    await step(clusters, CLUSTER, { networkPolicy });
  const backup = { repository: { s3: { bucket: 'b' } }, schedule: '0 3 29 2 *', retention: '1d' };
  await step(clusters, CLUSTER, { stopped: true, retention: { whenDeleted: 'Delete' }, identity: {}, backup });
  api.patch(serviceAccounts, { name: 'db-baton', namespace: 'ns' }, { metadata: { ownerReferences: null } });
  // The promises that the scenario checks are for one Cluster that stays.
  const run = () => world.stage.clock.run(15_000);

  api.patch(clusters, CLUSTER, { spec: { stopped: null } });
  await run();
  await run();
  world.bucket.backups.length = 0;
  api.patch(clusters, CLUSTER, { spec: { backup: { retention: '2d' } } });
  for (const { metadata, spec } of api.list(pods)) {
    const containerStatuses = [{ name: 'engine', resources: spec.containers[0].resources }];
    api.patchStatus(pods, metadata, { status: { containerStatuses } });
  }
  api.patch(clusters, CLUSTER, { spec: { components: { postgres: { resources: { requests: { cpu: '2' } } } } } });
  const model = api.get(services, SET);
  api.create(services, { ...model, metadata: { ...model.metadata, name: 'unwanted', resourceVersion: undefined } });
  await run();
  const { spec } = world.set;
  api.remove(clusters, CLUSTER);
  await run();
  create(memberSets.apiVersion, 'MemberSet', 'own', {
    spec: { ...spec, stopped: true, retention: { whenDeleted: 'Delete' } },
  });
  const old = { labels: { 'baton.dev/adopt': 'heir' }, name: 'old', namespace: 'ns' };
  const statefulSet = api.create(statefulSets, {
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: old,
    spec: { replicas: 1 },
  });
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'old' } }];
  const metadata = { name: 'old-0', namespace: 'ns', ownerReferences: [controllerReference(statefulSet)] };
  api.create(pods, {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata,
    spec: { nodeName: 'elsewhere', containers: [{ name: 'old' }], volumes },
  });
  api.patchStatus(pods, metadata, { status: { phase: 'Running', podIP: '10.9.9.9' } });
  const { template, volumeClaimTemplates } = spec;
  create(memberSets.apiVersion, 'MemberSet', 'heir', {
    spec: { template, volumeClaimTemplates, bootstrap: { adopt: { statefulSet: 'old' } } },
  });
  create('ceph.rook.io/v1', 'CephCluster', 'rook');
  create(rbdMirrors.apiVersion, 'RbdMirror', 'dr', { spec: { ceph: { rookCluster: 'rook' } } });
  await run();

  const used = new Set(world.operators.flatMap(({ rightsUsed }) => [...rightsUsed]));
  const { served, cluster, own } = operatorRules;
  const granted = [...served, ...cluster, ...own].flatMap(({ resources, verbs }) =>
    resources.flatMap((resource) => verbs.map((verb) => `${verb} ${resource}`)),
  );
  expect([...used].toSorted()).toEqual(granted.toSorted());
});
