/**
 * The life of one Operation: Pending in the queue, Running, perhaps Cancelling, and then ended until its TTL.
 * What it sets out to do is stored before any of it is done, and everything after that is read from there.
 */
import { trackerOf } from '../api/gitops.ts';
import { ANNOTATION } from '../api/names.ts';
import type { Operation } from '../api/operation.ts';
import { DEFAULT_TIMEOUT_SECONDS, hasEnded, operations } from '../api/operation.ts';
import { WORK_FORMAT } from '../api/work.ts';
import { isSameJson } from '../base/json.ts';
import type { Effect } from '../control/effects.ts';
import { writeStatus } from '../control/effects.ts';
import type { Timers } from '../control/timers.ts';
import { isStillDialling } from '../members/facts.ts';
import { BLOCKED, blockageOf, checkNotOverridden, checkNotSuperseded, specDigestOf } from './blockage.ts';
import { formerValuesOf } from './edit.ts';
import { Failure, orFailure } from './failure.ts';
import { neighboursOf } from './queue.ts';
import { review } from './review.ts';
import { carryOn, STARTED } from './running.ts';
import type { Step } from './status.ts';
import { newsOf, statusOf } from './status.ts';
import type { Target } from './target.ts';
import { describe } from './target.ts';

export interface OperationSnapshot {
  operation: Operation;
  target: Target | Failure;
  queue: Operation[];
  /** What the API refused in the last pass. */
  refusals: string[];
  newPassword: () => string;
  date: Date;
}

/** Stored times are cut to whole seconds, and a deadline must not come early. */
const msUntil = (since: string | undefined, seconds: number, date: Date): number =>
  Date.parse(since ?? '') + (seconds + 1) * 1000 - date.getTime();

function checkTimeout({ operation, date }: OperationSnapshot, timers: Timers): void {
  const { metadata, spec, status } = operation;
  const seconds = spec.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  if (!timers.isOver(msUntil(status?.startTime ?? metadata.creationTimestamp, seconds, date))) return;
  const edit = status?.work?.edit;
  const stays = edit ? ` The spec stays as it is now. ${formerValuesOf(edit)}` : '';
  const what = status?.work ? 'finish' : 'start';
  throw new Failure('Timeout', `It did not ${what} within ${seconds} s.${stays} ${status?.message ?? ''}`.trim());
}

function admit(operation: Operation, target: Target, ahead: Operation[], timers: Timers): Step {
  const verdict = review(operation, target, ahead);
  if ('intent' in verdict) {
    const { risk: _, ...intent } = verdict.intent;
    const work = { format: WORK_FORMAT, targetUid: target.object.metadata.uid ?? '', ...intent };
    return { ...STARTED, work };
  }
  const { wait } = verdict;
  const blockage =
    ahead.length > 0 ? undefined : blockageOf(operation, target, { sets: target.sets, members: [] }, timers);
  if (blockage === undefined) return { phase: 'Pending', ...wait };
  return {
    phase: 'Pending',
    reason: BLOCKED,
    message: `${wait.message} ${blockage}`,
    specDigest: specDigestOf(target),
  };
}

/** Whom the target remembers under this name. Undefined for an Operation that does not come from Git. */
function memoryOf({ metadata }: Operation, { object }: Target): 'nobody' | 'itself' | 'another' | undefined {
  if (!trackerOf(metadata)) return undefined;
  const earlier = object.status?.begunFromGit?.find(({ name }) => name === metadata.name);
  if (!earlier) return 'nobody';
  return earlier.uid === metadata.uid ? 'itself' : 'another';
}

