/** One object as a row of a table. */
import type { Backup } from '../api/backup.ts';
import type { Operation } from '../api/operation.ts';
import { hasEnded, stateOf, verbOf } from '../api/operation.ts';
import { countOf } from '../cli/operation-state.ts';
import type { TargetName } from '../cli/target.ts';
import { wordFor } from '../cli/target.ts';
import { BACKUPS_AT_RISK } from '../control/conditions.ts';
import type { Subject } from '../control/subjects.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Fleet } from './fleet.ts';
import type { BackupRow, FleetRow, MirrorRow, OperationRow, Place, Protection, Verdict } from './views.ts';

/** An Operation on a pool may have thousands of images. */
const MAX_STEPS = 50;

export function placeOf({ object: { kind, metadata } }: Subject): Place & TargetName {
  return { kind: kind as TargetName['kind'], namespace: metadata.namespace ?? '', name: metadata.name };
}

export function targetOf({ metadata, spec: { target } }: Operation | Backup): Place {
  return { kind: target.kind ?? 'Cluster', namespace: metadata.namespace ?? '', name: target.name };
}

export function newestFirst<T extends KubeObject>(objects: T[], isOpen: (object: T) => boolean): T[] {
  const ranked = objects.map((object) => ({
    object,
    rank: `${Number(isOpen(object))}${object.metadata.creationTimestamp}`,
  }));
  return ranked.toSorted((a, b) => (a.rank < b.rank ? 1 : -Number(a.rank > b.rank))).map(({ object }) => object);
}

export function fleetRow(subject: Subject, { severity, needsYou, problems, work }: Verdict): FleetRow {
  const { object, phase, cluster, mirror, sets } = subject;
  const total = (field: 'replicas' | 'readyReplicas'): number =>
    sets.reduce((sum, { status }) => sum + (status?.[field] ?? 0), 0);
  const engine = mirror
    ? ['Ceph', mirror.status?.cephVersion]
    : [cluster?.spec.engine, cluster?.status?.pinned?.version];
  const first = problems[0] ?? work;
  return {
    ...placeOf(subject),
    severity,
    needsYou,
    phase,
    engine: engine.filter(Boolean).join(' '),
    labels: Object.entries(object.metadata.labels ?? {}).map((pair) => pair.join('=')),
    ready: total('readyReplicas'),
    members: total('replicas'),
    headline: first && { reason: first.reason, message: first.message, since: first.since },
  };
}

export function operationRow(operation: Operation, fleet: Fleet): OperationRow {
  const { metadata, spec, status } = operation;
  const [target, isOpen] = [fleet.pageFor(targetOf(operation)), !hasEnded(operation)];
  return {
    name: metadata.name,
    target,
    verb: verbOf(operation),
    state: stateOf(operation),
    members: isOpen ? (status?.members?.slice(0, MAX_STEPS) ?? []) : [],
    progress: countOf(operation),
    message: status?.message,
    createdAt: metadata.creationTimestamp,
    cancel: isOpen && !spec.cancel ? fleet.command(target.namespace, 'cancel', metadata.name) : undefined,
  };
}

export function backupRow(backup: Backup): BackupRow {
  const { phase = 'Pending', message, storedBytes } = backup.status ?? {};
  const { name, creationTimestamp: createdAt } = backup.metadata;
  return { name, target: targetOf(backup), phase, message, storedBytes, createdAt };
}

export function protectionOf(subject: Subject, fleet: Fleet): Protection | undefined {
  const [target, set] = [placeOf(subject), subject.sets.find(({ spec }) => spec.backup)];
  if (!set) return undefined;
  const { count, lastGood, earliestRecoverableTime: earliest } = set.status?.backup ?? {};
  return {
    target,
    schedule: set.spec.backup?.schedule,
    count,
    lastGoodAt: lastGood?.completionTime,
    earliest,
    risk: set.status?.conditions?.find(({ type }) => type === BACKUPS_AT_RISK)?.message,
    command: fleet.command(target.namespace, 'backup', wordFor(target)),
  };
}

export function mirrorRow(subject: Subject, { severity }: Verdict): MirrorRow {
  const { peers = [], pools = [] } = subject.mirror?.status ?? {};
  return { target: placeOf(subject), severity, peers, pools };
}
