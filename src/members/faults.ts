import type { Departure } from '../api/tiers.ts';
import { isSameJson } from '../base/json.ts';
import { listOf } from '../base/wording.ts';
import type { ConditionType, Faults, Wait } from '../control/conditions.ts';
import { faultOf } from '../control/conditions.ts';
import type { Timers } from '../control/timers.ts';
import { adoptionFaults } from './adoption.ts';
import { whyItIsRecovering } from './backups/recovery.ts';
import { contentsLeft } from './contents.ts';
import { whyNothingIsLeft } from './datasets.ts';
import { awaitUndoing, describeSpent } from './departures/clearance.ts';
import { diagnose, diagnoseAll } from './diagnosis.ts';
import {
  can,
  isBeingReplaced,
  isDueForResize,
  isHealthy,
  isNeeded,
  isOutdated,
  isStarting,
  lagsBehind,
  msUntilStuckStopping,
  namesOf,
  rejectsDocuments,
  takesClients,
} from './facts.ts';
import { lacksKeyring } from './keyring/plan.ts';
import { pausableOf } from './policy.ts';
import type { RolloutPlan } from './rollout.ts';
import type { MemberView, Snapshot } from './snapshot.ts';
import { whyRoomIsLacking } from './space.ts';
import { growthLeft } from './volume-growth.ts';

/** Pods are unschedulable, and evictions refused, for a moment in the ordinary course of things. */
const TROUBLE_LASTS_MS = 5000;

/** These are work that is left even when every member runs the spec. */
const OWN_STEPS = ['Scaling', 'ActionFailed', 'WaitingForProxies', 'WaitingForSource'];
/** What the leadership lane waits for under these reasons is work that is left, and says more than the rollout can. */
const PLANNED_STEPS = ['HandingOver', 'HandoverFailed', 'NoCandidate', ...OWN_STEPS];

export interface Progress {
  leadership: Wait | undefined;
  rollout: RolloutPlan;
  departures: Departure[] | undefined;
  hasTurn?: boolean;
  /** What the API refuses, or stands in the way. */
  obstacles: string[];
}

function whichAreStuck(snapshot: Snapshot, going: MemberView[]): string {
  const stuck = going.filter((member) => msUntilStuckStopping(snapshot, member) <= 0);
  return stuck.map((member) => ` ${diagnose(snapshot, member).text}`).join('');
}

function outdatedness(snapshot: Snapshot, { leadership, rollout }: Progress): Wait | undefined {
  const { set, record, roster, members, policy, regime } = snapshot;
  const rejected = members.find(({ observation }) => observation?.rejectedParameters)?.observation?.rejectedParameters;
  if (rejected !== undefined) {
    const secrets = set.spec.configFrom?.map(({ secretRef }) => secretRef.name) ?? [];
    const message =
      secrets.length > 0
        ? `The engine keeps its previous configuration: ${rejected}. Correct the Secret ${listOf(secrets, 'or')}, or the parameters.`
        : `The engine keeps the previous values of the parameters that need no restart: ${rejected}.`;
    return { reason: 'ParametersRejected', message };
  }
  const undoing = awaitUndoing(snapshot);
  if (undoing) return undoing;
  const isHeld =
    !isSameJson(policy.accepted, pausableOf(set)) ||
    members.some((member) => isOutdated(snapshot, member) || isDueForResize(snapshot, member));
  if (policy.isPaused && isHeld)
    return { reason: 'Paused', message: 'Changes wait until spec.paused is no longer set.' };
  if (policy.isStopped) {
    const running = members.filter(({ pod }) => pod);
    const message = `Stopping ${listOf(namesOf(running))}.${whichAreStuck(snapshot, running)}`;
    return running.length > 0 ? { reason: 'Stopping', message } : undefined;
  }
  if (policy.accepted.stopped) {
    const message = 'The members are stopped once none runs on a deleted claim. To give that data up, delete its pod.';
    return { reason: 'Blocked', message };
  }

  const step = PLANNED_STEPS.includes(leadership?.reason ?? '') ? leadership : undefined;
  if (rollout.wait) return step ?? rollout.wait;

  const leaving = members.filter((member) => !member.isWanted && (member.pod || isNeeded(snapshot, member)));
  if (leaving.length > 0)
    return (
      step ?? { reason: 'Scaling', message: `Removing ${listOf(namesOf(leaving))}.${whichAreStuck(snapshot, leaving)}` }
    );
  if (step && OWN_STEPS.includes(step.reason)) return step;
  const unborn = members.filter((member) => member.isWanted && !regime.knows(snapshot, member));
  if (unborn.length > 0 && !policy.traits.isStateless)
    return { reason: (record ?? roster) ? 'Scaling' : 'Creating', message: diagnoseAll(snapshot, unborn) };
  return application(snapshot) ?? (members.some((member) => lagsBehind(snapshot, member)) ? snapshot.hold : undefined);
}

