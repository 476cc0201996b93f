import type { Phase } from '../api/cluster.ts';
import type { Operation } from '../api/operation.ts';
import { verbOf, VERB_NAMES } from '../api/operation.ts';
import { listOf } from '../base/wording.ts';
import type { Wait } from '../control/conditions.ts';
import { edited } from './edit.ts';
import { Failure, orFailure } from './failure.ts';
import { haveSameTarget } from './queue.ts';
import type { Target } from './target.ts';
import { describe, phaseOfTarget } from './target.ts';
import type { Intent } from './verb.ts';
import { handlerOf } from './verbs/handlers.ts';

/** Beyond this, a queue is a script gone wrong. */
const MAX_AHEAD = 100;
const NAMED_AHEAD = 3;

export type Review = { intent: Intent } | { wait: Wait };

/** The target with the spec that the Operations ahead will leave it. */
function afterTurns(operation: Operation, target: Target, ahead: Operation[]): Target {
  return ahead.reduce((before, other): Target => {
    const handler = handlerOf(other);
    if (!handler?.verb.editsSpec || other.spec.cancel) return before;
    const intent = other.status?.work ?? orFailure(() => handler.verb.begin(handler.fields, before));
    const changes = intent instanceof Failure || !haveSameTarget(operation, other) ? [] : (intent.edit?.changes ?? []);
    return { ...edited(before, changes), ...(handler.name === 'scale' && { mayGrow: true }) };
  }, target);
}

function queued(ahead: Operation[]): Wait {
  const named = ahead.slice(0, NAMED_AHEAD).map((other) => `${other.metadata.name} (${verbOf(other)})`);
  const more = ahead.length > NAMED_AHEAD ? ['others'] : [];
  return { reason: 'Queued', message: `Waiting behind ${listOf([...named, ...more])}.` };
}

function wrongPhase(verb: string, target: Target, phase: Phase): Failure {
  const fix = phase === 'Deleting' ? '' : ' Start it first.';
  return new Failure(`Target${phase}`, `${describe(target)} is ${phase}, so ${verb} cannot run.${fix}`);
}

/** Whether an Operation can begin now, and what it would set out to do. The CLI asks the same for a dry run. */
export function review(operation: Operation, target: Target, ahead: Operation[]): Review {
  const handler = handlerOf(operation);
  if (!handler) throw new Failure('UnknownVerb', `This operator knows only the verbs ${listOf(VERB_NAMES)}.`);
  const { name, verb, fields } = handler;
  const phase = phaseOfTarget(target);
  if (phase === 'Deleting') throw wrongPhase(name, target, phase);
  if (ahead.length >= MAX_AHEAD)
    throw new Failure('QueueFull', `${MAX_AHEAD} Operations already wait for ${describe(target)}. Cancel some.`);
  verb.check(fields, afterTurns(operation, target, ahead));
  if (ahead.length > 0) return { wait: queued(ahead) };

  if (![...verb.startsFrom, ...verb.waitsIn].includes(phase)) throw wrongPhase(name, target, phase);
  if (target.object.spec.paused && !verb.runsWhilePaused)
    return { wait: { reason: 'TargetPaused', message: `Waiting until ${describe(target)} is no longer paused.` } };
  if (verb.waitsIn.includes(phase) && !(phase === 'Updating' && verb.isAwaitedBy?.(target)))
    return { wait: { reason: `Target${phase}`, message: `Waiting while ${describe(target)} is ${phase}.` } };
  return { intent: verb.begin(fields, target) };
}
