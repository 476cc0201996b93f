/** A stored departure as its member's agent is told it. */
import { memberHost } from '../../api/names.ts';
import type { Departure } from '../../api/tiers.ts';
import { digestOf } from '../../base/json.ts';
import type { Colleague, Leave } from '../../protocol/messages.ts';
import { can, departureOf, isHealthy, memberNamed, namesOf } from '../facts.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { tiersOf } from './recipients.ts';

export function colleagueOf({ set, policy }: Snapshot, { name, pod }: MemberView): Colleague {
  const host = policy.traits.isStateless
    ? undefined
    : memberHost(name, set.metadata.name, set.metadata.namespace ?? '');
  return { name, address: pod?.status?.podIP ?? '', host };
}

function colleaguesNamed(snapshot: Snapshot, names: string[]): Colleague[] {
  return tiersOf(snapshot).flatMap((tier) =>
    names.flatMap((name) => {
      const member = memberNamed(tier, name);
      return member?.pod?.status?.podIP ? [colleagueOf(tier, member)] : [];
    }),
  );
}

/** Of two that go together only the later counts the other, or each could object to the other for ever. */
function absentFor(snapshot: Snapshot, member: MemberView): string[] {
  const going = snapshot.set.status?.departures?.map((departure) => departure.member) ?? [];
  const earlier = going.slice(0, going.indexOf(member.name));
  const isAbsent = (other: MemberView): boolean =>
    earlier.includes(other.name) || (snapshot.regime.knows(snapshot, other) && !isHealthy(snapshot, other));
  return namesOf(snapshot.members.filter((other) => other !== member && isAbsent(other)));
}

function render(snapshot: Snapshot, member: MemberView, { podUid, isForGood, recipients }: Departure): Leave {
  const { traits, wanted } = snapshot.policy;
  const leave = {
    podUid,
    isForGood,
    absent: traits.vetoes ? absentFor(snapshot, member) : [],
    staying: traits.vetoes ? wanted : [],
    drain: can(snapshot, 'drain')
      ? { recipients: colleaguesNamed(snapshot, recipients), isReversible: can(snapshot, 'undrain') }
      : undefined,
  };
  return { id: digestOf(leave), ...leave };
}

const rendered = new WeakMap<MemberView, Leave>();

export function leaveOf(snapshot: Snapshot, member: MemberView): Leave | undefined {
  const departure = departureOf(snapshot, member);
  if (departure && !rendered.has(member)) rendered.set(member, render(snapshot, member, departure));
  return rendered.get(member);
}
