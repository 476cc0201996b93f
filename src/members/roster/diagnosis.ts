import { listOf } from '../../base/wording.ts';
import type { Wait } from '../../control/conditions.ts';
import type { Observation } from '../../protocol/messages.ts';
import { diagnoseAll, RESET_STATUS } from '../diagnosis.ts';
import { hasLeaderRole, namesOf } from '../facts.ts';
import type { Finding } from '../regime.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { claimants, electedLeader, hasLostItsVolume, isHealthy, listing, peersOf, seatOf } from './facts.ts';

export function diagnoseByRoster(snapshot: Snapshot, member: MemberView, observation: Observation): Finding {
  const { name } = member;
  const { roster } = snapshot;
  const seat = seatOf(snapshot, name);
  if (roster && (observation.roster?.serial ?? 0) > roster.serial + 1)
    return [`holds a newer roster than this status: ${RESET_STATUS}`, true];
  if (hasLostItsVolume(snapshot, member))
    return ['has lost its data, and joins anew once a majority has removed it', true];
  if (roster && !seat) return ['waits for its turn to join', false];
  const isUnlisted = peersOf(snapshot) !== undefined && !listing(snapshot, name);
  if (isUnlisted && !seat?.isJoining && !observation.ready)
    return [
      "is not in the engine's list of members: if it was removed, delete its claim and pod, and it joins anew",
      true,
    ];
  if (observation.problem !== undefined) return [`fails: ${observation.problem}`, true];
  const lag = observation.role !== undefined && observation.lag !== undefined ? `: ${observation.lag}` : '';
  if (!observation.ready) return [`is ${observation.activity ?? 'starting'}${lag}`, false];

  const leader = electedLeader(snapshot);
  if (member !== leader && claimants(snapshot).includes(member)) {
    const term = observation.term === undefined ? '' : ` term ${observation.term}`;
    return [`claims to lead${term}, ${leader ? `but ${leader.name} leads a later one` : 'which is in doubt'}`, true];
  }
  if (hasLeaderRole(snapshot) && !leader) return [`is a ${observation.role} with no leader`, false];
  if (isUnlisted) return ["is not in the engine's list of members", !seat?.isJoining];
  return ['is not yet Ready in Kubernetes', false];
}

export function unavailability(snapshot: Snapshot, wait: Wait | undefined): Wait | undefined {
  const { roster, members } = snapshot;
  if (!roster || wait?.reason === 'NewerFormat')
    return wait ?? { reason: 'ReadingVolumes', message: 'Baton reads every volume before it starts a dataset.' };
  if (wait?.reason === 'Refounding') return wait;
  const serves = hasLeaderRole(snapshot)
    ? electedLeader(snapshot)
    : members.some((member) => isHealthy(snapshot, member));
  if (serves) return undefined;
  const claiming = namesOf(claimants(snapshot));
  if (claiming.length > 1) {
    const message = `${listOf(claiming)} claim to lead, and no term settles it. Baton restarts nobody meanwhile: find out which is wrong, and delete its pod.`;
    return { reason: 'LeaderDisputed', message };
  }
  const why = diagnoseAll(
    snapshot,
    members.filter(({ name }) => seatOf(snapshot, name)),
  );
  if (!hasLeaderRole(snapshot)) return { reason: 'NoMemberServes', message: why };
  return { reason: 'NoLeader', message: `No member is seen to lead. ${why}` };
}
