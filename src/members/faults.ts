import { listOf } from '../base/wording.ts';
import type { ConditionType, Faults, Wait } from '../control/conditions.ts';
import { faultOf } from '../control/conditions.ts';
import type { Timers } from '../control/timers.ts';
import { formsQuorum } from '../protocol/quorum.ts';
import { diagnose, diagnoseAll } from './diagnosis.ts';
import {
  collectsCopies,
  currentView,
  isBeingReplaced,
  isHealthy,
  memberNamed,
  namesOf,
  servingLeader,
} from './facts.ts';
import type { Recorded } from './leadership/decision.ts';
import { ageOfLastChange } from './leadership/decision.ts';
import { isNeeded } from './membership.ts';
import type { RolloutPlan } from './rollout.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** Pods are unschedulable, and evictions refused, for a moment in the ordinary course of things. */
const TROUBLE_LASTS_MS = 5000;
const HANDOVER_SETTLES_MS = 5000;

export interface Progress {
  leadership: Wait | undefined;
  rollout: RolloutPlan;
  /** What the API refuses, or stands in the way. */
  obstacles: string[];
}

function unavailability(snapshot: Snapshot, { leadership }: Progress): Wait | undefined {
  const { record, members } = snapshot;
  const leader = memberNamed(snapshot, record?.leader);
  const serving = servingLeader(snapshot);
  if (!record || !leader) return leadership ?? { reason: 'ChoosingLeader', message: 'A leader is being chosen.' };
  if (serving && collectsCopies(record, serving)) {
    if (serving.observation.confirmedSerial !== undefined) return undefined;
    return { reason: 'NoQuorum', message: `${leader.name} has yet to confirm that its followers acknowledge writes.` };
  }
  if (serving) {
    const missing = members.filter(({ name }) => record.members.includes(name) && name !== leader.name);
    const absent = missing.filter(({ name }) => !serving.observation.followers.includes(name));
    return {
      reason: 'NoQuorum',
      message: `Writes wait for a follower of ${leader.name}: bring one back, or set durability to Preferred. ${diagnoseAll(snapshot, absent)}`,
    };
  }
  // The followers can vouch for a leader that only the operator cannot reach.
  const streaming = namesOf(members.filter((member) => currentView(snapshot, member)?.streaming));
  if (!leader.observation && streaming.length > 0 && formsQuorum(record, [leader.name, ...streaming])) return undefined;
  return leadership ?? { reason: 'LeaderNotServing', message: diagnose(snapshot, leader).text };
}

function outdatedness(snapshot: Snapshot, { leadership, rollout }: Progress): Wait | undefined {
  const { set, record, members } = snapshot;
  const rejected = members.find(({ observation }) => observation?.rejectedParameters)?.observation?.rejectedParameters;
  if (rejected !== undefined) {
    return {
      reason: 'ParametersRejected',
      message: `The engine keeps the previous values of the parameters that need no restart: ${rejected}.`,
    };
  }
  const isHandingOver = ['HandingOver', 'HandoverFailed', 'NoCandidate'].includes(leadership?.reason ?? '');
  if (rollout.wait) return isHandingOver ? leadership : rollout.wait;

  const leaving = members.filter((member) => !member.isWanted && (member.pod || isNeeded(snapshot, member)));
  if (leaving.length > 0) {
    return isHandingOver ? leadership : { reason: 'Scaling', message: `Removing ${listOf(namesOf(leaving))}.` };
  }
  const unborn = members.filter((member) => member.isWanted && !(record && member.name in record.volumes));
  if (unborn.length > 0) return { reason: record ? 'Scaling' : 'Creating', message: diagnoseAll(snapshot, unborn) };
  const behind = members.filter(
    ({ observation }) => (observation?.generation ?? set.metadata.generation) !== set.metadata.generation,
  );
  return behind.length > 0
    ? { reason: 'Applying', message: `Applying the spec to ${listOf(namesOf(behind))}.` }
    : undefined;
}

