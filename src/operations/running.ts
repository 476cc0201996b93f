/** An Operation that has begun: following it to its end, or winding it down. */
import type { Work } from '../api/work.ts';
import { faultOf } from '../control/conditions.ts';
import type { Timers } from '../control/timers.ts';
import type { Snapshot } from '../members/snapshot.ts';
import { BLOCKED, blockageOf, specDigestOf } from './blockage.ts';
import { setsNamed } from './choices.ts';
import { fieldsOf, reversed } from './edit.ts';
import { Failure, orFailure } from './failure.ts';
import type { Step } from './status.ts';
import { describe } from './target.ts';
import type { Course, Standing, Verb } from './verb.ts';
import { handlerOf } from './verbs/handlers.ts';

type Ending = NonNullable<Work['ending']>;

const CANCELLED: Ending = { phase: 'Cancelled', reason: 'Cancelled', message: 'It was cancelled.' };

function activityOf(sets: Snapshot[], { members }: Standing): string {
  const wait = sets.map(({ set }) => faultOf(set, 'UpToDate') ?? faultOf(set, 'Available')).find(Boolean);
  const awaited = members.find(({ phase }) => phase === 'Running') ?? members.find(({ phase }) => phase === 'Pending');
  return wait?.message ?? `Waiting for ${awaited?.name ?? 'the members'}.`;
}

function beginToWindDown(verb: Verb<unknown>, course: Course, ending: Ending): Step {
  const { work, target } = course;
  const { edit } = work;
  const cancelling = { phase: 'Cancelling', reason: 'Cancelling', message: ending.message } as const;
  if (!edit) return { ...cancelling, work: { ...work, ending } };
  const objection = verb.objectionToUndo?.(course, edit);
  const fields = fieldsOf(edit.changes);
  if (objection !== undefined)
    return { ...ending, message: `${ending.message} The change of ${fields} stays and goes on, because ${objection}.` };
  const message = `${ending.message} The change of ${fields} was taken back.`;
  return { ...cancelling, work: { ...work, edit: reversed(target, edit), ending: { ...ending, message } } };
}

/** It ends once nothing more can happen on its account, or once waiting for that is of no use. */
function windDown(verb: Verb<unknown>, course: Course, ending: Ending, timers: Timers): Step {
  const { operation, work, target } = course;
  const standing = orFailure(() => verb.follow(course));
  if (standing instanceof Failure) return { ...ending, message: `${CANCELLED.message} ${standing.message}` };
  const { members, effects, result } = standing;
  if (result !== undefined && !work.edit) return { phase: 'Succeeded', reason: 'Succeeded', message: result, members };

  const sets = setsNamed(target, work.sets);
  const isListed = sets.some(({ set }) => set.status?.operations?.some(({ uid }) => uid === operation.metadata.uid));
  const isStill = members.every(({ phase }) => phase !== 'Running') && !sets.some(({ set }) => set.status?.replacing);
  const isBlocked = !standing.isMidStep && blockageOf(operation, target, { sets, members }, timers) !== undefined;
  const isHeld = target.object.spec.paused === true && !standing.isMidStep;
  const isOver = !isListed && ((work.edit ? result !== undefined : isStill) || isBlocked || isHeld);
  if (isOver) return { ...ending, members };
  return { phase: 'Cancelling', reason: 'Cancelling', message: activityOf(sets, standing), members, effects };
}

export function carryOn(course: Course, timers: Timers): Step {
  const { operation, work, target } = course;
  const verb = handlerOf(operation)?.verb;
  if (!verb) throw new Failure('UnknownVerb', 'A newer operator began it, and this one does not know its verb.');
  if (work.ending) return windDown(verb, course, work.ending, timers);

  const standing = verb.follow(course);
  const { members, effects, result, rejection } = standing;
  if (rejection)
    return beginToWindDown(verb, course, { phase: 'Failed', reason: rejection.reason, message: rejection.message });
  const sets = setsNamed(target, work.sets);
  if (sets.some(({ policy }) => policy.isStopped) && target.object.spec.stopped && !verb.startsFrom.includes('Stopped'))
    throw new Failure('Superseded', `${describe(target)} was stopped.`);
  if (result !== undefined) return { phase: 'Succeeded', reason: 'Succeeded', message: result, members };

  const blockage = effects?.length ? undefined : blockageOf(operation, target, { sets, members }, timers);
  if (operation.spec.cancel && (!standing.isMidStep || blockage !== undefined))
    return beginToWindDown(verb, course, CANCELLED);
  if (blockage !== undefined)
    return { phase: 'Running', reason: BLOCKED, message: blockage, members, specDigest: specDigestOf(target) };
  return { phase: 'Running', reason: 'Running', message: activityOf(sets, standing), members, effects };
}
