import type { Cluster } from '../api/cluster.ts';
import { networkPolicyName, serviceAccountName } from '../api/names.ts';
import type { Sources } from '../control/caches.ts';
import { begunOn } from '../control/operations.ts';
import { keyOf } from '../kube/objects.ts';
import type { ClusterSnapshot } from './plan.ts';

export function observeCluster(
  cluster: Cluster,
  sources: Sources,
): Omit<ClusterSnapshot, 'refusals' | 'newPassword' | 'operatorNamespace' | 'date'> {
  const key = (name: string): string => `${cluster.metadata.namespace}/${name}`;
  return {
    cluster,
    engines: sources.engines.all(),
    labelledSets: sources.memberSets.indexed(keyOf(cluster)),
    memberSetNamed: (name) => sources.memberSets.get(key(name)),
    secretNamed: (name) => sources.secrets.get(key(name)),
    watchedSecret: (name) => sources.watchedSecrets.get(key(name)),
    networkPolicy: sources.networkPolicies.get(key(networkPolicyName(cluster.metadata.name))),
    serviceAccount: sources.serviceAccounts.get(key(serviceAccountName(cluster.metadata.name))),
    serviceNamed: (name) => sources.services.get(key(name)),
    retainedOf: (set) => ({ claims: sources.claims.indexed(key(set)), secrets: sources.secrets.indexed(key(set)) }),
    operations: begunOn(cluster, sources.operations),
  };
}
