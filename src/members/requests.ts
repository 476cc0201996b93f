/**
 * What Operations ask of a set. A request counts only while the set's status lists its Operation. The record changes
 * by compare-and-swap on that same status, so once a cancelled Operation is off the list, it can change no leader.
 */
import type { MemberSet } from '../api/member-set.ts';
import type { Operation } from '../api/operation.ts';
import type { Request } from '../api/work.ts';
import type { Sources } from '../control/caches.ts';
import { begunOn, listedAsRunning, rootOf } from '../control/operations.ts';
import type { Claim } from '../kube/objects.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

export function observeOperations(set: MemberSet, sources: Sources): Pick<Snapshot, 'operations' | 'requests'> {
  const running = [...new Set([set, rootOf(set)])]
    .flatMap((subject) => begunOn(subject, sources.operations))
    .filter(({ status }) => status?.phase === 'Running' && status.work?.sets.includes(set.metadata.name));
  const isListed = ({ metadata }: Operation): unknown =>
    set.status?.operations?.some(({ uid }) => uid === metadata.uid);
  return {
    operations: listedAsRunning(running),
    requests: running
      .filter(isListed)
      .flatMap(({ metadata, status }) =>
        status?.work?.request ? [{ ...status.work.request, operationUid: metadata.uid ?? '' }] : [],
      ),
  };
}

/** What a request for a change of leader is tied to. A roster has no epoch, so its serial stands in. */
export const epochOf = ({ record, roster }: Snapshot): number => record?.epoch ?? roster?.serial ?? 0;

export function isAskedToRestart({ requests }: Snapshot, { pod }: MemberView): boolean {
  return requests.some(({ restart }) => restart?.includes(pod?.metadata.uid ?? ''));
}

/** A claim that is deleted stays for as long as its pod does, and takes the data with it then. */
export const losesClaim = ({ claims }: MemberView): boolean =>
  claims.some(({ metadata }) => metadata.deletionTimestamp);

export const claimsAskedFor = ({ requests }: Snapshot, { claims }: MemberView): Claim[] =>
  claims.filter(({ metadata }) => requests.some(({ rebuild }) => rebuild?.includes(metadata.uid ?? '')));

/** By an Operation, or by deleting a claim. */
const isAskedToRebuild = (snapshot: Snapshot, member: MemberView): boolean =>
  losesClaim(member) || claimsAskedFor(snapshot, member).length > 0;

/** Whether a member other than this one is serving all the data, and would go on without it. */
export function hasSourceFor(snapshot: Snapshot, member: MemberView): boolean {
  const { regime, policy, members } = snapshot;
  if (!regime.canReadmit(snapshot, member)) return false;
  if (policy.traits.roles.some(({ leader }) => leader)) return (regime.leader(snapshot) ?? member) !== member;
  return members.some(
    (other) => other !== member && regime.isHealthy(snapshot, other) && !isAskedToRebuild(snapshot, other),
  );
}

export function isDueForRebuild(snapshot: Snapshot, member: MemberView): boolean {
  return isAskedToRebuild(snapshot, member) && hasSourceFor(snapshot, member);
}

export function switchoverAskedOf({ requests }: Snapshot, leader: MemberView): Request['switchover'] {
  return requests.find(({ switchover }) => switchover?.from === leader.name)?.switchover;
}
