/** Who takes the sessions of a member that goes. Never one that is going too. */
import { departureOf, isBeingReplaced, isOutdated, namesOf, takesClients } from '../facts.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';

/** Status holds a list for each member that goes, and a full surge has all of them go. */
const MAX_RECIPIENTS = 16;

/** The set itself, and then those that it shares its sessions with. */
export const tiersOf = (snapshot: Snapshot): Snapshot[] =>
  [snapshot, snapshot.parent ?? [], snapshot.dependents].flat();

function stayers(tier: Snapshot, going: MemberView[]): MemberView[] {
  return tier.members.filter(
    (member) =>
      member.isWanted &&
      takesClients(tier, member) &&
      !going.includes(member) &&
      !departureOf(tier, member) &&
      !isBeingReplaced(tier, member),
  );
}

/** Those that go together begin at different places, so that the sessions spread. */
function shareOf(names: string[], turn: number): string[] {
  if (names.length <= MAX_RECIPIENTS) return names;
  const first = (turn * MAX_RECIPIENTS) % names.length;
  return [...names, ...names].slice(first, first + MAX_RECIPIENTS);
}

/**
 * Updated members, so that a session moves once. Failing that any that stay, and failing that another tier's.
 * A drain keeps its recipients for as long as all of them are fit, since an engine may have to begin anew for others.
 */
export function recipientsFor(snapshot: Snapshot, going: MemberView[]): string[][] {
  const choices = tiersOf(snapshot).flatMap((tier) => {
    const all = stayers(tier, going);
    return [all.filter((member) => !isOutdated(tier, member)), all].map(namesOf);
  });
  const [fit, gone] = [new Set(choices.flat()), new Set(namesOf(going))];
  const fittest = choices.find((names) => names.length > 0);
  return going.map((member, turn) => {
    const earlier = departureOf(snapshot, member)?.recipients ?? [];
    if (earlier.length > 0 && earlier.every((name) => fit.has(name))) return earlier;
    // Those that are down may return before the deadline.
    return fittest ? shareOf(fittest, turn) : earlier.filter((name) => !gone.has(name));
  });
}

/** The members, of any tier, that are sending their sessions to this one. */
export function donorsTo(snapshot: Snapshot, { name }: MemberView): string[] {
  return tiersOf(snapshot)
    .flatMap(({ set }) => set.status?.departures ?? [])
    .filter(({ recipients }) => recipients.includes(name))
    .map(({ member }) => member);
}
