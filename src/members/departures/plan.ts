/**
 * Before a member that may serve is taken down, its engine may object, and it is drained.
 *
 * 1. A departure is stored before its agent hears of it, so it outlasts the operator, and those that go together
 *    know of each other.
 * 2. It lasts for as long as a planner wants the member gone. Once it is dropped, the agent undoes the drain.
 * 3. A drain has a deadline. So has the wait for a member that cannot answer. An objection has none.
 */
import type { Departure, TimedOutDrain } from '../../api/tiers.ts';
import { MAX_TIMED_OUT_DRAINS } from '../../api/tiers.ts';
import { timeOf } from '../../control/conditions.ts';
import { normal, warning } from '../../control/effects.ts';
import type { Timers } from '../../control/timers.ts';
import type { Occurrence } from '../../kube/events.ts';
import { can, departureOf, isHalting, isHealthy, isLeaving, memberNamed, takesClients } from '../facts.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { isCleared, isDrained, mayHoldSessions, mayObject, needsClearing, objectsBeforeDrain } from './clearance.ts';
import { donorsTo, recipientsFor } from './recipients.ts';

function mayBegin(snapshot: Snapshot, member: MemberView): boolean {
  if (departureOf(snapshot, member) || isLeaving(member)) return true;
  if (snapshot.requests.some(({ rebalance }) => rebalance)) return false;
  return !takesClients(snapshot, member) || donorsTo(snapshot, member).length === 0;
}

/** It runs for a drain, and for a member that cannot be asked. */
function deadlineOf(snapshot: Snapshot, member: MemberView, timers: Timers): Partial<Departure> {
  const { policy, date } = snapshot;
  const earlier = departureOf(snapshot, member);
  if (isHealthy(snapshot, member) && (!can(snapshot, 'drain') || objectsBeforeDrain(snapshot, member))) return {};
  if (!earlier?.drainingSince && (!needsClearing(snapshot) || mayObject(snapshot, member))) return {};
  const drainingSince = earlier?.drainingSince ?? timeOf(date);
  // The stored time is cut to whole seconds, and a deadline must not come early.
  const leftMs = Date.parse(drainingSince) + policy.drainDeadlineMs + 1000 - date.getTime();
  const isAwaited = can(snapshot, 'drain') ? !isDrained(snapshot, member) : !isCleared(snapshot, member);
  return { drainingSince, isOverdue: earlier?.isOverdue ?? ((isAwaited && timers.isOver(leftMs)) || undefined) };
}

function advance(snapshot: Snapshot, member: MemberView, recipients: string[], timers: Timers): Departure {
  const earlier = departureOf(snapshot, member);
  if (earlier && isDrained(snapshot, member) && isLeaving(member)) return earlier;
  return {
    member: member.name,
    podUid: member.pod?.metadata.uid ?? '',
    isForGood: snapshot.policy.traits.isStateless === true || !member.isWanted,
    recipients,
    ...deadlineOf(snapshot, member, timers),
  };
}

/** For the members that the planners want gone, and those whose pod somebody else has deleted. */
export function planDepartures(snapshot: Snapshot, wantedGone: MemberView[], timers: Timers): Departure[] | undefined {
  if (!(needsClearing(snapshot) || snapshot.policy.traits.isStateless) || isHalting(snapshot)) return undefined;
  const isDeleted = (member: MemberView): boolean =>
    isLeaving(member) && can(snapshot, 'drain') && member.observation !== undefined && mayHoldSessions(member);
  const stored = snapshot.set.status?.departures?.flatMap(({ member }) => memberNamed(snapshot, member) ?? []) ?? [];
  const going = [...wantedGone.filter(({ pod }) => pod), ...snapshot.members.filter(isDeleted)];
  const inOrder = [...new Set([...stored.filter((member) => going.includes(member)), ...going])];
  const recipients = can(snapshot, 'drain') ? recipientsFor(snapshot, inOrder) : [];
  const departures = inOrder.flatMap((member, index) =>
    mayBegin(snapshot, member) ? [advance(snapshot, member, recipients[index] ?? [], timers)] : [],
  );
  return departures.length > 0 ? departures : undefined;
}

/** A departure ends with its pod, and an Event expires. This stays for an Operation to report. */
export function timedOutDrainsOf(snapshot: Snapshot, after: Departure[] = []): TimedOutDrain[] | undefined {
  const { departures: before = [], timedOutDrains: earlier } = snapshot.set.status ?? {};
  const latest = after
    .filter(({ podUid, isOverdue }) => isOverdue && !before.some((was) => was.podUid === podUid && was.isOverdue))
    .map(({ member }) => ({ member, at: timeOf(snapshot.date) }));
  if (latest.length === 0 || !can(snapshot, 'drain')) return earlier;
  return [...(earlier ?? []), ...latest].slice(-MAX_TIMED_OUT_DRAINS);
}

export function departureNews(snapshot: Snapshot, after: Departure[] = []): Occurrence[] {
  if (!can(snapshot, 'drain')) return [];
  return snapshot.members.flatMap((member): Occurrence[] => {
    const { name, pod } = member;
    const [was, is] = [departureOf(snapshot, member), after.find(({ podUid }) => podUid === pod?.metadata.uid)];
    if (is?.isOverdue && !was?.isOverdue) {
      const limit = `${snapshot.policy.drainDeadlineMs / 1000} s`;
      return [
        warning('DrainTimedOut', `${name} was not seen to be drained within ${limit}. Its sessions may be lost.`),
      ];
    }
    if (is?.drainingSince && !was?.drainingSince && mayHoldSessions(member))
      return [normal('Draining', `Draining ${name}.`)];
    const isSpared = was?.drainingSince && !is && !isLeaving(member) && !isHalting(snapshot);
    return isSpared ? [normal('DrainCancelled', `${name} is to stay, so its drain is called off.`)] : [];
  });
}
