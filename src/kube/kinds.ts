import type { Claim, DisruptionBudget, KubeEvent, KubeObject, Lease, Pod, Secret, Service } from './objects.ts';

/** Where the API serves objects of type `T`. */
export interface Kind<T extends KubeObject = KubeObject> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** Never set: it only carries `T`. */
  readonly objectType?: T;
}

function namespaced<T extends KubeObject>(apiVersion: string, kind: string, plural: string): Kind<T> {
  return { apiVersion, kind, plural, namespaced: true };
}

export const pods: Kind<Pod> = namespaced('v1', 'Pod', 'pods');
export const services: Kind<Service> = namespaced('v1', 'Service', 'services');
export const secrets: Kind<Secret> = namespaced('v1', 'Secret', 'secrets');
export const claims: Kind<Claim> = namespaced('v1', 'PersistentVolumeClaim', 'persistentvolumeclaims');
export const disruptionBudgets: Kind<DisruptionBudget> = namespaced(
  'policy/v1',
  'PodDisruptionBudget',
  'poddisruptionbudgets',
);
export const leases: Kind<Lease> = namespaced('coordination.k8s.io/v1', 'Lease', 'leases');
export const events: Kind<KubeEvent> = namespaced('v1', 'Event', 'events');
