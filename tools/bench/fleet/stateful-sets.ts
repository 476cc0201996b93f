/** As many pods and claims under Kubernetes' own controller, which has no Service, Secret or leader to see to. */
import type { Kind } from '../../../src/kube/kinds.ts';
import type { KubeObject } from '../../../src/kube/objects.ts';
import { api } from '../../testbed/api.ts';
import type { FleetFigures } from './figures.ts';
import { keyTo, refTo } from './namespaces.ts';
import { watch } from './nodes.ts';
import { countWrites, startController } from './programs.ts';
import { forEach, untilAll } from './progress.ts';

type StatefulSet = KubeObject & { spec: object; status?: { readyReplicas?: number } };

const statefulSets: Kind<StatefulSet> = {
  apiVersion: 'apps/v1',
  kind: 'StatefulSet',
  plural: 'statefulsets',
  namespaced: true,
};

function setNamed(name: string): StatefulSet {
  const labels = { app: name };
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '10Gi' } } };
  const engine = { name: 'engine', image: 'none', volumeMounts: [{ name: 'data', mountPath: '/data' }] };
  return {
    apiVersion: statefulSets.apiVersion,
    kind: statefulSets.kind,
    metadata: refTo(name),
    spec: {
      replicas: 3,
      podManagementPolicy: 'Parallel',
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { automountServiceAccountToken: false, containers: [engine] } },
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
    },
  };
}

export async function measureStatefulSets(size: number): Promise<FleetFigures> {
  const client = api();
  const found = watch(client, statefulSets);
  const controller = startController('statefulset');
  async function converge(names: string[]): Promise<void> {
    const isReady = (name: string): boolean => found.get(keyTo(name))?.status?.readyReplicas === 3;
    await Promise.all([
      forEach(names, (name) => client.create(statefulSets, setNamed(name))),
      untilAll('StatefulSets are ready', names, isReady),
    ]);
  }
  await converge(['probe-0']);
  const [since, cpuBefore, writes] = [performance.now(), controller.usage.cpuSeconds, countWrites(':controllers')];
  await converge(Array.from({ length: size }, (_, index) => `c-${index}`));
  const { usage } = controller;
  const ms = performance.now() - since;
  return { convergence: { ms, usage: { ...usage, cpuSeconds: usage.cpuSeconds - cpuBefore }, writes: writes() } };
}
