import { disruptionBudgets, pods } from '../../../src/kube/kinds.ts';
import { labelMatcher } from '../../../src/kube/label-selector.ts';
import type { DisruptionBudget, Pod } from '../../../src/kube/objects.ts';
import { ApiError } from '../../../src/kube/transport.ts';
import type { Storage } from './storage.ts';

/** Throws unless the pod may go. Budgets are judged from the pods as they are, as if their controller never lagged. */
export function checkEviction(storage: Storage, pod: Pod): void {
  if (pod.metadata.deletionTimestamp || pod.status?.phase !== 'Running') return;
  const { namespace, labels } = pod.metadata;
  const [budget, ...others] = storage
    .list(disruptionBudgets, { namespace })
    .filter((candidate) => candidate.spec.selector && labelMatcher(selectorOf(candidate))(labels));
  if (!budget) return;
  if (others.length > 0) throw new ApiError(500, 'InternalError', 'this pod has more than one PodDisruptionBudget');
  if (!isHealthy(pod) && budget.spec.unhealthyPodEvictionPolicy === 'AlwaysAllow') return;

  const covered = storage.list(pods, { namespace, labelSelector: selectorOf(budget) });
  const healthyAfter = covered.filter((other) => other !== pod && isHealthy(other)).length;
  if (healthyAfter < desiredHealthy(storage, budget, covered)) {
    throw new ApiError(429, 'TooManyRequests', "Cannot evict pod as it would violate the pod's disruption budget.");
  }
}

function isHealthy({ metadata, status }: Pod): boolean {
  return !metadata.deletionTimestamp && !!status?.conditions?.some((c) => c.type === 'Ready' && c.status === 'True');
}

function selectorOf({ spec }: DisruptionBudget): string {
  const equalities = Object.entries(spec.selector?.matchLabels ?? {}).map(([key, value]) => `${key}=${value}`);
  const expressions = (spec.selector?.matchExpressions ?? []).map(({ key, operator, values }) =>
    values?.length
      ? `${key} ${operator.toLowerCase()} (${values.join()})`
      : `${operator === 'Exists' ? '' : '!'}${key}`,
  );
  return [...equalities, ...expressions].join();
}

/** Anything but a whole `minAvailable` is relative to the `replicas` of the pods' controllers. */
function desiredHealthy(storage: Storage, { spec }: DisruptionBudget, covered: Pod[]): number {
  if (typeof spec.minAvailable === 'number') return spec.minAvailable;
  const controllers = new Set(covered.map((pod) => pod.metadata.ownerReferences?.find((o) => o.controller)?.uid));
  let expected = 0;
  for (const [, object] of storage.everything()) {
    if (controllers.has(object.metadata.uid))
      expected += (object as { spec?: { replicas?: number } }).spec?.replicas ?? 0;
  }
  if (expected === 0) return Infinity;
  const count = (amount: number | string): number =>
    typeof amount === 'number' ? amount : Math.ceil((expected * parseInt(amount, 10)) / 100);
  return spec.minAvailable === undefined ? expected - count(spec.maxUnavailable ?? 0) : count(spec.minAvailable);
}
