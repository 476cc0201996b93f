/**
 * Where Baton does not elect, it observes, asks for handovers, and changes the membership one member at a time.
 * Each pass writes at most one roster, by compare-and-swap, and orders only what is already written.
 */
import { isUnderWay } from '../../api/bootstrap.ts';
import { memberSets } from '../../api/member-set.ts';
import { ROSTER_FORMAT } from '../../api/roster.ts';
import { faultOf } from '../../control/conditions.ts';
import type { Effect } from '../../control/effects.ts';
import { writeStatus } from '../../control/effects.ts';
import type { Timers } from '../../control/timers.ts';
import { reasonToAbdicate } from '../abdication.ts';
import { can, isHalting, isLeaving, isPodReady, isStillDialling } from '../facts.ts';
import type { LeadershipPlan } from '../lane.ts';
import { newerFormat } from '../lane.ts';
import { hasReachedLeader } from '../replacement.ts';
import { switchoverAskedOf } from '../requests.ts';
import { planRouting } from '../routing.ts';
import type { Snapshot } from '../snapshot.ts';
import { missingAssignment } from './assignments.ts';
import type { Decision, Rostered } from './decision.ts';
import { amended, waiting } from './decision.ts';
import { electedLeader, peersOf, spokesman, votersOf } from './facts.ts';
import { planFirstRoster } from './first-roster.ts';
import { planHandover } from './handover.ts';
import { planJoining } from './joining.ts';
import { planLeaving } from './leaving.ts';
import { planRefounding } from './refounding.ts';
import { planSightings } from './sightings.ts';
import { beginTask, judgeTask } from './tasks.ts';

/** A list fails for a moment whenever the leader changes. */
const LIST_FAILS_MS = 3000;

export function planRoster(snapshot: Snapshot, timers: Timers, newDatasetId: string): LeadershipPlan {
  const { set, roster } = snapshot;
  const written = ({ roster: next, events }: Decision): Effect[] =>
    next ? [writeStatus(memberSets, set, { ...set.status, roster: next }, events)] : [];
  if (!roster) {
    const decision = planFirstRoster(snapshot, newDatasetId);
    return { messages: [], effects: written(decision), wait: decision.wait, isCutOff: false };
  }
  if (roster.format !== ROSTER_FORMAT) return newerFormat('roster', roster.format);
  const rostered = snapshot as Rostered;
  const decision = decide(rostered, timers);
  // What was seen is stored first. The step is planned all the same, so that its timers keep running.
  const write = planSightings(rostered) ?? decision;
  return {
    messages: messagesFor(rostered, decision),
    effects: [...planRouting(snapshot, roster.leader, roster.serial), ...written(write)],
    wait: decision.wait,
    isCutOff: isCutOff(rostered),
  };
}

function decide(snapshot: Rostered, timers: Timers): Decision {
  const { roster } = snapshot;
  const { task } = roster;
  const cleared = task ? amended(roster, { task: undefined }) : {};
  if (isHalting(snapshot)) return cleared;
  if (isStillDialling(snapshot)) return {};
  const refounding = planRefounding(snapshot, timers);
  if (refounding) return refounding;
  // Some of the group are pods that this set does not know.
  if (isUnderWay(snapshot.set.status?.adoption)) return cleared;

  const leader = handsOver(snapshot) ? electedLeader(snapshot) : undefined;
  const isUrgent = leader !== undefined && isLeaving(leader);
  const isRolloutDue = leader !== undefined && hasReachedLeader(snapshot, leader, timers);
  if (task && !task.failure && (task.action === 'switchover' || !isUrgent)) return judgeTask(snapshot, task, timers);

  const abdication = leader && reasonToAbdicate(snapshot, leader);
  const steps = isUrgent
    ? [planHandover(snapshot, leader, `the pod of ${leader.name} is being deleted`, timers)]
    : [
        leader &&
          switchoverAskedOf(snapshot, leader) &&
          planHandover(snapshot, leader, 'an Operation asked for it', timers),
        abdication && planHandover(snapshot, leader, abdication.detail, timers),
        ...planMembership(snapshot, timers),
        isRolloutDue ? planHandover(snapshot, leader, 'the rollout reached the leader', timers) : undefined,
      ];
  // An action that keeps failing takes turns with the others, one of which may be its cure.
  const isFresh = (one: Decision | undefined): unknown =>
    one?.roster ?? (one?.wish && one.wish.action !== task?.action);
  const step = steps.find(isFresh) ?? steps.find((one) => one?.wish) ?? steps.find(Boolean);
  if (!step) return cleared;
  const candidates = steps.flatMap((one) => one?.candidates ?? []);
  return { ...(step.wish ? beginTask(snapshot, step.wish, isUrgent, timers) : step), candidates };
}

const handsOver = (snapshot: Rostered): boolean => can(snapshot, 'switchover') && votersOf(snapshot).length > 1;

function planMembership(snapshot: Rostered, timers: Timers): (Decision | undefined)[] {
  if (!can(snapshot, 'memberList') || peersOf(snapshot))
    return [planLeaving(snapshot, timers), planJoining(snapshot, timers)];
  const { name, observation } = spokesman(snapshot) ?? {};
  const isReported = faultOf(snapshot.set, 'UpToDate')?.reason === 'ActionFailed';
  const isLasting =
    observation?.listProblem !== undefined && (isReported || timers.hasLasted('list-fails', LIST_FAILS_MS));
  return isLasting ? [waiting('ActionFailed', `${name} cannot list the members: ${observation.listProblem}.`)] : [];
}

function messagesFor(snapshot: Rostered, { candidates = [] }: Decision): LeadershipPlan['messages'] {
  return snapshot.members.flatMap((member): LeadershipPlan['messages'] => {
    const { pod } = member;
    if (!pod) return [];
    const assignment = missingAssignment(snapshot, member);
    return [
      ...(assignment ? [{ pod, message: { type: 'assign', assignment } as const }] : []),
      ...(candidates.includes(member) ? [{ pod, message: { type: 'confirmCaughtUp' } as const }] : []),
    ];
  });
}

/** Members that Kubernetes calls Ready, and most of which this operator cannot hear. */
function isCutOff({ members }: Rostered): boolean {
  const silent = members.filter(({ contact, pod }) => contact === 'silent' && isPodReady(pod));
  return members.length > 2 && silent.length > members.length / 2;
}
