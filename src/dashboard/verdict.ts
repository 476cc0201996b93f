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
import { ONLY_WAIT } from './advice.ts';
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

function findingIn({ subject: { object }, advise }: Case, type: string, needsYou: boolean): Finding | undefined {
  const condition = object.status?.conditions?.find((one) => one.type === type);
  if (!condition) return undefined;
  const { reason, message, lastTransitionTime: since } = condition;
  return { reason, message, since, advice: advise(object.kind, condition), needsYou };
}

const hasLasted = ({ now }: Case, { since = '' }: Finding): boolean => now - Date.parse(since) >= HEALS_ITSELF_MS;

/** Nothing is a fault in an object that is stopped. */
function faultIn(given: Case, type: 'Available' | 'Degraded' | 'Ready'): Finding | undefined {
  const { object, phase } = given.subject;
  const found = phase !== 'Stopped' && faultOf(object, type) ? findingIn(given, type, false) : undefined;
  return found && { ...found, needsYou: type !== 'Ready' && hasLasted(given, found) && found.advice !== ONLY_WAIT };
}

const isOnItsWayUp = (subject: Subject): boolean =>
  !hasBeenReady(subject) || faultOf(subject.object, 'Ready')?.reason === 'Starting';

/** The alert BatonUnavailable says this in PromQL, and a test holds the two together. */
function isOutage(given: Case, pause: Finding): boolean {
  const { subject } = given;
  if (NEVER_PLANNED.includes(pause.reason)) return true;
  if (isOnItsWayUp(subject) || NOT_MEANT_TO_SERVE.includes(subject.phase) || CEPH_WAITS.includes(pause.reason))
    return false;
  return subject.phase === 'Failed' || hasLasted(given, pause);
}

function changeLeft(given: Case): Finding | undefined {
  const left = faultOf(given.subject.object, 'UpToDate') && findingIn(given, 'UpToDate', false);
  if (!left) return undefined;
  const isStalled = [...STUCK, ...FAILING].includes(left.reason) || findingIn(given, 'Stalled', true) !== undefined;
  return { ...left, needsYou: isStalled || (left.reason === 'CephNotReady' && hasLasted(given, left)) };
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

/** The worst first. */
function troublesOf(given: Case): { severity: Severity; finding: Finding }[] {
  const [pause, change] = [faultIn(given, 'Available'), changeLeft(given)];
  const isStopped = given.subject.phase === 'Stopped';
  const found: [Severity, (Finding | undefined)[]][] = [
    ['down', pause && isOutage(given, pause) ? [pause] : []],
    ['degraded', [faultIn(given, 'Degraded')]],
    ['stuck', change?.needsYou ? [change] : given.open.map(ofOperation).filter(({ needsYou }) => needsYou)],
    ['risk', isStopped ? [] : [flapping(given), ...RISKS.map((type) => findingIn(given, type, true))]],
  ];
  return found.flatMap(([severity, findings]) => findings.flatMap((finding) => (finding ? { severity, finding } : [])));
}

/** Where nothing is wrong, a pause in serving and a first start are work too. */
function workOn(given: Case, isTroubled: boolean): Finding | undefined {
  const { subject, open } = given;
  const goesOn = (one: Finding | undefined): boolean => one !== undefined && !one.needsYou;
  const passing = (): Finding | undefined =>
    faultIn(given, 'Available') ?? (isOnItsWayUp(subject) ? faultIn(given, 'Ready') : undefined);
  const requests = open.map(ofOperation).filter(goesOn);
  return (
    [failingOver(subject), changeLeft(given)].find(goesOn) ??
    (isTroubled ? undefined : passing()) ??
    requests.find(({ reason }) => reason === 'Running') ??
    requests[0]
  );
}

const withoutRepeats = (all: Finding[]): Finding[] =>
  all.filter(({ message }, index) => all.findIndex((one) => one.message.includes(message)) === index);

export function verdictOn(given: Case): Verdict {
  const { phase } = given.subject;
  const troubles = troublesOf(given);
  const findings = troubles.map(({ finding }) => finding);
  const work = workOn(given, troubles.length > 0);
  // No work explains it, and the operator has yet to call it a fault.
  const unready = troubles.length === 0 && !work ? faultIn(given, 'Ready') : undefined;
  return {
    severity: troubles[0]?.severity ?? (phase === 'Stopped' ? 'stopped' : phase === 'Running' ? 'well' : 'busy'),
    needsYou: findings.some(({ needsYou }) => needsYou),
    problems: unready ? [unready] : withoutRepeats(findings),
    work,
  };
}
