import type { MemberSet } from '../api/member-set.ts';
import { LABEL, membersServiceName, readServiceName } from '../api/names.ts';
import { exactMergePatch, includesJson, isSameJson } from '../base/json.ts';
import { inTheWay } from '../control/applier.ts';
import type { Effect } from '../control/effects.ts';
import { create } from '../control/effects.ts';
import type { Kind } from '../kube/kinds.ts';
import { disruptionBudgets, services } from '../kube/kinds.ts';
import type { DisruptionBudget, KubeObject, Service } from '../kube/objects.ts';
import { isControlledBy } from '../kube/objects.ts';
import { budgetOf } from './budget.ts';
import { ownedMetadata, ROLE, selectorOf } from './labels.ts';
import type { Snapshot } from './snapshot.ts';

export interface Upkeep {
  effects: Effect[];
  obstacles: string[];
}

const IN_ORDER: Upkeep = { effects: [], obstacles: [] };

function service(set: MemberSet, name: string, selector: Record<string, string>, spec: Service['spec']): Service {
  const { driver, port } = set.spec;
  const ports = [{ name: driver, port, targetPort: port }];
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: ownedMetadata(set, name),
    spec: { ports, selector: Object.assign(selectorOf(set), selector), ...spec },
  };
}

function budget(snapshot: Snapshot): DisruptionBudget {
  const { set } = snapshot;
  const { names, minAvailable } = budgetOf(snapshot);
  const selector = {
    matchLabels: selectorOf(set),
    matchExpressions: [{ key: LABEL.member, operator: 'In', values: names }],
  };
  return {
    apiVersion: disruptionBudgets.apiVersion,
    kind: disruptionBudgets.kind,
    metadata: ownedMetadata(set, set.metadata.name),
    spec: { selector, minAvailable, unhealthyPodEvictionPolicy: 'AlwaysAllow' },
  };
}

function ensure<T extends KubeObject & { spec: { selector?: object } }>(
  set: MemberSet,
  kind: Kind<T>,
  actual: T | undefined,
  wanted: T,
): Upkeep {
  if (!actual) return { effects: [create(kind, wanted)], obstacles: [] };
  if (!isControlledBy(actual, set)) return { effects: [], obstacles: [inTheWay(actual)] };
  const { labels } = wanted.metadata;
  // A selector with one key too many selects nothing, so there more is not enough.
  const hasSelector = isSameJson(actual.spec.selector, wanted.spec.selector);
  if (hasSelector && includesJson(actual.spec, wanted.spec) && includesJson(actual.metadata.labels, labels))
    return IN_ORDER;
  const spec = { ...wanted.spec, selector: exactMergePatch(actual.spec.selector, wanted.spec.selector) };
  return { effects: [{ verb: 'patch', kind, object: actual, patch: { metadata: { labels }, spec } }], obstacles: [] };
}

/** The three Services and the disruption budget. */
export function planSupporting(snapshot: Snapshot): Upkeep[] {
  const { set, record, services: actual } = snapshot;
  const { name } = set.metadata;
  // Once it exists, only the leadership plan moves it. Readiness must not: a leader serves on while its pod is deleted.
  const routed = { [LABEL.member]: actual.leader?.spec.selector?.[LABEL.member] ?? record?.leader ?? 'none' };
  const always = { publishNotReadyAddresses: true };
  return [
    ensure(set, services, actual.leader, service(set, name, routed, always)),
    ensure(set, services, actual.read, service(set, readServiceName(name), { [LABEL.role]: ROLE.follower }, {})),
    ensure(set, services, actual.members, service(set, membersServiceName(name), {}, { ...always, clusterIP: 'None' })),
    ensure(set, disruptionBudgets, snapshot.budget, budget(snapshot)),
  ];
}
