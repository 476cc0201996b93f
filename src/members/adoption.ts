/** What the MemberSet controller has to know of an adoption. `adoptions/` carries it out. */
import { isUnderWay } from '../api/bootstrap.ts';
import { followsSource } from '../api/record.ts';
import type { Faults, Wait } from '../control/conditions.ts';
import { usableClaims } from './claims.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** A set that has a dataset, or a claim that may hold one, adopts nothing. */
export function isYetToAdopt({ set, record, roster, members }: Snapshot): boolean {
  const hasBegun = (record ?? roster) !== undefined || members.some(({ claims }) => claims.length > 0);
  return set.spec.bootstrap?.adopt !== undefined && !hasBegun && !isUnderWay(set.status?.adoption);
}

/** Whether its claims are to be ones that exist, and that it does not have yet. */
export function awaitsItsClaims(snapshot: Snapshot, member: MemberView): boolean {
  const { set } = snapshot;
  const adoption = set.status?.adoption;
  const hasLostPlan =
    set.spec.bootstrap?.adopt !== undefined &&
    (!snapshot.record || followsSource(snapshot.record)) &&
    snapshot.policy.traits.isElectedByBaton;
  if (!isUnderWay(adoption)) return isYetToAdopt(snapshot) || (hasLostPlan && member.claims.length === 0);
  return adoption.members.some(({ name }) => name === member.name) && !usableClaims(set, member);
}

export function adoptionFaults(snapshot: Snapshot): Faults | undefined {
  const { set, record, regime } = snapshot;
  const adoption = set.status?.adoption;
  const { phase = '', message = 'Baton is looking at what it is to adopt.' } = adoption ?? {};
  if (!isUnderWay(adoption) && !isYetToAdopt(snapshot)) return undefined;
  const reason = phase === 'Refused' ? 'AdoptionRefused' : phase === 'AwaitingConsent' ? 'AwaitingConsent' : 'Adopting';
  const wait: Wait = { reason, message };
  const serves = !followsSource(record) && !regime.unavailability(snapshot, undefined);
  return {
    Available: serves ? undefined : wait,
    Ready: wait,
    UpToDate: wait,
    Degraded: phase === 'Refused' ? wait : undefined,
  };
}
