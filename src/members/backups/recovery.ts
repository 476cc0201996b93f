/**
 * A new dataset from a backup. One member chooses the backup. Where the engine needs every founder to begin with the
 * same data, the others wait until that one has finished, and are then told the very backup that it took.
 */
import type { RecoveredFrom } from '../../api/repository.ts';
import { digestOf } from '../../base/json.ts';
import type { Wait } from '../../control/conditions.ts';
import type { RecoveryOrder } from '../../protocol/backups.ts';
import { HELD_RECOVERY } from '../../protocol/backups.ts';
import { hasServed } from '../datasets.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { accessTo, ownerOf } from './repository.ts';

export function recoveredFromOf({ set, members }: Snapshot): RecoveredFrom | undefined {
  return (
    set.status?.recoveredFrom ??
    members.find(({ observation }) => observation?.backups?.recoveredFrom)?.observation?.backups?.recoveredFrom
  );
}

/** Until it has served, a member that started empty would pass for the recovered data. */
export const isMidRecovery = (snapshot: Snapshot): boolean =>
  snapshot.roster?.isRecovered === true && !hasServed(snapshot);

function isToRecover({ set, record, roster }: Snapshot, { name, observation }: MemberView): boolean {
  if (observation?.backups?.recoveredFrom) return false;
  if (roster) return roster.isRecovered === true && roster.seats[name]?.isFounder === true;
  const isUnborn = record?.change.kind === 'Bootstrap' && record.leader === undefined;
  return isUnborn && record.change.from === name && set.spec.bootstrap?.recovery !== undefined;
}

interface Step {
  recovery?: RecoveryOrder;
  /** Differs whenever the order does. */
  version?: string;
  obstacle?: string;
}

const held = (obstacle?: string): Step => ({ recovery: HELD_RECOVERY, version: HELD_RECOVERY.id, obstacle });

export function recoveryOrderFor(snapshot: Snapshot, member: MemberView): Step {
  if (!isToRecover(snapshot, member)) return {};
  const { set, roster } = snapshot;
  const pinned = roster && recoveredFromOf(snapshot);
  if (roster && !pinned && member.name !== roster.founders[0]) return held();
  const { repository = set.spec.backup?.repository, engineVersion, ...goal } = set.spec.bootstrap?.recovery ?? {};
  if (pinned ? pinned.backup === undefined : !set.spec.bootstrap?.recovery)
    return { recovery: { id: 'empty', startsEmpty: true }, version: 'empty' };
  if (!set.spec.bootstrap?.recovery || !repository)
    return held('the other founders began from a backup. Put the recovery back into the spec.');
  const { place, obstacle, version } = accessTo(snapshot, repository);
  if (!place) return held(obstacle);
  const wish = {
    ...(pinned ?? goal),
    owner: ownerOf(set, engineVersion),
    isOwnPlace: !set.spec.bootstrap.recovery.repository,
  };
  const id = digestOf([repository, wish]);
  return { recovery: { id, request: { ...wish, place } }, version: `${id}:${version}` };
}

/** For a set that does not serve. */
export function whyItIsRecovering(snapshot: Snapshot): Wait | undefined {
  for (const member of snapshot.members) {
    const { recovery, obstacle } = recoveryOrderFor(snapshot, member);
    if (!member.observation || !(recovery?.request ?? obstacle)) continue;
    const reported = member.observation.backups?.recovery;
    const { step, failure = obstacle } = reported?.id === recovery?.id ? (reported ?? {}) : {};
    if (failure !== undefined) {
      const again = step === undefined ? '' : ` It is trying again, and is ${step}.`;
      return {
        reason: 'RecoveryFailed',
        message: `${member.name} cannot recover: ${failure.replace(/\.$/, '')}.${again}`,
      };
    }
    if (member.observation.problem === undefined)
      return { reason: 'Recovering', message: `${member.name} is ${step ?? 'looking for the backup'}.` };
  }
  return undefined;
}
