import type { Cluster, Pinned } from '../api/cluster.ts';
import { clusters } from '../api/cluster.ts';
import type { Engine } from '../api/engine.ts';
import type { MemberSet } from '../api/member-set.ts';
import { memberSets } from '../api/member-set.ts';
import { ANNOTATION, applicationSecretName, keyringName, LABEL, memberSetName } from '../api/names.ts';
import type { Operation } from '../api/operation.ts';
import { exactMergePatch, includesJson, isSameJson } from '../base/json.ts';
import { isFromLaterSpec } from '../control/generations.ts';
import { adopt, isOrphanOf } from '../control/orphans.ts';
import { inTheWay } from '../control/applier.ts';
import type { Wait } from '../control/conditions.ts';
import { faultOf } from '../control/conditions.ts';
import type { Effect } from '../control/effects.ts';
import { create, warning, writeStatus } from '../control/effects.ts';
import { metadataPatch } from '../control/metadata.ts';
import type { Stage } from '../control/retention.ts';
import { planRetention } from '../control/retention.ts';
import { fieldOf, passwordIn } from '../control/secrets.ts';
import type { Kind } from '../kube/kinds.ts';
import { claims, networkPolicies, secrets, serviceAccounts, services } from '../kube/kinds.ts';
import type { Claim, KubeObject, NetworkPolicy, Secret, Service } from '../kube/objects.ts';
import { controllerReference, isControlledBy } from '../kube/objects.ts';
import { applicationOf, renderApplicationSecret, TLS_FIELDS } from './application-secret.ts';
import type { Component } from './component.ts';
import { componentsOf, entryNameOf, isAskedFor } from './component.ts';
import { renderEntry } from './entry.ts';
import { renderServiceAccount } from './identity.ts';
import { renderMemberSet } from './member-set.ts';
import { peersOf } from './network-peers.ts';
import { renderNetworkPolicy } from './network-policy.ts';
import { statusOf } from './status.ts';
import { judge } from './validation.ts';
import { newerMatch, repinned } from './version.ts';

export interface ClusterSnapshot {
  cluster: Cluster;
  engines: Engine[];
  /** The MemberSets that carry the Cluster's label, whoever owns them. */
  labelledSets: MemberSet[];
  memberSetNamed: (name: string) => MemberSet | undefined;
  secretNamed: (name: string) => Secret | undefined;
  /** The last version of one that has since been deleted, or lost its password. */
  spareSecret?: (name: string) => Secret | undefined;
  /** One that its owner has labelled for Baton to read. */
  watchedSecret: (name: string) => Secret | undefined;
  serviceNamed: (name: string) => Service | undefined;
  networkPolicy: NetworkPolicy | undefined;
  serviceAccount: KubeObject | undefined;
  operatorNamespace: string;
  /** The claims and Secrets that carry a MemberSet's label. */
  retainedOf: (set: string) => { claims: Claim[]; secrets: Secret[] };
  /** Those that have begun on it. */
  operations: Operation[];
  /** What the API refused in the last pass. */
  refusals: string[];
  newPassword: () => string;
  date: Date;
}

interface Step {
  effects: Effect[];
  obstacles: string[];
  isDone: boolean;
}

const done: Step = { effects: [], obstacles: [], isDone: true };
const doing = (...effects: Effect[]): Step => ({ effects, obstacles: [], isDone: false });
const blocked = (obstacle: string): Step => ({ effects: [], obstacles: [obstacle], isDone: false });

/** For an object that has a name which the Cluster needs, and that it does not own. */
function takeOver(cluster: Cluster, kind: Kind, object: KubeObject): Step {
  if (!isOrphanOf(cluster, LABEL.cluster, object)) return blocked(inTheWay(object));
  // A MemberSet notes the generation that it was made from, which was another object's.
  const annotations = { [ANNOTATION.generation]: null };
  return doing(adopt(cluster, kind, object, { ownerReferences: [controllerReference(cluster)], annotations }));
}

/** Empty where the spec names no Secret. */
function ownPassword(
  { cluster, watchedSecret }: ClusterSnapshot,
  component: Component,
): { password?: string; fault?: string } {
  const name = cluster.spec.credentials?.secretName;
  if (name === undefined) return {};
  const { username } = applicationOf(component);
  if ((fieldOf(watchedSecret(name), 'username') ?? username) === username) return passwordIn(name, watchedSecret(name));
  return {
    fault: `the Secret ${name} has a username, but this engine's is always ${username}. Write that, or remove it.`,
  };
}

