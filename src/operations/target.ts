import type { Cluster, Phase } from '../api/cluster.ts';
import type { Engine } from '../api/engine.ts';
import type { MemberSet } from '../api/member-set.ts';
import type { Operation } from '../api/operation.ts';
import type { RbdMirror } from '../api/rbd-mirror.ts';
import { isSameJson } from '../base/json.ts';
import { listOf } from '../base/wording.ts';
import type { Component } from '../clusters/component.ts';
import { componentsOf } from '../clusters/component.ts';
import { renderMemberSet } from '../clusters/member-set.ts';
import type { Sources } from '../control/caches.ts';
import type { Faults } from '../control/conditions.ts';
import { faultOf } from '../control/conditions.ts';
import { phaseOf } from '../control/phase.ts';
import { isControlledBy } from '../kube/objects.ts';
import { memberSetName } from '../api/names.ts';
import type { Snapshot } from '../members/snapshot.ts';
import { GROWTH_REASONS } from '../members/volume-growth.ts';
import { observeSets } from '../mirrors/observe.ts';
import { Failure } from './failure.ts';

const MAX_CHOICES = 20;

type Subject = Cluster | MemberSet | RbdMirror;

/** What an Operation is aimed at, with what its agents say. */
export interface Target {
  object: Subject;
  /** Unset for a MemberSet, and while the Cluster's Engine is missing. */
  engine: Engine | undefined;
  sets: Snapshot[];
  /** Of an RbdMirror, whose `sets` holds only its daemons. */
  admin?: Snapshot;
  /** Whether an Operation ahead in the queue may add members that do not exist yet. */
  mayGrow?: true;
}

export const isCluster = (object: Subject): object is Cluster => object.kind === 'Cluster';
export const isMirror = (object: Subject): object is RbdMirror => object.kind === 'RbdMirror';

export const isStopped = ({ object }: Target): boolean => !isMirror(object) && object.spec.stopped === true;

export const describe = ({ object }: Target): string => `${object.kind} ${object.metadata.name}`;

export const lists = ({ status }: Subject, { metadata }: Operation): boolean =>
  status?.operations?.some(({ uid }) => uid === metadata.uid) ?? false;

export function observeTarget(
  { metadata: { namespace }, spec }: Operation,
  sources: Sources,
  observe: (set: MemberSet) => Snapshot,
): Target | Failure {
  const { kind = 'Cluster', name } = spec.target;
  const key = `${namespace}/${name}`;
  const source = { Cluster: sources.clusters, MemberSet: sources.memberSets, RbdMirror: sources.mirrors }[kind];
  const object = source.get(key);
  if (!object) {
    const others = source.all().flatMap(({ metadata }) => (metadata.namespace === namespace ? [metadata.name] : []));
    const choices =
      others.length > 0 ? `Write ${listOf(others.toSorted().slice(0, MAX_CHOICES), 'or')}.` : 'It has none.';
    return new Failure(
      'UnknownTarget',
      `target.name: there is no ${kind} ${name} in namespace ${namespace}. ${choices}`,
    );
  }
  if (isMirror(object)) {
    const { daemons, admin } = observeSets(object, sources, observe);
    return { object, engine: undefined, sets: daemons ? [daemons] : [], admin };
  }
  if (!isCluster(object)) return { object, engine: undefined, sets: [observe(object)] };
  const sets = sources.memberSets
    .indexed(key)
    .filter((set) => isControlledBy(set, object))
    .toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
  return { object, engine: sources.engines.get(object.spec.engine), sets: sets.map(observe) };
}

/** Volumes grow beside any other work, and some storage finishes only after a restart. */
function isOnlyGrowing({ object, sets }: Target): boolean {
  const left = [object, ...sets.map(({ set }) => set)].flatMap((one) => faultOf(one, 'UpToDate') ?? []);
  const isWhole = !faultOf(object, 'Ready') && !object.status?.operations;
  return isWhole && left.length > 0 && left.every(({ reason }) => GROWTH_REASONS.includes(reason));
}

/** A pool that is unhealthy may be what a restart is for. Daemons that Ceph's state holds back are not to be touched. */
function phaseOfDaemons({ object, sets: [daemons] }: Target): Phase {
  if (!daemons) return 'Creating';
  if (daemons.policy.isPaused && !object.spec.paused) return 'Updating';
  return phaseOfTarget({ object: daemons.set, engine: undefined, sets: [daemons] });
}

/** A status that does not yet speak of the latest spec says too little. */
export function phaseOfTarget(target: Target): Phase {
  const { object } = target;
  const { metadata, status } = object;
  if (metadata.deletionTimestamp) return 'Deleting';
  if (!status?.conditions) return 'Creating';
  if (status.observedGeneration !== metadata.generation) return 'Updating';
  if (isMirror(object)) return phaseOfDaemons(target);
  // An agent of a Degraded target may never apply the spec, but its sets always take it up.
  const isInDoubt = !faultOf(object, 'Degraded') || !target.sets.every((set) => hasTakenUpSpec(target, set));
  if (faultOf(object, 'UpToDate')?.reason === 'Applying' && isInDoubt) return 'Updating';
  if (isOnlyGrowing(target)) return 'Running';
  if (isCluster(object)) return object.status?.phase ?? 'Creating';
  const faults: Faults = {
    Available: faultOf(object, 'Available'),
    Ready: faultOf(object, 'Ready'),
    UpToDate: faultOf(object, 'UpToDate'),
    Degraded: faultOf(object, 'Degraded'),
  };
  return phaseOf(object, [object], faults, false);
}

export function componentOfSet({ object, engine }: Target, set: MemberSet): Component | undefined {
  if (!isCluster(object) || !engine || !object.status?.pinned) return undefined;
  return componentsOf(object, engine, object.status.pinned).find(
    ({ name }) => memberSetName(object.metadata.name, name) === set.metadata.name,
  );
}

/** Whether the set has been given the target's spec, and its status speaks of that. No other set matters. */
export function hasTakenUpSpec(target: Target, { set }: Snapshot): boolean {
  if (![target.object, set].every(({ metadata, status }) => status?.observedGeneration === metadata.generation))
    return false;
  if (!isCluster(target.object)) return true;
  const component = componentOfSet(target, set);
  return component !== undefined && isSameJson(renderMemberSet(component, set).spec, set.spec);
}
