/** An Operation that has begun: making its edit, and following it to its end. */
import type { Edit } from '../api/work.ts';
import { listOf } from '../base/wording.ts';
import type { Timers } from '../control/timers.ts';
import type { Snapshot } from '../members/snapshot.ts';
import { BLOCKED, blockageOf, specDigestOf } from './blockage.ts';
import { setsNamed } from './choices.ts';
import { isOvertaken, isUnmade, planEdit } from './edit.ts';
import { Failure } from './failure.ts';
import { activityOf } from './progress.ts';
import type { Step } from './status.ts';
import { describe, isStopped, lists } from './target.ts';
import type { Course } from './verb.ts';
import type { Handler } from './verbs/handlers.ts';
import { handlerOf } from './verbs/handlers.ts';
import { beginToWindDown, CANCELLED, cancelling, windDown } from './winding-down.ts';

export const STARTED = { phase: 'Running', reason: 'Running', message: 'It has started.' } as const;

/**
 * The edit is made by compare-and-swap, to a target whose status lists the Operation. So once a cancel has taken it
 * off that list, no patch that is still on its way can land.
 */
function beforeEdit({ verb, fields }: Handler, { operation, work, target }: Course, edit: Edit): Step {
  const isListed = lists(target.object, operation);
  if (operation.spec.cancel) {
    const message = 'It was cancelled before it changed anything.';
    const isFenced = operation.status?.phase === 'Cancelling' && !isListed;
    return isFenced ? { ...CANCELLED, message } : cancelling(CANCELLED.message);
  }
  if (isOvertaken(target, edit)) return { ...STARTED, work: { ...work, ...verb.begin(fields, target) } };
  return { ...STARTED, effects: isListed ? planEdit(target, edit) : [] };
}

function lossesIn({ operation }: Course, sets: Snapshot[]): string {
  const names = sets
    .flatMap(({ set }) => set.status?.timedOutDrains ?? [])
    .filter(({ at }) => Date.parse(at) >= Date.parse(operation.status?.startTime ?? ''))
    .map(({ member }) => member);
  return names.length > 0 ? ` Sessions may be lost: ${listOf(names)} went before being seen to be drained.` : '';
}

export function carryOn(course: Course, timers: Timers): Step {
  const { operation, work, target } = course;
  const handler = handlerOf(operation);
  if (!handler) throw new Failure('UnknownVerb', 'A newer operator began it, and this one does not know its verb.');
  const { verb } = handler;
  if (work.ending) return windDown(verb, course, work.ending, timers);
  if (work.edit && isUnmade(target, work.edit)) return beforeEdit(handler, course, work.edit);

  const { members, effects, result, failure, rejection, isMidStep, activity } = verb.follow(course);
  if (failure) return { phase: 'Failed', reason: failure.reason, message: failure.message, members };
  if (rejection)
    return beginToWindDown(verb, course, { phase: 'Failed', reason: rejection.reason, message: rejection.message });
  const sets = setsNamed(target, work.sets);
  if (sets.some(({ policy }) => policy.isStopped) && isStopped(target) && !verb.startsFrom.includes('Stopped'))
    throw new Failure('Superseded', `${describe(target)} was stopped.`);
  if (result !== undefined)
    return { phase: 'Succeeded', reason: 'Succeeded', message: result + lossesIn(course, sets), members };

  const blockage = effects?.length || activity ? undefined : blockageOf(operation, target, { sets, members }, timers);
  if (operation.spec.cancel && (!isMidStep || blockage !== undefined)) return beginToWindDown(verb, course, CANCELLED);
  if (blockage !== undefined)
    return { phase: 'Running', reason: BLOCKED, message: blockage, members, specDigest: specDigestOf(target) };
  const phase = operation.status?.phase === 'Cancelling' ? 'Cancelling' : 'Running';
  if (activity !== undefined && members.length === 0) return { phase, reason: phase, message: activity };
  return { phase, reason: phase, message: activity ?? activityOf(sets, members), members, effects };
}
