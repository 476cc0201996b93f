/** How the controllers find the Operations that concern an object. */
import type { Backup } from '../api/backup.ts';
import { trackerOf } from '../api/gitops.ts';
import type { Operation } from '../api/operation.ts';
import { hasEnded, verbOf } from '../api/operation.ts';
import type { BegunFromGit, RunningOperation } from '../api/replication.ts';
import { MAX_BEGUN_FROM_GIT } from '../api/replication.ts';
import { WORK_FORMAT } from '../api/work.ts';
import type { KubeObject } from '../kube/objects.ts';
import { controllerOf } from '../kube/objects.ts';

export const subjectKey = ({ kind, metadata }: Pick<KubeObject, 'kind' | 'metadata'>): string =>
  `${metadata.namespace}/${kind}/${metadata.name}`;

export function targetKey({ metadata: { namespace }, spec: { target } }: Operation | Backup): string {
  return subjectKey({ kind: target.kind ?? 'Cluster', metadata: { namespace, name: target.name } });
}

/** Those that have ended may be many, and concern nobody. */
export const indexOfOpen = (operation: Operation): string | undefined =>
  hasEnded(operation) ? undefined : targetKey(operation);

/** The object that users made: a MemberSet's Cluster, or the object itself. */
export function rootOf(object: KubeObject): KubeObject {
  const owner = controllerOf(object);
  if (!owner) return object;
  const { apiVersion, kind, name, uid } = owner;
  return { apiVersion, kind, metadata: { name, uid, namespace: object.metadata.namespace } };
}

/** The Operations that have begun on this very object, and not on a deleted namesake. */
export function begunOn(subject: KubeObject, operations: { indexed(key: string): Operation[] }): Operation[] {
  return operations
    .indexed(subjectKey(subject))
    .filter(({ status }) => status?.work?.format === WORK_FORMAT && status.work.targetUid === subject.metadata.uid);
}

/** Stored by the same write that lets them act, so the list outlives an Operation that is deleted and applied again. */
export function begunFromGitAfter(
  before: BegunFromGit | undefined,
  running: RunningOperation[],
): BegunFromGit | undefined {
  const fresh = running.filter(({ name, isFromGit }) => isFromGit && !before?.some((one) => one.name === name));
  if (fresh.length === 0) return before;
  return [...(before ?? []), ...fresh.map(({ name, uid }) => ({ name, uid }))].slice(-MAX_BEGUN_FROM_GIT);
}

export function listedAsRunning(operations: Operation[]): RunningOperation[] {
  return operations
    .map((operation) => ({
      name: operation.metadata.name,
      uid: operation.metadata.uid ?? '',
      verb: verbOf(operation) ?? '',
      ...(trackerOf(operation.metadata) && { isFromGit: true }),
    }))
    .toSorted((a, b) => (a.name < b.name ? -1 : 1));
}