function planSecret(snapshot: ClusterSnapshot, component: Component, set: string): Step {
  const { secretNamed, memberSetNamed, newPassword } = snapshot;
  const name = applicationSecretName(entryNameOf(component));
  const actual = secretNamed(name);
  if (actual && actual.metadata.labels?.[LABEL.cluster] !== component.cluster.metadata.name)
    return blocked(inTheWay(actual));
  const own = ownPassword(snapshot, component);
  const obstacles = own.fault === undefined ? [] : [`spec.credentials: ${own.fault}`];
  if (!actual && obstacles.length > 0) return { ...doing(), obstacles };
  const isInUse = memberSetNamed(set)?.status?.hasBeenReady === true;
  const last = isInUse ? fieldOf(snapshot.spareSecret?.(name), 'password') : undefined;
  const password = own.password ?? fieldOf(actual, 'password') ?? last ?? newPassword();
  const wanted = renderApplicationSecret(component, password, secretNamed(keyringName(set)));
  if (!actual) {
    const notice = last
      ? warning('SecretRestored', `The Secret ${name} was deleted, and is put back.`)
      : warning('PasswordReplaced', `The Secret ${name} was gone. It is made again, with a new password.`);
    return doing({ ...create(secrets, wanted), events: !own.password && isInUse ? [notice] : [] });
  }
  const stale = wanted.data?.['tls-port'] ? [] : TLS_FIELDS.filter((field) => actual.data?.[field]);
  if (stale.length === 0 && includesJson(actual.data, wanted.data)) return { ...done, obstacles };
  const patch = { data: { ...wanted.data, ...Object.fromEntries(stale.map((field) => [field, null])) } };
  return { ...doing({ verb: 'patch', kind: secrets, object: actual, patch }), obstacles };
}

function planNetworkPolicy(snapshot: ClusterSnapshot): Step {
  const { cluster, networkPolicy: actual, labelledSets, serviceNamed, operatorNamespace } = snapshot;
  const isOwn = actual !== undefined && isControlledBy(actual, cluster);
  if (!cluster.spec.networkPolicy)
    return isOwn ? doing({ verb: 'delete', kind: networkPolicies, object: actual }) : done;
  const { from } = peersOf(cluster);
  if (!from) return done;
  const forClients = labelledSets.flatMap(({ metadata }) => serviceNamed(metadata.name) ?? []);
  const wanted = renderNetworkPolicy(cluster, from, forClients, operatorNamespace);
  if (!actual) return doing(create(networkPolicies, wanted));
  if (!isOwn) return takeOver(cluster, networkPolicies, actual);
  const patch = { spec: exactMergePatch(actual.spec, wanted.spec) as object };
  return isSameJson(actual.spec, wanted.spec)
    ? done
    : doing({ verb: 'patch', kind: networkPolicies, object: actual, patch });
}

/** One that is no longer asked for stays, without its annotations, since pods may still run as it. */
function planServiceAccount({ cluster, serviceAccount: actual }: ClusterSnapshot): Step {
  const isOwn = actual !== undefined && isControlledBy(actual, cluster);
  if (!cluster.spec.identity && !isOwn) return done;
  const wanted = renderServiceAccount(cluster);
  if (!actual) return doing(create(serviceAccounts, wanted));
  if (!isOwn) return takeOver(cluster, serviceAccounts, actual);
  const metadata = metadataPatch(actual.metadata, wanted.metadata);
  return metadata ? doing({ verb: 'patch', kind: serviceAccounts, object: actual, patch: { metadata } }) : done;
}

/** It is stateless, so once its members have drained nothing is left to lose. */
function planRemoval(set: MemberSet): Step {
  const { metadata, status } = set;
  const isEmpty = status?.observedGeneration === metadata.generation && status?.replicas === 0;
  return isEmpty && !metadata.deletionTimestamp ? doing({ verb: 'delete', kind: memberSets, object: set }) : done;
}

function planEntry(snapshot: ClusterSnapshot, component: Component): Step {
  const wanted = renderEntry(component, snapshot);
  if (!wanted) return done;
  const actual = snapshot.serviceNamed(wanted.metadata.name);
  if (!actual) return doing(create(services, wanted));
  if (!isControlledBy(actual, component.cluster)) return takeOver(component.cluster, services, actual);
  const { selector, ports } = wanted.spec;
  if (isSameJson(actual.spec.selector, selector) && includesJson(actual.spec.ports, ports)) return done;
  const patch = { spec: { selector: exactMergePatch(actual.spec.selector, selector), ports } };
  return doing({ verb: 'patch', kind: services, object: actual, patch });
}

