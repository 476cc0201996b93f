/** The Operations on an object and on its MemberSets form one queue. It is not stored: its order follows from theirs. */
import type { Operation } from '../api/operation.ts';
import { mirrorSetName } from '../api/rbd-mirror.ts';
import type { Sources } from '../control/caches.ts';
import { rootOf, subjectKey, targetKey } from '../control/operations.ts';
import { keyOf } from '../kube/objects.ts';
import { compete } from '../mirrors/jobs.ts';
import { handlerOf, jumpsQueue } from './verbs/handlers.ts';

/** Until its status is first written, its resourceVersion is that of its creation. */
export const sequenceOf = ({ metadata, status }: Operation): string =>
  status?.sequence ?? metadata.resourceVersion ?? '0';

function byCreation(a: Operation, b: Operation): number {
  const secondOf = ({ metadata }: Operation): number => Date.parse(metadata.creationTimestamp ?? '');
  return secondOf(a) - secondOf(b) || Number(BigInt(sequenceOf(a)) - BigInt(sequenceOf(b)));
}

/** The open Operations that concern the same members as one on this object would, oldest first. */
export function openOn(
  kind: string,
  { name, namespace }: { name: string; namespace?: string },
  sources: Sources,
): Operation[] {
  const named = { kind, metadata: { name, namespace } };
  const set = kind === 'MemberSet' ? sources.memberSets.get(keyOf(named)) : undefined;
  const root = set ? rootOf(set) : named;
  const sets = root.kind === 'Cluster' ? sources.memberSets.indexed(keyOf(root)) : [];
  const daemons = { kind: 'MemberSet', metadata: { name: mirrorSetName(root.metadata.name), namespace } };
  const keys = new Set([named, root, ...(root.kind === 'RbdMirror' ? [daemons] : sets)].map(subjectKey));
  return [...keys].flatMap((key) => sources.operations.indexed(key)).toSorted(byCreation);
}

export function queueOf({ metadata, spec }: Operation, sources: Sources): Operation[] {
  return openOn(spec.target.kind ?? 'Cluster', { ...metadata, name: spec.target.name }, sources);
}

const holdsUp = (operation: Operation): boolean => !handlerOf(operation)?.verb.jumpsQueue;

/** One that is not in the queue yet would come last. */
export function neighboursOf(operation: Operation, queue: Operation[]): Record<'ahead' | 'behind', Operation[]> {
  const others = jumpsQueue(operation) ? [] : queue.filter((other) => holdsUp(other) && compete(operation, other));
  const place = others.findIndex(({ metadata }) => metadata.uid === operation.metadata.uid);
  if (place < 0) return { ahead: others, behind: [] };
  const later = others.slice(place + 1);
  return {
    ahead: [...others.slice(0, place), ...later.filter(({ status }) => status?.work)],
    behind: later.filter(({ status }) => !status?.work),
  };
}

export const haveSameTarget = (a: Operation, b: Operation): boolean => targetKey(a) === targetKey(b);
