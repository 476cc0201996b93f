import { isHalt } from '../../api/record.ts';
import { goesWithTheRest, isHalting } from '../facts.ts';
import type { Decision, Recorded } from './decision.ts';
import { bumped, waiting } from './decision.ts';

/**
 * Before all pods go at once, the members are sealed as for a handover, and no leader is chosen until they are back.
 * So each holds the last write, and none takes the others' absence for a failure.
 */
export function planHalt(snapshot: Recorded): Decision | undefined {
  const { record, policy, members } = snapshot;
  const { leader } = record;
  if (leader !== undefined) {
    const detail = `the members ${policy.isStopped ? 'started again' : 'restarted together'}`;
    const change = { kind: 'ColdStart', cause: 'Halt', detail, from: leader, to: leader, streak: 1 } as const;
    return isHalting(snapshot) ? bumped(snapshot, change) : undefined;
  }
  const isRestarting =
    isHalt(record.change) &&
    policy.strategy === 'Parallel' &&
    !policy.isPaused &&
    members.some((member) => member.isWanted && member.observation && goesWithTheRest(snapshot, member));
  return policy.isStopped || isRestarting ? waiting('Halting', 'Every member is being stopped.') : undefined;
}
