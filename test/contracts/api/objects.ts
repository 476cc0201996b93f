import { postgresEngine } from '../../../src/engines/postgres/definition.ts';
import type { Kind } from '../../../src/kube/kinds.ts';
import { disruptionBudgets, leases, pods, secrets, services } from '../../../src/kube/kinds.ts';
import type { DisruptionBudget, KubeObject, Lease, ObjectMeta, Pod, PodSpec } from '../../../src/kube/objects.ts';
import type { ApiSubject } from './subject.ts';

type Metadata = Partial<ObjectMeta>;

/** As the first process of its container it ignores SIGTERM, and so lasts its whole grace period. */
const STUBBORN = { name: 'main', image: postgresEngine.spec.versions[0].image, command: ['sleep', '600'] };

/** Creates the smallest valid objects of built-in kinds. */
export function creator({ client, namespace }: ApiSubject) {
  const create = <T extends KubeObject>(kind: Kind<T>, name: string, metadata: Metadata, rest: object): Promise<T> => {
    const type = { apiVersion: kind.apiVersion, kind: kind.kind };
    return client.create(kind, { ...type, metadata: { name, namespace, ...metadata }, ...rest } as T);
  };
  return {
    secret: (name: string, metadata: Metadata = {}) => create(secrets, name, metadata, {}),
    /** It has a status that no controller writes, so its version changes only when a test changes it. */
    service: (name: string, metadata: Metadata = {}) =>
      create(services, name, metadata, {
        spec: { clusterIP: 'None', ipFamilyPolicy: 'SingleStack', ports: [{ port: 80 }] },
      }),
    lease: (name: string, spec: Lease['spec'] = {}, metadata: Metadata = {}) =>
      create(leases, name, metadata, { spec }),
    budget: (name: string, spec: DisruptionBudget['spec'], metadata: Metadata = {}) =>
      create(disruptionBudgets, name, metadata, { spec }),
    pod: (name: string, metadata: Metadata = {}, spec: Partial<PodSpec> = {}): Promise<Pod> =>
      create(pods, name, metadata, { spec: { containers: [STUBBORN], terminationGracePeriodSeconds: 25, ...spec } }),
  };
}

export const withMetadata = <T extends KubeObject>(object: T, metadata: Metadata): T => ({
  ...object,
  metadata: { ...object.metadata, ...metadata },
});
