/** An Operation that will not succeed: taking its edit back where that is safe, and waiting for the members. */
import type { Edit, Work } from '../api/work.ts';
import type { Timers } from '../control/timers.ts';
import { blockageOf } from './blockage.ts';
import { setsNamed } from './choices.ts';
import { editOf, fieldsOf, movedPastOtherEdit, reversed } from './edit.ts';
import { Failure, orFailure } from './failure.ts';
import { activityOf } from './progress.ts';
import type { Step } from './status.ts';
import { isStopped, lists } from './target.ts';
import type { Course, Verb } from './verb.ts';

type Ending = NonNullable<Work['ending']>;

export const CANCELLED: Ending = { phase: 'Cancelled', reason: 'Cancelled', message: 'It was cancelled.' };

export const cancelling = (message: string): Step => ({ phase: 'Cancelling', reason: 'Cancelling', message });

export function beginToWindDown(verb: Verb<unknown>, course: Course, ending: Ending): Step {
  const { work, target } = course;
  const { edit } = work;
  if (!edit) return { ...cancelling(ending.message), work: { ...work, ending } };
  const objection = verb.objectionToUndo?.(course, edit);
  const fields = fieldsOf(edit.changes);
  if (objection !== undefined)
    return { ...ending, message: `${ending.message} The change of ${fields} stays and goes on, because ${objection}.` };
  const message = `${ending.message} The change of ${fields} was taken back.`;
  const undoing = { ...work, edit: reversed(target, edit), ending: { ...ending, message } };
  return { ...cancelling(ending.message), work: undoing };
}

/** It ends once nothing more can happen on its account, or once waiting for that is of no use. */
export function windDown(verb: Verb<unknown>, course: Course, ending: Ending, timers: Timers): Step {
  const { operation, work, target } = course;
  const goOnWith = (edit: Edit): Step => ({ ...cancelling('Its edit is being taken back.'), work: { ...work, edit } });
  const moved = work.edit && movedPastOtherEdit(target, work.edit);
  if (moved) return goOnWith(moved);

  const standing = orFailure(() => verb.follow(course));
  if (standing instanceof Failure) return { ...ending, message: `${CANCELLED.message} ${standing.message}` };
  const { members, effects, result } = standing;
  if (result !== undefined && !work.edit) return { phase: 'Succeeded', reason: 'Succeeded', message: result, members };
  const implied = work.edit?.implied?.map((path) => ({ path }));
  if (result !== undefined && implied) return goOnWith(editOf(target, implied));

  const sets = setsNamed(target, work.sets);
  const isListed = sets.some(({ set }) => lists(set, operation));
  const isBusy = sets.length === 0 ? standing.isMidStep : sets.some(({ set }) => set.status?.replacing);
  const isStill = members.every(({ phase }) => phase !== 'Running') && !isBusy;
  const isBlocked = !standing.isMidStep && blockageOf(operation, target, { sets, members }, timers) !== undefined;
  const isHeld = (target.object.spec.paused === true || (isStopped(target) && !work.edit)) && !standing.isMidStep;
  const isOver = !isListed && ((work.edit ? result !== undefined : isStill) || isBlocked || isHeld);
  return isOver ? { ...ending, members } : { ...cancelling(activityOf(sets, members)), members, effects };
}
