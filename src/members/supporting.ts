import type { MemberSet } from '../api/member-set.ts';
import { LABEL, membersServiceName, readServiceName } from '../api/names.ts';
import { includesJson } from '../base/json.ts';
import { inTheWay } from '../control/applier.ts';
import type { Effect } from '../control/effects.ts';
import { create } from '../control/effects.ts';
import type { Kind } from '../kube/kinds.ts';
import { disruptionBudgets, services } from '../kube/kinds.ts';
import type { DisruptionBudget, KubeObject, Service } from '../kube/objects.ts';
import { isControlledBy } from '../kube/objects.ts';
import { majorityOf } from '../protocol/quorum.ts';
import { isCounted, namesOf } from './facts.ts';
import { ownedMetadata, ROLE, selectorOf } from './labels.ts';
import { canDegrade } from './leadership/rule.ts';
import type { Snapshot } from './snapshot.ts';

export interface Upkeep {
  effects: Effect[];
  obstacles: string[];
}

function service(set: MemberSet, name: string, selector: Record<string, string>, spec: Service['spec']): Service {
  const { driver, port } = set.spec;
  const ports = [{ name: driver, port, targetPort: port }];
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: ownedMetadata(set, name),
    spec: { ...spec, ports, selector: { ...selectorOf(set), ...selector } },
  };
}

/** The members that share the budget, and how many of them must stay. */
export function budgetOf({ members, record, policy }: Snapshot): { names: string[]; minAvailable: number } {
  const names = namesOf(members.filter(({ name, isWanted }) => isWanted || (record && isCounted(record, name))));
  return { names, minAvailable: names.length === 2 && canDegrade(policy, 2) ? 1 : majorityOf(names.length) };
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

function ensure<T extends KubeObject & { spec: object }>(
  set: MemberSet,
  kind: Kind<T>,
  actual: T | undefined,
  wanted: T,
): Upkeep {
  if (!actual) return { effects: [create(kind, wanted)], obstacles: [] };
  if (!isControlledBy(actual, set)) return { effects: [], obstacles: [inTheWay(actual)] };
  const patch = { metadata: { labels: wanted.metadata.labels }, spec: wanted.spec };
  return {
    effects: includesJson(actual, patch) ? [] : [{ verb: 'patch', kind, object: actual, patch }],
    obstacles: [],
  };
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
