/** Whether a member may be taken down as far as its engine and its sessions go, and if not, what is awaited. */
import { listOf } from '../../base/wording.ts';
import type { Departure } from '../../api/tiers.ts';
import type { Wait } from '../../control/conditions.ts';
import type { Clearance } from '../../protocol/messages.ts';
import { engineAmong } from '../engine-container.ts';
import { can, departureOf, isHealthy, isLeaving, isPodReady } from '../facts.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { leaveOf } from './leave.ts';
import { donorsTo } from './recipients.ts';

export const needsClearing = (snapshot: Snapshot): boolean =>
  can(snapshot, 'drain') || snapshot.policy.traits.vetoes === true;

/** Only an engine that is known not to have served since it started has none. Silence proves nothing. */
export function mayHoldSessions({ observation, contact, pod }: MemberView): boolean {
  if (observation) return observation.hasServed === true;
  if (pod?.metadata.deletionTimestamp) return false;
  // A live agent closes a connection too, so only the kubelet can confirm that it is gone.
  return (
    contact !== 'absent' || isPodReady(pod) || engineAmong(pod?.status?.containerStatuses)?.state?.running !== undefined
  );
}

/** What the member says of the order as it now stands. */
function answerOf(snapshot: Snapshot, member: MemberView): Clearance | undefined {
  const clearance = member.observation?.clearance;
  return clearance?.leaveId !== undefined && clearance.leaveId === leaveOf(snapshot, member)?.id
    ? clearance
    : undefined;
}

/** Whether the engine has yet to consent. One that is known to be down can make nothing worse by going. */
function lacksConsent(snapshot: Snapshot, member: MemberView): boolean {
  if (!snapshot.policy.traits.vetoes || !mayHoldSessions(member) || isLeaving(member)) return false;
  // Consent to a restart is no consent to a removal.
  if (!member.isWanted && !departureOf(snapshot, member)?.isForGood) return true;
  const answer = answerOf(snapshot, member);
  return !answer || answer.objection !== undefined;
}

/** The same for a healthy member, whose consent is awaited for as long as it takes. */
export const mayObject = (snapshot: Snapshot, member: MemberView): boolean =>
  isHealthy(snapshot, member) && lacksConsent(snapshot, member);

export function objectsBeforeDrain(snapshot: Snapshot, member: MemberView): boolean {
  return mayObject(snapshot, member) && member.observation?.clearance?.drain === undefined;
}

export function isDrained(snapshot: Snapshot, member: MemberView): boolean {
  return !can(snapshot, 'drain') || !mayHoldSessions(member) || answerOf(snapshot, member)?.drain === 'drained';
}

export function isCleared(snapshot: Snapshot, member: MemberView): boolean {
  if (departureOf(snapshot, member)?.isOverdue) return !mayObject(snapshot, member);
  return !lacksConsent(snapshot, member) && isDrained(snapshot, member);
}

export function awaitClearance(snapshot: Snapshot, member: MemberView): Wait {
  const { name, observation } = member;
  const { objection, problem } = observation?.clearance ?? {};
  const draining = (text: string): Wait => ({ reason: 'Draining', message: `${name} ${text.replace(/\.$/, '')}.` });
  if (!departureOf(snapshot, member)) {
    const donors = donorsTo(snapshot, member);
    if (donors.length > 0) return draining(`goes once it has taken the sessions of ${listOf(donors)}`);
    if (snapshot.requests.some(({ rebalance }) => rebalance)) return draining('goes once the rebalance has ended');
  }
  if (objection !== undefined && isHealthy(snapshot, member))
    return { reason: 'Vetoed', message: `The engine keeps ${name} from going: ${objection.replace(/\.$/, '')}.` };
  const limit = `${snapshot.policy.drainDeadlineMs / 1000} s`;
  if (!can(snapshot, 'drain')) {
    const unwell = ` It is not well, and goes all the same after ${limit}, or when you delete its pod.`;
    const message = `The engine is being asked whether ${name} can go.${isHealthy(snapshot, member) ? '' : unwell}`;
    return { reason: 'Rolling', message };
  }
  const trouble = observation ? (problem ?? objection) : 'its agent does not answer';
  return draining(
    trouble === undefined
      ? `is being drained, for at most ${limit}`
      : `may still hold sessions, so it stays for up to ${limit}: ${trouble}`,
  );
}

/** Those whose drain was called off too late to be undone, and that wait for their turn to be replaced. */
export function describeSpent(snapshot: Snapshot, going: Departure[] = []): string[] {
  return snapshot.members
    .filter(
      (member) => member.observation?.isSpent && !isLeaving(member) && !going.some((one) => one.member === member.name),
    )
    .map(({ name }) => `${name} has been drained, and takes no clients until it is replaced.`);
}

/** A member that is to stay takes no clients for as long as its engine fails to undo the drain. */
export function awaitUndoing({ members }: Snapshot): Wait | undefined {
  const sentences = members.flatMap(({ name, observation }) => {
    const { drain, problem = '' } = observation?.clearance ?? {};
    return drain === 'undoing'
      ? [`${name} is to stay, but its drain is not undone yet: ${problem.replace(/\.$/, '')}.`]
      : [];
  });
  return sentences.length > 0 ? { reason: 'Draining', message: sentences.join(' ') } : undefined;
}
