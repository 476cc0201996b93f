/** What is wrong with an object, what Baton does about it, and whether somebody has to step in. */
import type { Operation } from '../api/operation.ts';
import { isBlocked, verbOf } from '../api/operation.ts';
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
import type { Adviser } from './advice.ts';
import type { Finding, Severity, Verdict } from './views.ts';

/** A failover, and the return of a member that crashed, are over well before this. */
const HEALS_ITSELF_MS = 30_000;
/** Beside those that stall it, the reasons of `UpToDate` under which Baton tries again and may never succeed. */
const FAILING = ['HandoverFailed', 'ActionFailed', 'NoCandidate', 'AwaitingConsent'];
const RISKS = ALARMS.filter((type) => type !== REPLICATING);

/** Whether it is no fault that it does not serve. The alert BatonUnavailable has the same rule. */
function isExcused({ object, phase, sets }: Subject, { reason }: Finding): boolean {
  if (NEVER_PLANNED.includes(reason)) return false;
  const isStarting = faultOf(object, 'Ready')?.reason === 'Starting';
  return sets.length === 0 || NOT_MEANT_TO_SERVE.includes(phase) || isStarting || CEPH_WAITS.includes(reason);
}

export function verdictOn(subject: Subject, open: Operation[], advise: Adviser, now: number): Verdict {
  const { object, phase } = subject;
  const finding = (type: string, needsYou: boolean | 'if it lasts'): Finding | undefined => {
    const condition = object.status?.conditions?.find((one) => one.type === type);
    if (!condition) return undefined;
    const { reason, message, lastTransitionTime: since } = condition;
    const advice = advise(object.kind, condition);
    const hasLasted = now - Date.parse(since) >= HEALS_ITSELF_MS && advice !== 'Wait';
    return { reason, message, since, advice, needsYou: needsYou === 'if it lasts' ? hasLasted : needsYou };
  };

  const pause = faultOf(object, 'Available') && finding('Available', 'if it lasts');
  const outage = pause && !isExcused(subject, pause) && (phase === 'Failed' || pause.needsYou) ? pause : undefined;
  const degradation = faultOf(object, 'Degraded') && finding('Degraded', 'if it lasts');
  const left = faultOf(object, 'UpToDate');
  const isStuck = [...STUCK, ...FAILING].includes(left?.reason ?? '') || finding('Stalled', true) !== undefined;
  const work = left && finding('UpToDate', isStuck);
  const blockages = open.filter(isBlocked).map(({ metadata, status }): Finding => {
    const message = `Operation ${metadata.name}: ${status?.message}`;
    return { reason: 'Blocked', message, needsYou: true };
  });
  const found: [Severity, (Finding | undefined)[]][] = [
    ['down', [outage]],
    ['degraded', [degradation]],
    ['stuck', isStuck ? [work] : blockages],
    ['risk', RISKS.map((type) => finding(type, true))],
  ];
  const all = found.flatMap(([, findings]) => findings).filter((one) => one !== undefined);
  const calm = phase === 'Running' ? 'well' : phase === 'Stopped' ? 'stopped' : 'busy';
  const doing =
    (isStuck ? undefined : work) ?? (outage || isStuck || phase === 'Stopped' ? undefined : pause) ?? runningWork(open);
  // No work explains it, and the operator has yet to call it a fault.
  const doubt =
    all.length === 0 && !doing && phase !== 'Stopped' && faultOf(object, 'Ready') && finding('Ready', false);
  const problems = all.filter(({ message }, index) => all.findIndex((one) => one.message.includes(message)) === index);
  return {
    severity: found.find(([, findings]) => findings.some(Boolean))?.[0] ?? calm,
    needsYou: all.some(({ needsYou }) => needsYou),
    problems: doubt ? [doubt] : problems,
    work: doing,
  };
}

function runningWork(open: Operation[]): Finding | undefined {
  const running = open.find((one) => one.status?.phase === 'Running' && !isBlocked(one));
  const { message = '', startTime: since } = running?.status ?? {};
  return running && { reason: verbOf(running) ?? 'Running', message, since, needsYou: false };
}
