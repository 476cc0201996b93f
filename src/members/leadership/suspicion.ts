import type { Timers } from '../../control/timers.ts';
import { formsQuorum, meetsEveryQuorum } from '../../protocol/quorum.ts';
import { namesOf } from '../facts.ts';
import type { MemberView } from '../snapshot.ts';
import type { Recorded } from './decision.ts';
import { collectsCopies, currentView, recordedView, servingLeader } from './facts.ts';

/** A leader whose agent answers gets this much longer, which outlasts an ordinary disk stall. */
const EXTRA_PATIENCE_MS = 4000;

export interface Suspicion {
  cause: 'LeaderLostData' | 'EngineCrashed' | 'LeaderLost' | 'LeaderUnresponsive' | 'LeaderIsolated';
  detail: string;
}

/** Followers that run, have their order, and still get nothing from the leader, if they could serve without it. */
export function couldServeInstead(snapshot: Recorded): boolean {
  const adrift = snapshot.members.filter((member) => {
    const observation = currentView(snapshot, member);
    return observation?.state === 'follower' && observation.engine === 'up' && !observation.streaming;
  });
  return formsQuorum(snapshot.record, namesOf(adrift));
}

/** Judged from the agents alone. Pod readiness is too slow, and the operator's own silence proves nothing. */
export function suspect(snapshot: Recorded, leader: MemberView, timers: Timers): Suspicion | undefined {
  const { record, policy } = snapshot;
  const { name, observation } = leader;
  const persists = (what: string): boolean =>
    timers.hasLasted(`${what}/${record.epoch}`, policy.detectionMs + EXTRA_PATIENCE_MS);

  if (!observation) {
    if (leader.contact === 'dialling') return undefined;
    const adrift = snapshot.members.filter((member) => recordedView(snapshot, member)?.streaming === false);
    // A pod that was deleted by force may run on where no Service reaches it.
    const isLost = meetsEveryQuorum(record, namesOf(adrift)) || (!leader.pod?.status?.podIP && persists('no-pod'));
    if (isLost) return { cause: 'LeaderLost', detail: `neither the operator nor the followers can reach ${name}` };
    // Then too few answer for a failover, and status has to say whom it lacks.
    const isUnvouched =
      Object.keys(record.volumes).length > 1 && !snapshot.members.some((member) => member.observation?.streaming);
    return isUnvouched ? { cause: 'LeaderLost', detail: `no member that answers can reach ${name}` } : undefined;
  }
  if (recordedView(snapshot, leader)?.data !== 'intact')
    return { cause: 'LeaderLostData', detail: `${name} has lost its data` };
  if (observation.engine === 'crashed' && currentView(snapshot, leader)) {
    return { cause: 'EngineCrashed', detail: `the engine of ${name} ended` };
  }
  const serving = servingLeader(snapshot);
  if (!serving) {
    return persists('not-serving')
      ? { cause: 'LeaderUnresponsive', detail: `the engine of ${name} does not serve` }
      : undefined;
  }
  if (collectsCopies(record, serving) || !couldServeInstead(snapshot) || !persists('isolated')) return undefined;
  return { cause: 'LeaderIsolated', detail: `${name} is cut off from its followers` };
}
