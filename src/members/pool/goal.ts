/** Which revision a stateless set is moving to, which is not always the one that its spec asks for. */
import type { RevisionInputs } from '../../api/member-set.ts';
import { isInService, isOutdated, lagsBehind, podRevision, podVersion } from '../facts.ts';
import { historyOf } from '../history.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { isSupported, whyParentHolds } from '../tiers/parent.ts';

interface Source {
  revision: string;
  inputs: RevisionInputs;
}

export interface Goal {
  /** Why it is not the spec's revision, unless that is a pause. */
  hold: string | undefined;
  isSpec: boolean;
  /** What new members are made from. Unset while none can be made. */
  source: Source | undefined;
  /** While no member has served on the spec's revision: what the members beyond its trial are made from. */
  standby: Source | undefined;
  /** The revisions, oldest first. */
  ages: string[];
}

/** Only a member that runs knows the last configuration that was accepted, so none is replaced while the latest is not. */
function whyConfigurationHolds({ set, members, parent, documents }: Snapshot): string | undefined {
  const refuses = (member: MemberView): boolean =>
    member.observation?.rejectedParameters !== undefined && podVersion(member) === set.spec.version;
  const isRefused =
    documents !== undefined && members.length > 0 && [...members, ...(parent?.members ?? [])].some(refuses);
  return isRefused ? `${set.metadata.name} replaces no member until the engine accepts its configuration.` : undefined;
}

/**
 * While the parent holds the spec back, the members converge on the last revision that works. That frees the parent's
 * keepers of any older version, so changes of version that overtake each other cannot lock the two sets.
 */
export function goalOf(snapshot: Snapshot): Goal {
  const { set, policy, updateRevision } = snapshot;
  const history = historyOf(snapshot);
  const ages = history.map(({ revision }) => revision);
  const hold = whyParentHolds(snapshot) ?? whyConfigurationHolds(snapshot);
  const usable = history
    .flatMap(({ revision, isProven, inputs }) => (isProven && inputs ? [{ revision, inputs }] : []))
    .filter(({ inputs }) => isSupported(snapshot, inputs.version));
  // A revision that once worked can stop working.
  const serving = new Set(snapshot.members.filter(({ observation }) => observation?.ready).map(podRevision));
  const proven = usable.findLast(({ revision }) => serving.has(revision)) ?? usable.at(-1);
  if (hold !== undefined || (policy.isPaused && proven))
    return { hold, isSpec: false, source: proven, standby: undefined, ages };
  const standby = proven?.revision === updateRevision ? undefined : proven;
  return { hold, isSpec: true, source: { revision: updateRevision, inputs: set.spec }, standby, ages };
}

/** Whether the member is to be replaced by another. */
export function isDue(snapshot: Snapshot, { isSpec, source }: Goal, member: MemberView): boolean {
  const { policy } = snapshot;
  if (member.observation?.isSpent) return true;
  if (policy.isPaused || !member.pod) return false;
  // A held rollout still replaces a member that takes no clients, which may be what the spec is to repair.
  const isRepair = lagsBehind(snapshot, member) && !isInService(snapshot, member);
  if (isSpec) return isOutdated(snapshot, member) || isRepair || policy.accepted.retire?.includes(member.name) === true;
  return source !== undefined && podVersion(member) !== source.inputs.version;
}

/** What each of these members, which have no pod, is made from. A revision on trial gets what the budgets allow it. */
export function sourcesFor(
  snapshot: Snapshot,
  { source, standby }: Goal,
  unborn: MemberView[],
): (Source | undefined)[] {
  const { members, policy, updateRevision } = snapshot;
  const trying = members.filter((member) => member.isWanted && podRevision(member) === updateRevision).length;
  const room = policy.maxSurge + policy.maxUnavailable - trying;
  return unborn.map((_, index) => (index < room ? source : (standby ?? source)));
}
