/** What the peers share: three pods with a claim each, one to a node. */
import { pods } from '../../src/kube/kinds.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { isPodReady } from '../../src/members/facts.ts';
import { api, kubectl } from '../testbed/api.ts';
import { waitFor } from '../../src/check/waiting.ts';

export const MEMBERS = 3;

export const downward = (name: string, fieldPath: string): object => ({ name, valueFrom: { fieldRef: { fieldPath } } });

export class PeerSet {
  readonly name: string;
  readonly labels: Record<string, string>;

  constructor(name: string) {
    this.name = name;
    this.labels = { peer: name };
  }

  object(apiVersion: string, kind: string, body: object, name = this.name): object {
    return { apiVersion, kind, metadata: { name, labels: this.labels }, ...body };
  }

  /** Each container gets its claim at /data. */
  async create(podSpec: { containers: object[] } & Record<string, unknown>, others: object[]): Promise<void> {
    const { name, labels } = this;
    const selector = { matchLabels: labels };
    const containers = podSpec.containers.map((one) => ({
      ...one,
      volumeMounts: [{ name: 'data', mountPath: '/data' }],
    }));
    const apart = [{ labelSelector: selector, topologyKey: 'kubernetes.io/hostname' }];
    const affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: apart } };
    const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '10Gi' } } };
    const spec = {
      replicas: MEMBERS,
      selector,
      serviceName: `${name}-members`,
      podManagementPolicy: 'Parallel',
      template: { metadata: { labels }, spec: { ...podSpec, enableServiceLinks: false, containers, affinity } },
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
    };
    const members = { clusterIP: 'None', publishNotReadyAddresses: true, selector: labels };
    const items = [
      ...others,
      this.object('v1', 'Service', { spec: members }, spec.serviceName),
      this.object('apps/v1', 'StatefulSet', { spec }),
    ];
    await kubectl(['create', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  }

  pods(): Promise<Pod[]> {
    return api().list(pods, { namespace: 'default', labelSelector: `peer=${this.name}` });
  }

  untilReady(): Promise<Pod[]> {
    return waitFor(`the pods of ${this.name}`, async () => {
      const found = await this.pods();
      return found.filter((pod) => isPodReady(pod) && !pod.metadata.deletionTimestamp).length === MEMBERS && found;
    });
  }

  async remove(): Promise<void> {
    // What runs in the pods may write objects until they are gone.
    for (const kinds of ['statefulset,pod', 'pvc,service,endpoints,serviceaccount,role,rolebinding'])
      await kubectl(['delete', kinds, '-l', `peer=${this.name}`]);
  }
}
