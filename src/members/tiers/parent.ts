/** The dependent's half of the version interlock: what its parent lets it run. */
import { listOf } from '../../base/wording.ts';
import { departureOf, isBeingReplaced, isHealthy, namesOf, podVersion } from '../facts.ts';
import type { Snapshot } from '../snapshot.ts';

/** Whether a new member of that version would find a member of the parent to attach to. */
export function isSupported({ set, parent }: Snapshot, version: string | undefined): boolean {
  if (!parent) return set.spec.dependsOn === undefined;
  const isAnyVersion = version === undefined || parent.set.spec.version === undefined;
  return parent.members.some(
    (member) =>
      (isAnyVersion || podVersion(member) === version) &&
      isHealthy(parent, member) &&
      !isBeingReplaced(parent, member) &&
      !departureOf(parent, member),
  );
}

/** Those that the parent's rollout will move to the version, or is waiting for. One that is down holds nobody up. */
function stillToMove(parent: Snapshot, version: string): string[] {
  const keepers = parent.set.status?.keepers?.map(({ member }) => member) ?? [];
  return namesOf(
    parent.members.filter(
      (member) =>
        isBeingReplaced(parent, member) ||
        (podVersion(member) !== version && member.observation?.ready && !keepers.includes(member.name)),
    ),
  );
}

/** Why no member may be made from the spec yet. A change of version begins once all of the parent but its keepers have it. */
export function whyParentHolds(snapshot: Snapshot): string | undefined {
  const { set, parent, members } = snapshot;
  const { dependsOn, version } = set.spec;
  if (dependsOn === undefined) return undefined;
  if (!parent) return `spec.dependsOn: there is no MemberSet ${dependsOn}. Create it.`;
  if (parent.policy.traits.isStateless)
    return `spec.dependsOn: ${dependsOn} is stateless, and no set can depend on it.`;
  const isInterlocked = version !== undefined && parent.set.spec.version !== undefined;
  const waits = `${set.metadata.name} waits for`;
  if (!isSupported(snapshot, version))
    return `${waits} a member of ${dependsOn} to be ready${isInterlocked ? ` on version ${version}` : ''}.`;
  const versions = members.flatMap((member) => podVersion(member) ?? []);
  const ahead = isInterlocked && versions.length > 0 && !versions.includes(version) ? stillToMove(parent, version) : [];
  return ahead.length > 0 ? `${waits} ${listOf(ahead)} to be ready on version ${version}.` : undefined;
}