/** Undefined leaves the status as it is. */
function advance(snapshot: OperationSnapshot, timers: Timers): Step | undefined {
  const { operation, target, queue, refusals, newPassword } = snapshot;
  const work = operation.status?.work;
  if (work && work.format !== WORK_FORMAT) {
    const message = 'A newer operator began it. This one cannot go on with it, and takes nothing back.';
    if (operation.spec.cancel) return { phase: 'Cancelled', reason: 'Cancelled', message };
    checkTimeout(snapshot, timers);
    return { phase: 'Running', reason: BLOCKED, message };
  }
  if (!work && operation.metadata.annotations?.[ANNOTATION.ended] !== undefined) {
    const message = `It is a copy of an Operation that has ended, as from a backup. To run it again, create it without the annotation ${ANNOTATION.ended}.`;
    return { phase: 'Cancelled', reason: 'AlreadyRun', message };
  }
  if (!work && operation.spec.cancel)
    return { phase: 'Cancelled', reason: 'Cancelled', message: 'It was cancelled before it started.' };
  if (target instanceof Failure) throw work ? new Failure('TargetDeleting', 'Its target was deleted.') : target;
  if (work && (work.targetUid !== target.object.metadata.uid || target.object.metadata.deletionTimestamp))
    throw new Failure('TargetDeleting', `${describe(target)} was deleted.`);
  const memory = memoryOf(operation, target);
  if (!work && memory === 'another') {
    const message = `An Operation of this name has run on ${describe(target)} before. To run it again, rename it in Git.`;
    return { phase: 'Cancelled', reason: 'AlreadyRun', message };
  }
  if ([...target.sets, target.admin].some((set) => set && isStillDialling(set))) return undefined;

  const { ahead, behind } = neighboursOf(operation, queue);
  checkNotOverridden(operation, queue);
  if (!operation.spec.cancel) checkNotSuperseded(operation, target, behind);
  if (work && refusals.length > 0) throw new Failure('Refused', refusals.join(' '));
  if (!work) {
    checkTimeout(snapshot, timers);
    return admit(operation, target, ahead, timers);
  }
  // Only an Operation that is still running gets remembered.
  const step =
    memory === 'nobody' && !operation.spec.cancel ? STARTED : carryOn({ operation, work, target, newPassword }, timers);
  if (step.phase === 'Running' || step.phase === 'Cancelling') checkTimeout(snapshot, timers);
  return step;
}

function planEnded({ operation, date }: Pick<OperationSnapshot, 'operation' | 'date'>, timers: Timers): Effect[] {
  const { metadata, spec, status } = operation;
  // A GitOps tool would only apply it again.
  const ttl = trackerOf(metadata) ? undefined : spec.ttlSecondsAfterFinished;
  if (ttl !== undefined && timers.isOver(msUntil(status?.completionTime, ttl, date)))
    return metadata.deletionTimestamp ? [] : [{ verb: 'delete', kind: operations, object: operation }];
  const { generation: observedGeneration = 0 } = metadata;
  if (status?.observedGeneration === observedGeneration) {
    // A backup may bring it back without its status, and it would then run again.
    const patch = { metadata: { annotations: { [ANNOTATION.ended]: 'true' } } };
    return metadata.annotations?.[ANNOTATION.ended]
      ? []
      : [{ verb: 'patch', kind: operations, object: operation, patch }];
  }
  // After a cancel that came too late, `kubectl wait` would pass over a condition of the earlier generation.
  const conditions = status?.conditions?.map((condition) => ({ ...condition, observedGeneration }));
  return [writeStatus(operations, operation, { ...status, observedGeneration, conditions })];
}

export function planOperation(snapshot: OperationSnapshot, timers: Timers): Effect[] {
  const { operation, date } = snapshot;
  if (hasEnded(operation)) return planEnded(snapshot, timers);
  const outcome = orFailure(() => advance(snapshot, timers));
  if (!outcome) return [];
  const step: Step =
    outcome instanceof Failure ? { phase: 'Failed', reason: outcome.reason, message: outcome.message } : outcome;
  const status = statusOf(operation, step, date);
  const write = writeStatus(operations, operation, status, newsOf(operation, status));
  return [...(step.effects ?? []), ...(isSameJson(status, operation.status) ? [] : [write])];
}
