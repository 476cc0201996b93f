import type { Wait } from '../../control/conditions.ts';
import { diagnoseAll } from '../diagnosis.ts';
import { isLeaving, isPodReady } from '../facts.ts';
import type { Regime } from '../regime.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { isReplicating, namedSource, sourceFor } from '../source.ts';
import { currentView } from './facts.ts';
import { byRecord } from './regime.ts';

function isHealthy(snapshot: Snapshot, member: MemberView): boolean {
  const { ready, streaming } = currentView(snapshot, member) ?? {};
  return ready === true && streaming === true && !isLeaving(member) && isPodReady(member.pod);
}

/** Epoch 0, in which every member follows a server outside Baton. */
export const bySource: Regime = {
  ...byRecord,
  isHealthy,
  allowsRestart: () => true,
  isReadyToHalt: () => true,
  unsettledness: () => undefined,
  isChangingLeader: () => false,

  diagnose(snapshot, member, observation) {
    const { source, obstacle } = sourceFor(snapshot, member);
    const { state, engine, problem, streaming, ready, sourceWait } = observation;
    if (obstacle !== undefined) return [`has no source. ${obstacle}`, true];
    if (state !== 'follower' || engine !== 'up' || problem !== undefined)
      return byRecord.diagnose(snapshot, member, observation);
    if (streaming) return [ready ? 'is not yet Ready in Kubernetes' : 'is catching up', false];
    return [`does not replicate from ${source?.host}${sourceWait === undefined ? '' : `: ${sourceWait}`}`, false];
  },

  unavailability(snapshot) {
    const wanted = snapshot.members.filter(({ isWanted }) => isWanted);
    if (wanted.some((member) => isHealthy(snapshot, member))) return undefined;
    const obstacle = isReplicating(snapshot) ? namedSource(snapshot).obstacle : undefined;
    return { reason: 'NotReplicating', message: obstacle ?? diagnoseAll(snapshot, wanted) };
  },
};

export function replicationRemark(snapshot: Snapshot): Wait | undefined {
  const source = isReplicating(snapshot) ? namedSource(snapshot).source : undefined;
  const message = `Its source is ${source?.host}, and it takes no writes and no backups until a switchover takes over.`;
  return source && { reason: 'FollowsSource', message };
}
