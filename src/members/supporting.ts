import { ANNOTATION, LABEL } from '../api/names.ts';
import { exactMergePatch, includesJson, isSameJson } from '../base/json.ts';
import { adopt, isOrphanOf } from '../control/orphans.ts';
import { inTheWay } from '../control/applier.ts';
import type { Effect } from '../control/effects.ts';
import { create } from '../control/effects.ts';
import { metadataPatch } from '../control/metadata.ts';
import { noWatchedSecret } from '../control/secrets.ts';
import type { Kind } from '../kube/kinds.ts';
import { disruptionBudgets, services } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { isControlledBy } from '../kube/objects.ts';
import { renderBudget } from './budget.ts';
import { contentsObstacles } from './contents.ts';
import { renderServices } from './services.ts';
import type { Snapshot } from './snapshot.ts';
import { isReplicating, namedSource } from './source.ts';

export interface Upkeep {
  effects: Effect[];
  obstacles: string[];
}

type Selecting = KubeObject & { spec: { selector?: object } };

/** Fields that an edit may have added, and that would contradict Baton's own. */
const CONTRARY = ['publishNotReadyAddresses', 'maxUnavailable', 'externalName'];

const IN_ORDER: Upkeep = { effects: [], obstacles: [] };

function ensure<T extends Selecting>({ set }: Snapshot, kind: Kind<T>, actual: T | undefined, wanted: T): Upkeep {
  if (!actual) return { effects: [create(kind, wanted)], obstacles: [] };
  if (isOrphanOf(set, LABEL.memberSet, actual)) {
    // An epoch from another set's status could keep the leader's Service from being routed.
    const metadata = { ownerReferences: wanted.metadata.ownerReferences, annotations: { [ANNOTATION.epoch]: null } };
    return { effects: [adopt(set, kind, actual, metadata)], obstacles: [] };
  }
  if (!isControlledBy(actual, set)) return { effects: [], obstacles: [inTheWay(actual)] };
  const metadata = metadataPatch(actual.metadata, wanted.metadata);
  // A selector with one key too many selects nothing, so there more is not enough.
  const hasSelector = isSameJson(actual.spec.selector, wanted.spec.selector);
  const added = CONTRARY.filter((field) => field in actual.spec && !(field in wanted.spec));
  if (hasSelector && added.length === 0 && includesJson(actual.spec, wanted.spec) && !metadata) return IN_ORDER;
  const spec = {
    ...Object.fromEntries(added.map((field) => [field, null])),
    ...wanted.spec,
    selector: exactMergePatch(actual.spec.selector, wanted.spec.selector),
  };
  return { effects: [{ verb: 'patch', kind, object: actual, patch: { metadata, spec } }], obstacles: [] };
}

function credentialsObstacles({ set, credentials }: Snapshot): string[] {
  const name = set.spec.credentials?.secretName;
  if (name === undefined || credentials) return [];
  if (set.metadata.labels?.[LABEL.cluster]) return [`Waiting for the Cluster to make the Secret ${name}.`];
  return [`spec.credentials: ${noWatchedSecret(name)}`];
}

/** The Services, the disruption budget, and what is wrong with the Secrets that the spec names. */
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
        ...(isReplicating(snapshot) ? [namedSource(snapshot).obstacle ?? []].flat() : []),
        ...(documents && 'obstacle' in documents ? [documents.obstacle] : []),
      ],
    },
  ];
}
