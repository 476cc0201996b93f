import { LABEL } from '../api/names.ts';
import { exactMergePatch, includesJson, isSameJson } from '../base/json.ts';
import { inTheWay } from '../control/applier.ts';
import { faultOf } from '../control/conditions.ts';
import type { Effect } from '../control/effects.ts';
import { create } from '../control/effects.ts';
import type { Kind } from '../kube/kinds.ts';
import { disruptionBudgets, services } from '../kube/kinds.ts';
import type { DisruptionBudget, KubeObject } from '../kube/objects.ts';
import { isControlledBy } from '../kube/objects.ts';
import { contentsObstacles } from './contents.ts';
import { metadataPatch, ownedMetadata, selectorOf } from './labels.ts';
import { renderServices } from './services.ts';
import type { Snapshot } from './snapshot.ts';

export interface Upkeep {
  effects: Effect[];
  obstacles: string[];
}

type Selecting = KubeObject & { spec: { selector?: object; publishNotReadyAddresses?: boolean } };

const IN_ORDER: Upkeep = { effects: [], obstacles: [] };

function renderBudget(snapshot: Snapshot): DisruptionBudget {
  const { set, regime } = snapshot;
  const { names, minAvailable: needed } = regime.budget(snapshot);
  // A budget cannot single out the last member of a version, so while one is kept it lets none go.
  const minAvailable = faultOf(set, 'UpToDate')?.reason === 'WaitingForDependents' ? names.length : needed;
  const selector = {
    matchLabels: selectorOf(set),
    matchExpressions: [{ key: LABEL.member, operator: 'In', values: names.length > 0 ? names : ['none'] }],
  };
  return {
    apiVersion: disruptionBudgets.apiVersion,
    kind: disruptionBudgets.kind,
    metadata: ownedMetadata(set, set.metadata.name),
    spec: { selector, minAvailable, unhealthyPodEvictionPolicy: 'AlwaysAllow' },
  };
}

function ensure<T extends Selecting>({ set }: Snapshot, kind: Kind<T>, actual: T | undefined, wanted: T): Upkeep {
  if (!actual) return { effects: [create(kind, wanted)], obstacles: [] };
  if (!isControlledBy(actual, set)) return { effects: [], obstacles: [inTheWay(actual)] };
  const metadata = metadataPatch(actual.metadata, wanted.metadata);
  // A selector with one key too many selects nothing, so there more is not enough.
  const hasSelector = isSameJson(actual.spec.selector, wanted.spec.selector);
  if (hasSelector && includesJson(actual.spec, wanted.spec) && !metadata) return IN_ORDER;
  const spec = {
    ...(actual.spec.publishNotReadyAddresses && { publishNotReadyAddresses: null }),
    ...wanted.spec,
    selector: exactMergePatch(actual.spec.selector, wanted.spec.selector),
  };
  return { effects: [{ verb: 'patch', kind, object: actual, patch: { metadata, spec } }], obstacles: [] };
}

function credentialsObstacles({ set, credentials }: Snapshot): string[] {
  const name = set.spec.credentials?.secretName;
  if (name === undefined || credentials) return [];
  if (set.metadata.labels?.[LABEL.cluster]) return [`Waiting for the Cluster to make the Secret ${name}.`];
  return [`spec.credentials: there is no Secret ${name} with the label ${LABEL.watch}. Create it, or add that label.`];
}

/** The Services and the disruption budget. */
export function planSupporting(snapshot: Snapshot): Upkeep[] {
  const { documents } = snapshot;
  const wanted = renderServices(snapshot);
  const unwanted = snapshot.services
    .filter((service) => isControlledBy(service, snapshot.set) && !service.metadata.deletionTimestamp)
    .filter(({ metadata }) => !wanted.some((service) => service.metadata.name === metadata.name));
  return [
    ...wanted.map((service) => ensure(snapshot, services, snapshot.serviceNamed(service.metadata.name), service)),
    ensure(snapshot, disruptionBudgets, snapshot.budget, renderBudget(snapshot)),
    {
      effects: unwanted.map((object) => ({ verb: 'delete', kind: services, object })),
      obstacles: [
        ...credentialsObstacles(snapshot),
        ...contentsObstacles(snapshot),
        ...(documents && 'obstacle' in documents ? [documents.obstacle] : []),
      ],
    },
  ];
}
