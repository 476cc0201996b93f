import { LABEL, memberSetName } from '../api/names.ts';
import type { Cluster } from '../api/cluster.ts';
import type { MemberSet } from '../api/member-set.ts';
import { faultOf } from '../control/conditions.ts';
import type { Service } from '../kube/objects.ts';
import { controllerReference } from '../kube/objects.ts';
import type { Component } from './component.ts';
import { entryNameOf, labelsOf } from './component.ts';

interface Surroundings {
  labelledSets: MemberSet[];
  serviceNamed: (name: string) => Service | undefined;
}

/** The parent of a new Cluster is up before its tier, and clients that came early would stay on it. */
export const isAwaitedTier = ({ status }: Cluster, set: MemberSet): boolean =>
  (status?.phase ?? 'Creating') === 'Creating' &&
  set.spec.dependsOn !== undefined &&
  set.spec.replicas !== 0 &&
  !faultOf(set, 'Degraded');

/**
 * The one address of an engine with two tiers, given the parent. It leads where the dependent tier's Service does while
 * that has a member to offer or is awaited, and otherwise where the parent's does.
 */
export function renderEntry(parent: Component, { labelledSets, serviceNamed }: Surroundings): Service | undefined {
  const { cluster } = parent;
  const [name, own] = [entryNameOf(parent), memberSetName(cluster.metadata.name, parent.name)];
  if (name === own || labelledSets.some(({ metadata }) => metadata.name === name)) return undefined;
  const front = labelledSets.find(
    (set) => set.spec.dependsOn === own && (Boolean(set.status?.availableReplicas) || isAwaitedTier(cluster, set)),
  );
  const model = serviceNamed(front?.metadata.name ?? own);
  if (!model) return undefined;
  const { [LABEL.component]: _, [LABEL.appComponent]: __, ...labels } = labelsOf(parent);
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name, namespace: cluster.metadata.namespace, labels, ownerReferences: [controllerReference(cluster)] },
    spec: { selector: model.spec.selector, ports: model.spec.ports?.map(({ nodePort: _, ...port }) => port) },
  };
}
