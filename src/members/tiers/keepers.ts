/**
 * The parent's half of the version interlock. For each version that a dependent member runs, one member of that version
 * is its keeper: it is neither restarted nor removed, and if its pod is lost it comes back as it was.
 */
import type { Keeper, RevisionInputs } from '../../api/member-set.ts';
import { listOf } from '../../base/wording.ts';
import type { Wait } from '../../control/conditions.ts';
import {
  departureOf,
  isBeingReplaced,
  isHealthy,
  isLeaving,
  isNeeded,
  isOutdated,
  memberNamed,
  podVersion,
  preferring,
} from '../facts.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';

function keeperOf(snapshot: Snapshot, version: string): MemberView | undefined {
  const { set, members, regime } = snapshot;
  const last = memberNamed(snapshot, set.status?.keepers?.find((keeper) => keeper.version === version)?.member);
  const mayReturn = (member: MemberView): boolean => member === last && isNeeded(snapshot, member) && !member.pod;
  const [best] = members
    .filter(
      (member) => mayReturn(member) || (podVersion(member) === version && (member === last || !isLeaving(member))),
    )
    .toSorted(
      preferring<MemberView>(
        (member) => isHealthy(snapshot, member),
        ({ isWanted }) => isWanted,
        (member) => !isBeingReplaced(snapshot, member) && !departureOf(snapshot, member),
        (member) => !isOutdated(snapshot, member),
        (member) => member === regime.leader(snapshot),
        (member) => member === last,
      ),
    );
  return best;
}

const known = new WeakMap<Snapshot, Keeper[]>();

/** One member cannot be on two versions, and `Parallel` asks for an outage. */
export function keepersOf(snapshot: Snapshot): Keeper[] {
  const { policy, dependents } = snapshot;
  if (dependents.length === 0 || policy.wanted.length < 2 || policy.strategy === 'Parallel') return [];
  const inUse = new Set(dependents.flatMap(({ members }) => members.flatMap((member) => podVersion(member) ?? [])));
  const keepers =
    known.get(snapshot) ??
    [...inUse].toSorted().flatMap((version) => {
      const keeper = keeperOf(snapshot, version);
      return keeper ? [{ version, member: keeper.name }] : [];
    });
  known.set(snapshot, keepers);
  return keepers;
}

/** A keeper that is down, and would come back on the same version anyway, may as well be repaired. */
function keptVersion(snapshot: Snapshot, member: MemberView): string | undefined {
  const version = keepersOf(snapshot).find((keeper) => keeper.member === member.name)?.version;
  const isOfUse = isHealthy(snapshot, member) || version !== snapshot.set.spec.version;
  return isOfUse ? version : undefined;
}

export const isKept = (snapshot: Snapshot, member: MemberView): boolean => keptVersion(snapshot, member) !== undefined;

export function keptInputs(snapshot: Snapshot, member: MemberView): RevisionInputs | undefined {
  const version = keptVersion(snapshot, member);
  if (version === undefined || version === snapshot.set.spec.version) return undefined;
  return snapshot.set.status?.revisions?.findLast(({ isProven, inputs }) => isProven && inputs?.version === version)
    ?.inputs;
}

export function describeKeeping(snapshot: Snapshot, member: MemberView): string {
  const version = keptVersion(snapshot, member);
  const users = snapshot.dependents.filter(({ members }) => members.some((one) => podVersion(one) === version));
  const names = listOf(users.map(({ set }) => set.metadata.name));
  return `${member.name} stays up for the members of ${names} that run version ${version}.`;
}

export function loneParentWarning({ set, policy, dependents }: Snapshot): Wait | undefined {
  const users = dependents.filter((one) => one.policy.size > 0 && one.set.spec.version !== undefined);
  if (policy.size > 1 || users.length === 0 || set.spec.version === undefined) return undefined;
  const names = listOf(users.map((one) => one.set.metadata.name));
  return {
    reason: 'SingleMember',
    message: `${set.metadata.name} has one member, so none can stay on the old version for ${names}: a change of version will be an outage. Run at least two.`,
  };
}