function application(snapshot: Snapshot): Wait | undefined {
  const { set, members, documents, policy, parent } = snapshot;
  const { generation } = set.metadata;
  const version = documents && 'version' in documents && !policy.isPaused ? documents.version : undefined;
  const behind = members.filter(
    ({ observation }) =>
      (observation?.generation ?? generation) !== generation ||
      (version !== undefined && (observation?.documentsVersion ?? version) !== version),
  );
  const unkeyed = namesOf(members.filter((member) => lacksKeyring(snapshot, member)));
  if (behind.length === 0 && unkeyed.length > 0)
    return { reason: 'Applying', message: `Giving new certificates to ${listOf(unkeyed)}.` };
  if (behind.length === 0) return contentsLeft(snapshot);
  if (parent && rejectsDocuments(parent)) {
    const message = `${set.metadata.name} keeps its configuration until ${parent.set.metadata.name} accepts its own.`;
    return { reason: 'WaitingForParent', message };
  }
  const problem = behind.map(({ observation }) => observation?.configurationProblem).find(Boolean);
  const why = problem === undefined ? '' : `: ${problem.replace(/\.$/, '')}`;
  return { reason: 'Applying', message: `Applying the spec to ${listOf(namesOf(behind))}${why}.` };
}

/** A member that is being restarted, or has never been up, is expected to be down until it is in trouble. */
function isExpectedDown(snapshot: Snapshot, member: MemberView): boolean {
  const { set, regime } = snapshot;
  const isNew = !regime.knows(snapshot, member) || faultOf(set, 'UpToDate')?.reason === 'Scaling';
  const isJoining = isNew && !regime.hasJoined(snapshot, member);
  return isBeingReplaced(snapshot, member) || isJoining || set.status?.hasBeenReady !== true || isStarting(snapshot);
}

function unreadiness(snapshot: Snapshot, down: MemberView[]): Wait | undefined {
  if (down.length === 0) return snapshot.regime.unsettledness(snapshot);
  return { reason: 'MembersNotReady', message: diagnoseAll(snapshot, down) };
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
  const isStillJoining =
    faultOf(snapshot.set, 'UpToDate')?.reason === 'Scaling' &&
    snapshot.members.some((member) => member.isWanted && !snapshot.regime.hasJoined(snapshot, member));
  return isStillJoining && unready ? { reason: 'Scaling', message: unready.message } : outdated;
}

function withSpent(snapshot: Snapshot, { departures }: Progress, work: Wait | undefined): Wait | undefined {
  return work && { ...work, message: [work.message, ...describeSpent(snapshot, departures)].join(' ') };
}

/** Volumes grow beside any other work, and through a pause. */
function withGrowth(snapshot: Snapshot, work: Wait | undefined): Wait | undefined {
  const growth = growthLeft(snapshot);
  return work && growth ? { ...work, message: `${work.message} ${growth.message}` } : (work ?? growth);
}

function isDegraded(snapshot: Snapshot, down: MemberView[], timers: Timers): boolean {
  const { policy, members } = snapshot;
  // A surge that fails blocks the rollout, and takes nothing from the clients.
  if (policy.traits.isStateless && members.filter((one) => takesClients(snapshot, one)).length >= policy.size)
    return false;
  // A member that takes clients again, after a drain or a rebalance, is Ready only at the next probe.
  const isReturning = ({ name, observation }: MemberView): boolean =>
    can(snapshot, 'drain') && observation?.ready === true && !timers.hasLasted(`returning/${name}`, TROUBLE_LASTS_MS);
  const isUnexpected = down.filter((member) => !isExpectedDown(snapshot, member) && !isReturning(member)).length > 0;
  if (isUnexpected && !snapshot.regime.isPlannedChange(snapshot, timers)) return true;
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
  if (snapshot.policy.isStopped) {
    const stopped = { reason: 'Stopped', message: 'No member serves while spec.stopped is set.' };
    return {
      Available: stopped,
      Ready: stopped,
      UpToDate: withGrowth(snapshot, workLeft(snapshot, progress, undefined, timers)),
      Degraded: undefined,
    };
  }
  const adopting = adoptionFaults(snapshot);
  if (adopting) return adopting;
  const outage = snapshot.regime.unavailability(snapshot, progress.leadership);
  const recovery = outage && whyItIsRecovering(snapshot);
  if (recovery) {
    const hasFailed = recovery.reason === 'RecoveryFailed';
    return { Available: recovery, Ready: recovery, UpToDate: recovery, Degraded: hasFailed ? recovery : undefined };
  }
  const unavailable = outage && (whyNothingIsLeft(snapshot) ?? whyRoomIsLacking(snapshot, outage) ?? outage);
  // One that is on its way out can be the very member that an outage waits for.
  const matters = (member: MemberView): boolean => (unavailable ? isNeeded(snapshot, member) : member.isWanted);
  const down = snapshot.members.filter((member) => matters(member) && !isHealthy(snapshot, member));
  const unready = unreadiness(snapshot, down);
  const worst = unavailable ?? unready;
  return {
    Available: unavailable,
    Ready: worst && isStarting(snapshot) ? { ...worst, reason: 'Starting' } : worst,
    UpToDate: withGrowth(snapshot, withSpent(snapshot, progress, workLeft(snapshot, progress, unready, timers))),
    Degraded:
      worst && (isDegraded(snapshot, down, timers) || worst.reason === 'DataLost')
        ? degradation(snapshot, worst, !unavailable)
        : undefined,
  };
}
