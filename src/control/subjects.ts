/** The objects that users made, each with its sets. */
import type { Cluster } from '../api/cluster.ts';
import type { MemberSet } from '../api/member-set.ts';
import { LABEL } from '../api/names.ts';
import type { Operation } from '../api/operation.ts';
import type { RbdMirror } from '../api/rbd-mirror.ts';
import { adminSetName } from '../api/rbd-mirror.ts';
import { API_VERSION } from '../api/schema.ts';
import { controllerOf } from '../kube/objects.ts';
import { subjectKey } from './operations.ts';
import { phaseOfSet } from './phase.ts';

export interface Subject {
  object: Cluster | RbdMirror | MemberSet;
  phase: string;
  /** Each is set only for its kind. */
  cluster?: Cluster;
  mirror?: RbdMirror;
  sets: MemberSet[];
}

export const componentOf = ({ metadata }: MemberSet): string => metadata.labels?.[LABEL.component] ?? metadata.name;

/** A stateless tier that is added later does not make it new again, and an RbdMirror's admin pod mirrors nothing. */
export const hasBeenReady = ({ mirror, sets }: Subject): boolean =>
  sets
    .filter(({ metadata }) => !mirror || metadata.name !== adminSetName(mirror.metadata.name))
    .some(({ spec, status }) => spec.dependsOn === undefined && status?.hasBeenReady);

/** With those that are aimed at one of its sets. */
export function openOperationsOn({ object, sets }: Subject, open: { indexed(key: string): Operation[] }): Operation[] {
  return [...new Set([object, ...sets])].flatMap((one) => open.indexed(subjectKey(one)));
}

/** A set whose Cluster is gone is left out. */
export function subjectsOf(clusters: Cluster[], mirrors: RbdMirror[], sets: MemberSet[]): Subject[] {
  const owned = (object: Cluster | RbdMirror): Subject => ({
    object,
    phase: object.status?.phase ?? 'Creating',
    sets: [],
  });
  const subjects = [
    ...clusters.map((cluster): Subject => ({ ...owned(cluster), cluster })),
    ...mirrors.map((mirror): Subject => ({ ...owned(mirror), mirror })),
  ];
  const byUid = new Map(subjects.map((subject) => [subject.object.metadata.uid, subject]));
  for (const set of sets) {
    const owner = controllerOf(set);
    if (owner?.apiVersion === API_VERSION) byUid.get(owner.uid)?.sets.push(set);
    else subjects.push({ object: set, phase: phaseOfSet(set), sets: [set] });
  }
  return subjects;
}
