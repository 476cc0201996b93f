import type { Backup } from '../../api/backup.ts';
import { isOpen } from '../../api/backup.ts';
import type { Cluster } from '../../api/cluster.ts';
import { hasEnded, stateOf, verbOf } from '../../api/operation.ts';
import type { MemberProgress, Operation } from '../../api/operation.ts';
import type { ApiFlags } from '../flags.ts';
import type { Hint } from '../invocation.ts';
import { countOf, hintOn } from '../operation-state.ts';
import { sizeOf } from '../output/units.ts';
import { commandName } from '../verbs.ts';
import type { Calm } from './calm.ts';

/** How far some work has come, be it an Operation, a Backup or the creation of a Cluster. */
export interface Progress {
  title: string;
  phase: string;
  /** Unset while it goes on. */
  outcome?: 'succeeded' | 'failed' | 'cancelled';
  count?: string;
  message?: string;
  /** What the user can do about it. */
  hint?: Hint;
  members: MemberProgress[];
  since?: string;
  until?: string;
}

const UNSEEN = 'Waiting for the operator to see it.';

export function progressOfOperation(operation: Operation, flags: ApiFlags): Progress {
  const { metadata, spec, status } = operation;
  const phase = stateOf(operation);
  return {
    title: `${commandName(verbOf(operation) ?? '')} ${spec.target.name}`,
    phase,
    outcome: hasEnded(operation) ? (phase.toLowerCase() as Progress['outcome']) : undefined,
    count: countOf(operation),
    hint: hintOn(operation, flags),
    message: status?.phase ? status.message : UNSEEN,
    members: status?.members ?? [],
    since: metadata.creationTimestamp,
    until: status?.completionTime,
  };
}

export function progressOfBackup(backup: Backup): Progress {
  const { metadata, spec, status } = backup;
  const { phase = 'Pending', readBytes, storedBytes } = status ?? {};
  return {
    title: `backup ${spec.target.name}`,
    phase,
    outcome: isOpen(backup) ? undefined : phase === 'Failed' ? 'failed' : 'succeeded',
    count: readBytes ? `(${sizeOf(readBytes)} read, ${sizeOf(storedBytes)} stored)` : undefined,
    message: status?.phase ? status.message : UNSEEN,
    members: [],
    since: metadata.creationTimestamp,
    until: status?.completionTime,
  };
}

export function progressOfCreation({ metadata, status }: Cluster, calm: Calm): Progress {
  const members = Object.values(status?.components ?? {}).flatMap((component) => component.members);
  const phase = status?.phase ?? 'Creating';
  // Members that have failed may yet recover. A spec that was refused has none.
  const isRefused = phase === 'Failed' && members.length === 0;
  return {
    title: `create ${metadata.name}`,
    phase,
    outcome: phase === 'Running' ? 'succeeded' : isRefused ? 'failed' : undefined,
    count: members.length > 0 ? `${members.filter(({ ready }) => ready).length}/${members.length}` : undefined,
    message: status?.phase ? (phase === 'Creating' ? calm(status.message) : status.message) : UNSEEN,
    members: members.map(({ name, role, ready }) =>
      ready
        ? { name, phase: 'Succeeded', message: role ? `Ready, as ${role}` : 'Ready' }
        : { name, phase: 'Running', message: 'Starting' },
    ),
    since: metadata.creationTimestamp,
  };
}
