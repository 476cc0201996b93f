import type { Operation, OperationPhase, OperationStatus } from '../api/operation.ts';
import { verbOf } from '../api/operation.ts';
import type { Work } from '../api/work.ts';
import type { Wait } from '../control/conditions.ts';
import { conditionOf, MAX_MESSAGE_LENGTH, progressCondition, timeOf } from '../control/conditions.ts';
import type { Effect } from '../control/effects.ts';
import { normal, warning } from '../control/effects.ts';
import type { Occurrence } from '../kube/events.ts';
import { sequenceOf } from './queue.ts';
import type { MemberStanding } from './verb.ts';

/** Where one pass leaves an Operation. What is not given stays as it is stored. */
export interface Step extends Wait {
  phase: OperationPhase;
  members?: MemberStanding[];
  work?: Work;
  specDigest?: string;
  effects?: Effect[];
}

const ENDINGS: Partial<Record<OperationPhase, string>> = {
  Succeeded: 'Complete',
  Failed: 'Failed',
  Cancelled: 'Failed',
};

export function statusOf(operation: Operation, step: Step, date: Date): OperationStatus {
  const { metadata, status: stored } = operation;
  const { phase, reason, specDigest, work = stored?.work } = step;
  const message = step.message.slice(0, MAX_MESSAGE_LENGTH);
  const members = step.members?.map(({ isTrouble: _, ...member }) => member) ?? stored?.members;
  const type = ENDINGS[phase];
  return {
    observedGeneration: metadata.generation,
    verb: verbOf(operation),
    phase,
    reason,
    message,
    progress: members && `${members.filter((member) => member.phase === 'Succeeded').length}/${members.length}`,
    members,
    startTime: stored?.startTime ?? (work && timeOf(date)),
    completionTime: stored?.completionTime ?? (type && timeOf(date)),
    conditions: [
      ...(type === undefined ? [] : [conditionOf(operation, { type, status: 'True', reason, message }, date)]),
      ...(type === undefined || phase === 'Failed'
        ? [progressCondition(operation, phase === 'Failed', { reason, message }, date)]
        : []),
    ],
    sequence: sequenceOf(operation),
    specDigest,
    work,
  };
}

export function newsOf({ metadata, status: before }: Operation, after: OperationStatus): Occurrence[] {
  const { phase, reason, verb, message } = after;
  const subject = `Operation ${metadata.name} (${verb})`;
  if (reason === 'Blocked' && before?.reason !== reason) return [warning('OperationBlocked', `${subject}: ${message}`)];
  if (phase === before?.phase || phase === 'Pending' || phase === 'Cancelling') return [];
  if (phase === 'Running') return [normal('OperationStarted', `${subject} has started.`)];
  return [(phase === 'Failed' ? warning : normal)(`Operation${phase}`, `${subject}: ${message}`)];
}
