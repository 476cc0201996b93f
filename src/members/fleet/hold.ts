/**
 * When a rollout may begin: within its maintenance window, and in its turn. One that has begun runs to its end.
 * Nothing else is held: not a failover, a drain, a rebuild, a change of size, or the restart of a member that is down.
 */
import { describeWindow, msUntilOpen, windowFault } from '../../api/window.ts';
import type { Wait } from '../../control/conditions.ts';
import type { Timers } from '../../control/timers.ts';
import { lagsBehind } from '../facts.ts';
import { whyItIsLeftAlone } from '../replacement.ts';
import type { Snapshot } from '../snapshot.ts';
import type { RolloutTurns } from './turns.ts';

/** Whoever asks for one of these wants the members restarted now. */
const RESTARTING_VERBS = ['restart', 'upgrade', 'reconfigure', 'resize', 'rotateCredentials'];
/** Summer time begins and ends on the hour or the half. */
const LOOK_AGAIN_MS = 15 * 60_000;

function msUntilAllowed({ set, operations, date }: Snapshot): number {
  const window = set.spec.maintenanceWindow;
  return !window || operations.some(({ verb }) => RESTARTING_VERBS.includes(verb)) ? 0 : msUntilOpen(window, date);
}

const isDue = (snapshot: Snapshot): boolean =>
  snapshot.members.some(
    (member) => member.isWanted && lagsBehind(snapshot, member) && whyItIsLeftAlone(snapshot, member) === undefined,
  );

/** A pause and a stop hold restarts back by themselves. */
const mayBegin = (snapshot: Snapshot): boolean =>
  !snapshot.policy.isPaused && !snapshot.policy.isStopped && isDue(snapshot);

export function holdOf(snapshot: Snapshot, turns: RolloutTurns): Wait | undefined {
  const { set } = snapshot;
  if (turns.has(set) || !mayBegin(snapshot)) return undefined;
  const window = set.spec.maintenanceWindow;
  if (!window || msUntilAllowed(snapshot) === 0) {
    const most = `${turns.limit} ${turns.limit > 1 ? 'Clusters' : 'Cluster'}`;
    return { reason: 'WaitingForTurn', message: `The rollout waits for its turn: the operator rolls ${most} at once.` };
  }
  const fault = windowFault(window);
  if (fault !== undefined) return { reason: 'InvalidSpec', message: fault };
  const message = `The rollout waits for the maintenance window, which opens ${describeWindow(window)}. A restart Operation does not wait for that.`;
  return { reason: 'OutsideWindow', message };
}

export function planTurn(snapshot: Snapshot, turns: RolloutTurns, timers: Timers): 'ask' | 'keep' | 'end' {
  const { set } = snapshot;
  // One that can do nothing for now gives its turn up, or any later edit would roll whatever the time.
  if (turns.has(set))
    return (set.status?.replacing ?? set.status?.pool?.outgoing) || mayBegin(snapshot) ? 'keep' : 'end';
  if (!mayBegin(snapshot)) return 'end';
  return turns.isSharedWith(set) || timers.isOver(Math.min(LOOK_AGAIN_MS, msUntilAllowed(snapshot))) ? 'ask' : 'end';
}