function planMemberSet({ cluster, memberSetNamed }: ClusterSnapshot, component: Component, set: string): Step {
  const actual = memberSetNamed(set);
  if (!isAskedFor(component) && !(actual && isControlledBy(actual, cluster))) return done;
  const wanted = renderMemberSet(component, actual);
  if (!actual) return doing(create(memberSets, wanted));
  if (!isControlledBy(actual, cluster)) {
    const isNamesakes = actual.metadata.ownerReferences?.some(({ name }) => name === cluster.metadata.name);
    return isNamesakes ? doing() : takeOver(cluster, memberSets, actual);
  }
  // An operator whose cache lags must not take a MemberSet back to an earlier spec.
  if (isFromLaterSpec(actual, cluster)) return doing();
  const sizeOf = ({ metadata }: MemberSet): string | undefined => metadata.annotations?.[ANNOTATION.replicas];
  const hasSize = sizeOf(actual) === sizeOf(wanted);
  if (hasSize && isSameJson(actual.spec, wanted.spec) && isSameJson(actual.metadata.labels, wanted.metadata.labels))
    return isAskedFor(component) ? done : planRemoval(actual);
  const field = `spec.components.${component.name}.replicas`;
  const notice = warning('ScaleUndone', `${set} was scaled, but the Cluster sets ${field}. Change that, or remove it.`);
  const events = hasSize && actual.spec.replicas !== wanted.spec.replicas ? [notice] : [];
  return doing({ verb: 'replace', kind: memberSets, object: wanted, events });
}

function planComponents(snapshot: ClusterSnapshot, engine: Engine, pinned: Pinned): Step[] {
  const { cluster } = snapshot;
  // No pod may run as an account of that name before it is known to be this Cluster's, as the spec has it.
  const account = planServiceAccount(snapshot);
  if (!account.isDone) return [account];
  return componentsOf(cluster, engine, pinned).flatMap((component) => {
    const set = memberSetName(cluster.metadata.name, component.name);
    if (component.runtime.dependsOn !== undefined) return [planMemberSet(snapshot, component, set)];
    return [planSecret(snapshot, component, set), planMemberSet(snapshot, component, set)];
  });
}

/** The MemberSets go first, or they would make their claims again. */
function belongingsOf({ cluster, retainedOf }: ClusterSnapshot, sets: MemberSet[]): Stage[] {
  const { name } = cluster.metadata;
  const retained = Object.keys(cluster.status?.pinned?.components ?? {}).map((component) =>
    retainedOf(memberSetName(name, component)),
  );
  const isOwn = ({ metadata }: KubeObject): boolean => metadata.labels?.[LABEL.cluster] === name;
  return [
    [memberSets, sets],
    [claims, retained.flatMap((some) => some.claims).filter(isOwn)],
    [secrets, retained.flatMap((some) => some.secrets).filter(isOwn)],
  ];
}

/** A spec that is refused changes nothing but status, the NetworkPolicy, and where the clients of two tiers are sent. */
export function planCluster(snapshot: ClusterSnapshot): Effect[] {
  const { cluster, engines, labelledSets, operations, refusals, date } = snapshot;
  const askedPin = operations.map(({ status }) => status?.work?.edit?.pinned).find(Boolean);
  const verdict = judge(repinned(cluster, askedPin), engines);
  const isValid = 'pinned' in verdict;
  const pinned = isValid ? verdict.pinned : cluster.status?.pinned;
  const entries = pinned ? componentsOf(cluster, undefined, pinned).filter(({ runtime }) => !runtime.dependsOn) : [];
  const steps = cluster.metadata.deletionTimestamp
    ? []
    : [
        ...(isValid ? planComponents(snapshot, verdict.engine, verdict.pinned) : []),
        planNetworkPolicy(snapshot),
        ...entries.map((component) => planEntry(snapshot, component)),
      ];
  const obstacles = [...steps.flatMap((step) => step.obstacles), ...refusals];

  let refusal: Wait | undefined;
  if (!isValid) refusal = { reason: 'InvalidSpec', message: verdict.faults.join(' ') };
  else if (obstacles.length > 0) refusal = { reason: 'Blocked', message: obstacles.join(' ') };
  const sets = labelledSets.filter((set) => isControlledBy(set, cluster));
  const isRendered = steps.every(({ isDone }) => isDone);
  const newerVersion = isValid ? newerMatch(verdict.engine, verdict.pinned) : undefined;
  const status = statusOf(cluster, { sets, pinned, refusal, isRendered, operations, newerVersion }, date);

  const fault = faultOf({ ...cluster, status }, 'UpToDate');
  const isNews = refusal !== undefined && !isSameJson(faultOf(cluster, 'UpToDate'), fault);
  const events = isNews && fault ? [warning(fault.reason, fault.message)] : [];
  return [
    ...planRetention(clusters, cluster, () => belongingsOf(snapshot, sets)),
    ...steps.flatMap(({ effects }) => effects),
    ...(isSameJson(status, cluster.status) ? [] : [writeStatus(clusters, cluster, status, events)]),
  ];
}
