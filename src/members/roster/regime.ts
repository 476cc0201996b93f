import { faultOf } from '../../control/conditions.ts';
import { majorityOf } from '../../protocol/quorum.ts';
import { can, hasLeaderRole, isRetired, memberNamed } from '../facts.ts';
import type { Regime } from '../regime.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { missingAssignment } from './assignments.ts';
import { diagnoseByRoster, unavailability } from './diagnosis.ts';
import {
  electedLeader,
  isHealthy,
  isSteady,
  isTaskRunning,
  listing,
  ownView,
  peersOf,
  roleSeen,
  seatedView,
  seatOf,
  votersOf,
} from './facts.ts';
import { steadySuccessors } from './handover.ts';
import { memberToClear } from './leaving.ts';
import { failoverOutlook } from './refounding.ts';

/** An election, and the probes that see its result. */
const ELECTION_SETTLES_MS = 10_000;

/** An engine votes before its own checks pass, so the others may owe their majority to one that has just started. */
function mayVoteAlready(snapshot: Snapshot, member: MemberView): boolean {
  const view = seatedView(snapshot, member);
  const isComingUp = view?.state === 'running' && view.problem === undefined;
  return isComingUp && snapshot.members.some((other) => seatedView(snapshot, other)?.ready);
}

export const byRoster: Regime = {
  leader: electedLeader,
  lastLeader: (snapshot) => electedLeader(snapshot)?.name ?? snapshot.roster?.leader,
  successors(snapshot) {
    const leader = electedLeader(snapshot);
    return leader ? steadySuccessors(snapshot, leader) : [];
  },
  failoverOutlook,
  roleOf: roleSeen,
  isHealthy,

  /** A probe can fail while its engine serves, or even leads. Such a member is spared unless the rest are seen to suffice. */
  mayBeServing(snapshot, member) {
    const hasServed = seatedView(snapshot, member)?.hasServed;
    if (member.contact !== 'silent' && !hasServed && !mayVoteAlready(snapshot, member)) return false;
    const voters = votersOf(snapshot);
    const healthy = snapshot.members.filter((other) => voters.includes(other.name) && isSteady(snapshot, other));
    return healthy.length < majorityOf(voters.length);
  },

  knows: (snapshot, { name }) => seatOf(snapshot, name) !== undefined,
  hasJoined: (snapshot, { name }) => seatOf(snapshot, name)?.isJoining === false,

  needsNewVolume(snapshot, member) {
    const { name, isWanted, claim } = member;
    if (!isWanted || seatOf(snapshot, name) || !can(snapshot, 'memberLeave')) return false;
    const isUsed =
      (claim !== undefined && isRetired(claim)) || (ownView(snapshot, member)?.data ?? 'empty') !== 'empty';
    return isUsed && peersOf(snapshot) !== undefined && !listing(snapshot, name);
  },

  canReadmit(snapshot, member) {
    const voters = votersOf(snapshot);
    const rest = snapshot.members.filter((other) => other !== member && voters.includes(other.name));
    const healthy = rest.filter((other) => isHealthy(snapshot, other));
    const isQuorum = snapshot.policy.traits.roles.some(({ voter }) => voter) && voters.includes(member.name);
    return !isQuorum || healthy.length >= majorityOf(voters.length);
  },

  nextToLeave: memberToClear,

  budget(snapshot) {
    const names = votersOf(snapshot);
    return { names, minAvailable: majorityOf(names.length) };
  },

  allowsRestart: (snapshot) =>
    !isTaskRunning(snapshot) && (!can(snapshot, 'memberList') || peersOf(snapshot) !== undefined),

  /** The leader has to know first that it need wait for no handover. */
  isReadyToHalt(snapshot) {
    const leader = memberNamed(snapshot, snapshot.roster?.leader);
    return !leader || !missingAssignment(snapshot, leader);
  },

  diagnose: diagnoseByRoster,
  unavailability,

  unsettledness(snapshot) {
    const joining = snapshot.policy.wanted.find((name) => seatOf(snapshot, name)?.isJoining);
    return joining === undefined ? undefined : { reason: 'Joining', message: `${joining} is not yet a full member.` };
  },

  isChangingLeader(snapshot) {
    const { set, roster } = snapshot;
    return (
      hasLeaderRole(snapshot) && set.status?.leader !== undefined && electedLeader(snapshot)?.name !== roster?.leader
    );
  },

  isPlannedChange({ set }, timers) {
    const isWorking = faultOf(set, 'UpToDate') !== undefined && !faultOf(set, 'Degraded');
    return isWorking && !timers.hasLasted('unexpected', ELECTION_SETTLES_MS);
  },
};