/** A member that is being restarted, or has never been up, is expected to be down until it is in trouble. */
function isExpectedDown(snapshot: Snapshot, member: MemberView): boolean {
  const { set, record } = snapshot;
  const isNew = record?.volumes[member.name] === undefined || faultOf(set, 'UpToDate')?.reason === 'Scaling';
  const isJoining = isNew && !record?.members.includes(member.name);
  return isBeingReplaced(snapshot, member) || isJoining || set.status?.hasBeenReady !== true;
}

/** Members detach and attach again around a handover. */
function isPlannedChange(snapshot: Snapshot, timers: Timers): boolean {
  const kind = snapshot.record?.change.kind;
  if (kind !== 'Handover' && kind !== 'FailedHandover') return false;
  return !timers.isOver(HANDOVER_SETTLES_MS - ageOfLastChange(snapshot as Recorded));
}

const uncountedIn = ({ members, record }: Snapshot): MemberView[] =>
  members.filter(({ name, isWanted }) => isWanted && !record?.members.includes(name));

function unreadiness(snapshot: Snapshot, down: MemberView[]): Wait | undefined {
  if (down.length > 0) return { reason: 'MembersNotReady', message: diagnoseAll(snapshot, down) };
  if (uncountedIn(snapshot).length === 0 && !snapshot.record?.earlier.length) return undefined;
  return { reason: 'ChangingRule', message: 'The leader has yet to confirm which members acknowledge writes.' };
}

/** A trouble that status already reports need not last again, so a new operator does not withdraw it. */
function lasts({ set }: Snapshot, type: ConditionType, reason: string, timers: Timers, detail = ''): boolean {
  return faultOf(set, type)?.reason === reason || timers.hasLasted(reason + detail, TROUBLE_LASTS_MS);
}

/** Work that is left, said more loudly once it has been stuck for a while. */
function workLeft(snapshot: Snapshot, progress: Progress, unready: Wait | undefined, timers: Timers): Wait | undefined {
  if (progress.obstacles.length > 0 && lasts(snapshot, 'UpToDate', 'Blocked', timers)) {
    return { reason: 'Blocked', message: progress.obstacles.join(' ') };
  }
  const outdated = outdatedness(snapshot, progress);
  if (outdated && progress.rollout.wait?.isTrouble && lasts(snapshot, 'UpToDate', 'RolloutBlocked', timers)) {
    return { reason: 'RolloutBlocked', message: outdated.message };
  }
  if (outdated && outdated.reason !== 'Applying') return outdated;
  const isStillJoining = faultOf(snapshot.set, 'UpToDate')?.reason === 'Scaling' && uncountedIn(snapshot).length > 0;
  return isStillJoining && unready ? { reason: 'Scaling', message: unready.message } : outdated;
}

function isDegraded(snapshot: Snapshot, down: MemberView[], timers: Timers): boolean {
  if (down.some((member) => !isExpectedDown(snapshot, member)) && !isPlannedChange(snapshot, timers)) return true;
  const troubles = down.map((member) => diagnose(snapshot, member)).filter(({ isTrouble }) => isTrouble);
  return troubles.some(({ text }) => lasts(snapshot, 'Degraded', 'MembersDown', timers, text));
}

function degradation({ record }: Snapshot, { message }: Wait, isAvailable: boolean): Wait {
  const isAlone = isAvailable && record?.members.length === 1 && Object.keys(record.volumes).length > 1;
  if (!isAlone) return { reason: 'MembersDown', message };
  return {
    reason: 'WritingAlone',
    message: `${record.leader} writes alone, with one copy and no failover. ${message}`,
  };
}

export function faultsOf(snapshot: Snapshot, progress: Progress, timers: Timers): Faults {
  const down = snapshot.members.filter((member) => member.isWanted && !isHealthy(snapshot, member));
  const unavailable = unavailability(snapshot, progress);
  const unready = unreadiness(snapshot, down);
  const worst = unavailable ?? unready;
  return {
    Available: unavailable,
    Ready: worst,
    UpToDate: workLeft(snapshot, progress, unready, timers),
    Degraded: worst && isDegraded(snapshot, down, timers) ? degradation(snapshot, worst, !unavailable) : undefined,
  };
}
