/** What the MemberSet controller has to know of an adoption. `adoptions/` carries it out. */
import { hasBegun, isUnderWay } from '../api/bootstrap.ts';
import { followsSource } from '../api/record.ts';
import type { Faults, Wait } from '../control/conditions.ts';
import { usableClaims, wasAdopted } from './claims.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** A set that has a dataset, or a claim that may hold one, adopts nothing. */
export function isYetToAdopt({ set, record, roster, members }: Snapshot): boolean {
  const hasDataset = (record ?? roster) !== undefined || members.some(({ claims }) => claims.length > 0);
  return set.spec.bootstrap?.adopt !== undefined && !hasDataset && !isUnderWay(set.status?.adoption);
}

/** Claims that were adopted once, under a new set of the same name. Their old owner may have taken them back meanwhile. */
export function mayShareClaims({ set, record, roster, members }: Snapshot): boolean {
  const isCleared = (record ?? roster) !== undefined || hasBegun(set.status?.adoption);
  return !isCleared && members.some(({ claims }) => claims.some(wasAdopted));
}

/** The adoption controller has yet to let it begin. */
const awaitsChecks = (snapshot: Snapshot): boolean => isYetToAdopt(snapshot) || mayShareClaims(snapshot);

/** A plan is lost with the status. Until Baton leads, a member that has no claim may have been meant for an old pod's. */
function mayHaveLostPlan({ set, record, policy }: Snapshot): boolean {
  return (
    set.spec.bootstrap?.adopt !== undefined && policy.traits.isElectedByBaton && (!record || followsSource(record))
  );
}

/** Whether its claims are to be ones that exist, and that it may not use yet. */
export function awaitsItsClaims(snapshot: Snapshot, member: MemberView): boolean {
  const { set } = snapshot;
  const adoption = set.status?.adoption;
  if (isUnderWay(adoption))
    return adoption.members.some(({ name }) => name === member.name) && !usableClaims(set, member);
  return awaitsChecks(snapshot) || (mayHaveLostPlan(snapshot) && member.claims.length === 0);
}

export function adoptionFaults(snapshot: Snapshot): Faults | undefined {
  const { set, record, regime } = snapshot;
  const adoption = set.status?.adoption;
  const { phase = '', message = 'Baton is looking at what it is to adopt.' } = adoption ?? {};
  if (!isUnderWay(adoption) && !awaitsChecks(snapshot)) return undefined;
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
