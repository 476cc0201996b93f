import { LABEL, memberSetName } from '../api/names.ts';
import type { MemberSet } from '../api/member-set.ts';
import type { Service } from '../kube/objects.ts';
import { controllerReference } from '../kube/objects.ts';
import type { Component } from './member-set.ts';
import { entryNameOf, labelsOf } from './member-set.ts';

interface Surroundings {
  labelledSets: MemberSet[];
  serviceNamed: (name: string) => Service | undefined;
}

/**
 * The one address of an engine with two tiers, given the parent. It leads where the dependent tier's Service does while
 * that has a member to offer, and otherwise where the parent's does.
 */
export function renderEntry(parent: Component, { labelledSets, serviceNamed }: Surroundings): Service | undefined {
  const { cluster } = parent;
  const [name, own] = [entryNameOf(parent), memberSetName(cluster.metadata.name, parent.name)];
  if (name === own || labelledSets.some(({ metadata }) => metadata.name === name)) return undefined;
  const front = labelledSets.find(({ spec, status }) => spec.dependsOn === own && status?.availableReplicas);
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
