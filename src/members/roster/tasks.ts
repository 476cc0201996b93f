/** One action at a time is asked of the engine. What it reports counts for nothing: only its effect does. */
import { timeoutMsOf } from '../../api/actions.ts';
import type { Task } from '../../api/roster.ts';
import type { Wait } from '../../control/conditions.ts';
import { warning } from '../../control/effects.ts';
import type { Timers } from '../../control/timers.ts';
import { memberNamed } from '../facts.ts';
import type { Decision, Rostered, Wish } from './decision.ts';
import { amended } from './decision.ts';
import { electedLeader, listing, peersOf, seatedView } from './facts.ts';

/** Beyond the time that the next probe may take. */
const EFFECT_SHOWS_MS = 3000;
const RUNNER_RETURNS_MS = 3000;

const backOffMs = ({ action, failures }: Task): number =>
  Math.min(60_000, (action === 'switchover' ? 5000 : 1000) * 2 ** (failures - 1));

interface Aim {
  isReached(snapshot: Rostered, task: Task): boolean;
  doing(task: Wish): string;
  otherwise(task: Task): string;
}

const AIMS: Record<Task['action'], Aim> = {
  switchover: {
    isReached: (snapshot, { runner }) => (electedLeader(snapshot)?.name ?? runner) !== runner,
    doing: ({ runner, target }) => `${runner} is handing over to ${target}`,
    otherwise: () => 'no other member has taken the lead',
  },
  memberJoin: {
    isReached: (snapshot, { target }) => listing(snapshot, target) !== undefined,
    doing: ({ target }) => `${target} is joining the group`,
    otherwise: ({ target }) => `the engine does not list ${target}`,
  },
  promote: {
    isReached: (snapshot, { target }) => listing(snapshot, target)?.isVoter === true,
    doing: ({ target }) => `${target} is getting its vote`,
    otherwise: ({ target }) => `the engine does not list ${target} as a voter`,
  },
  memberLeave: {
    isReached: (snapshot, { target }) => peersOf(snapshot) !== undefined && !listing(snapshot, target),
    doing: ({ target }) => `${target} is leaving the group`,
    otherwise: ({ target }) => `the engine still lists ${target}`,
  },
};

export function waitOn(wish: Wish): Wait {
  const message = `${AIMS[wish.action].doing(wish)}: ${wish.detail}.`;
  return { reason: wish.action === 'switchover' ? 'HandingOver' : 'Scaling', message };
}

function waitAfter({ action, runner, target, failure }: Task): Wait {
  const why = failure?.message.replace(/\.$/, '');
  return action === 'switchover'
    ? { reason: 'HandoverFailed', message: `${runner} stays leader, because a handover to ${target} failed: ${why}.` }
    : { reason: 'ActionFailed', message: `${action} for ${target} failed on ${runner}: ${why}.` };
}

function failureOf(snapshot: Rostered, task: Task, timers: Timers): string | undefined {
  const { actions } = snapshot.set.spec;
  const { id, action, runner } = task;
  const member = memberNamed(snapshot, runner);
  const observation = member && seatedView(snapshot, member);
  const outcome = observation?.task?.id === id ? observation.task : undefined;
  if (outcome?.state === 'failed') return outcome.output;
  const probeMs = 1000 * (actions?.roleProbe?.periodSeconds ?? 1) + timeoutMsOf('roleProbe', actions);
  if (outcome?.state === 'succeeded' && timers.hasLasted(`succeeded/${id}`, probeMs + EFFECT_SHOWS_MS)) {
    const output = outcome.output === '' ? '' : `. Its output: ${outcome.output}`;
    return `${action} reported success, but ${AIMS[action].otherwise(task)}${output}`;
  }
  const isOverdue = timers.hasLasted(`task/${id}`, timeoutMsOf(action, actions) + probeMs + 2 * EFFECT_SHOWS_MS);
  const isGone = !observation && member?.contact !== 'dialling' && timers.hasLasted(`gone/${id}`, RUNNER_RETURNS_MS);
  return isOverdue || isGone ? `${runner} did not say how ${action} ended` : undefined;
}

/** Ends the running task, one way or the other, or waits for it. */
export function judgeTask(snapshot: Rostered, task: Task, timers: Timers): Decision {
  const { set, roster, date } = snapshot;
  if (AIMS[task.action].isReached(snapshot, task)) return amended(roster, { task: undefined });
  const message = failureOf(snapshot, task, timers);
  if (message === undefined) return { wait: task.failures > 0 ? retrying(snapshot, task) : waitOn(task) };
  const failure = { message, at: date.toISOString(), generation: set.metadata.generation ?? 0 };
  const failed = { ...task, failures: task.failures + 1, failure };
  const { reason, message: said } = waitAfter(failed);
  return amended(roster, { task: failed }, ...(task.failures === 0 ? [warning(reason, said)] : []));
}

/** Status goes on naming a failure while the action is tried again. */
function retrying({ set }: Rostered, task: Task): Wait {
  const shown = set.status?.conditions?.find(({ reason }) => reason === waitAfter(task).reason);
  return shown ? { reason: shown.reason, message: shown.message } : waitOn(task);
}

/** Starts a task, unless the last failed a moment ago under the same spec. */
export function beginTask(snapshot: Rostered, wish: Wish, isUrgent: boolean, timers: Timers): Decision {
  const { set, roster, date } = snapshot;
  const failure = roster.task?.failure;
  const last = failure && failure.generation === set.metadata.generation ? roster.task : undefined;
  if (last && failure) {
    const ageMs = date.getTime() - Date.parse(failure.at);
    const pauseMs = isUrgent ? 1000 : backOffMs(last);
    if (ageMs >= 0 && !timers.isOver(pauseMs - ageMs)) return { wait: waitAfter(last) };
  }
  const task = { ...wish, id: roster.serial + 1, failures: last?.failures ?? 0 };
  const seat = wish.action === 'memberLeave' ? roster.seats[wish.target] : undefined;
  const seats = { ...roster.seats, ...(seat && { [wish.target]: { ...seat, wasAskedToLeave: true } }) };
  return { ...amended(roster, { task, seats }), wait: last ? waitAfter(last) : waitOn(wish) };
}
