import type {
  Claim,
  Deployment,
  DisruptionBudget,
  KubeEvent,
  KubeNode,
  KubeObject,
  Lease,
  NetworkPolicy,
  PersistentVolume,
  Pod,
  Secret,
  Service,
  StatefulSet,
} from './objects.ts';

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

/** For an object whose kind has a regular plural. */
export function kindOf({ apiVersion, kind, metadata }: KubeObject): Kind {
  const plural = `${kind.toLowerCase().replace(/y$/, 'ie')}s`;
  return { apiVersion, kind, plural, namespaced: metadata.namespace !== undefined };
}

export const deployments: Kind<Deployment> = namespaced('apps/v1', 'Deployment', 'deployments');
export const statefulSets: Kind<StatefulSet> = namespaced('apps/v1', 'StatefulSet', 'statefulsets');
export const pods: Kind<Pod> = namespaced('v1', 'Pod', 'pods');
export const services: Kind<Service> = namespaced('v1', 'Service', 'services');
export const secrets: Kind<Secret> = namespaced('v1', 'Secret', 'secrets');
export const serviceAccounts: Kind = namespaced('v1', 'ServiceAccount', 'serviceaccounts');
export const claims: Kind<Claim> = namespaced('v1', 'PersistentVolumeClaim', 'persistentvolumeclaims');
export const disruptionBudgets: Kind<DisruptionBudget> = namespaced(
  'policy/v1',
  'PodDisruptionBudget',
  'poddisruptionbudgets',
);
export const networkPolicies: Kind<NetworkPolicy> = namespaced(
  'networking.k8s.io/v1',
  'NetworkPolicy',
  'networkpolicies',
);
export const nodes: Kind<KubeNode> = { apiVersion: 'v1', kind: 'Node', plural: 'nodes', namespaced: false };
export const volumes: Kind<PersistentVolume> = {
  apiVersion: 'v1',
  kind: 'PersistentVolume',
  plural: 'persistentvolumes',
  namespaced: false,
};
export const leases: Kind<Lease> = namespaced('coordination.k8s.io/v1', 'Lease', 'leases');
export const events: Kind<KubeEvent> = namespaced('v1', 'Event', 'events');
