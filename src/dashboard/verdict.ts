/** What is wrong with an object, what Baton does about it, and whether somebody has to step in. */
import type { Operation } from '../api/operation.ts';
import { isBlocked, stateOf, verbOf } from '../api/operation.ts';
import {
  ALARMS,
  CEPH_WAITS,
  faultOf,
  NEVER_PLANNED,
  NOT_MEANT_TO_SERVE,
  REPLICATING,
  STUCK,
} from '../control/conditions.ts';
import type { Subject } from '../control/subjects.ts';
import { hasBeenReady } from '../control/subjects.ts';
import type { Adviser } from './advice.ts';
import type { Finding, Severity, Timeline, Verdict } from './views.ts';

/** A failover, and the return of a member that crashed, are over well before this. */
const HEALS_ITSELF_MS = 30_000;
/** As for the alert BatonLeaderFlapping. */
const FLAPPING = { times: 3, withinMs: 30 * 60_000 };
/** Beside those that stall it, the reasons of `UpToDate` under which Baton tries again and may never succeed. */
const FAILING = ['HandoverFailed', 'ActionFailed', 'NoCandidate', 'AwaitingConsent'];
const RISKS = ALARMS.filter((type) => type !== REPLICATING);

export interface Case {
  subject: Subject;
  open: Operation[];
  changes: Timeline['changes'];
  advise: Adviser;
  now: number;
}

function findingIn(
  { subject: { object }, advise, now }: Case,
  type: string,
  needsYou: boolean | 'if it lasts',
): Finding | undefined {
  const condition = object.status?.conditions?.find((one) => one.type === type);
  if (!condition) return undefined;
  const { reason, message, lastTransitionTime: since } = condition;
  const advice = advise(object.kind, condition);
  const hasLasted = now - Date.parse(since) >= HEALS_ITSELF_MS && advice !== 'Wait';
  return { reason, message, since, advice, needsYou: needsYou === 'if it lasts' ? hasLasted : needsYou };
}

const isOnItsWayUp = (subject: Subject): boolean =>
  !hasBeenReady(subject) || faultOf(subject.object, 'Ready')?.reason === 'Starting';

/** The alert BatonUnavailable has the same rule. */
function isOutage(subject: Subject, { reason, needsYou }: Finding): boolean {
  const isExcused = isOnItsWayUp(subject) || NOT_MEANT_TO_SERVE.includes(subject.phase) || CEPH_WAITS.includes(reason);
  return NEVER_PLANNED.includes(reason) || (!isExcused && (subject.phase === 'Failed' || needsYou));
}

/** The record counts failovers that came in a row, also before the dashboard started. */
function flapping({ subject, changes, now }: Case): Finding | undefined {
  const isRecent = (at: number): boolean => now - at < FLAPPING.withinMs;
  const seen = changes.filter(({ kind, at }) => (kind === 'failover' || kind === 'election') && isRecent(at));
  const streaks = subject.sets.map(({ status }) => {
    const change = status?.record?.change;
    return change?.kind === 'Failover' && isRecent(Date.parse(change.at)) ? change.streak : 0;
  });
  const times = Math.max(seen.length, ...streaks);
  if (times < FLAPPING.times) return undefined;
  const advice = "Read the `Failover` Events for the cause, and the old leaders' logs with `-p`";
  return { reason: 'LeaderFlapping', message: `It has lately lost its leader ${times} times.`, advice, needsYou: true };
}

function failingOver({ sets }: Subject): Finding | undefined {
  const { record } =
    sets
      .map(({ status }) => status)
      .find((status) => status?.record?.change.kind === 'Failover' && status.servedEpoch !== status.record.epoch) ?? {};
  if (!record) return undefined;
  const step = record.leader ? `${record.leader} is taking over.` : 'Baton is finding out who has every write.';
  return { reason: 'Failover', message: `${record.change.detail}. ${step}`, since: record.change.at, needsYou: false };
}

function ofOperation(operation: Operation): Finding {
  const { message = '', startTime: since } = operation.status ?? {};
  const said = `Operation ${operation.metadata.name} (${verbOf(operation)}): ${message}`;
  return { reason: stateOf(operation), message: said, since, needsYou: isBlocked(operation) };
}

export function verdictOn(given: Case): Verdict {
  const { subject, open } = given;
  const { object, phase } = subject;
  const isStopped = phase === 'Stopped';
  const fault = (type: 'Available' | 'Degraded' | 'Ready'): Finding | undefined =>
    !isStopped && faultOf(object, type) ? findingIn(given, type, type === 'Ready' ? false : 'if it lasts') : undefined;
  const [pause, unready] = [fault('Available'), fault('Ready')];
  const outage = pause && isOutage(subject, pause) ? pause : undefined;
  const left = faultOf(object, 'UpToDate');
  const isStuck =
    [...STUCK, ...FAILING].includes(left?.reason ?? '') || findingIn(given, 'Stalled', true) !== undefined;
  const change = left && findingIn(given, 'UpToDate', isStuck);
  const requests = open.map(ofOperation);

  const found: [Severity, (Finding | undefined)[]][] = [
    ['down', [outage]],
    ['degraded', [fault('Degraded')]],
    ['stuck', isStuck ? [change] : requests.filter(({ needsYou }) => needsYou)],
    ['risk', isStopped ? [] : [flapping(given), ...RISKS.map((type) => findingIn(given, type, true))]],
  ];
  const all = found.flatMap(([, findings]) => findings).filter((one) => one !== undefined);
  const problems = all.filter(({ message }, index) => all.findIndex((one) => one.message.includes(message)) === index);
  const work = [
    failingOver(subject),
    change,
    ...(all.length === 0 ? [pause, isOnItsWayUp(subject) ? unready : undefined] : []),
    ...requests.toSorted((a, b) => Number(b.reason === 'Running') - Number(a.reason === 'Running')),
  ].find((one) => one && !all.includes(one) && (one === pause || !one.needsYou));
  return {
    severity:
      found.find(([, findings]) => findings.some(Boolean))?.[0] ??
      (isStopped ? 'stopped' : phase === 'Running' ? 'well' : 'busy'),
    needsYou: all.some(({ needsYou }) => needsYou),
    // No work explains it, and the operator has yet to call it a fault.
    problems: unready && all.length === 0 && !work ? [unready] : problems,
    work,
  };
}
