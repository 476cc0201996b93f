import type { DriverContext } from '../../agent/driver.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { messageOf } from '../../base/logger.ts';
import type { LeaderLink } from './leader-link.ts';
import { closeClientSessions, localSession } from './session.ts';
import { advanceStandbySlot } from './slots.ts';

/** By now every node routes the leader's Service to the new leader. */
const REROUTED_MS = 2000;
const CLOSE_AGAIN_MS = 250;
const ADVANCE_EVERY_MS = 10_000;

/** Clients that reconnected before the rerouting are stuck on a member that refuses their writes. False if aborted. */
export async function closeStraySessions(context: DriverContext, signal: AbortSignal): Promise<boolean> {
  const own = localSession(context);
  for (
    await sleep(systemClock, REROUTED_MS, signal);
    !signal.aborted;
    await sleep(systemClock, CLOSE_AGAIN_MS, signal)
  ) {
    const isDone = await closeClientSessions(own, signal).then(
      () => true,
      () => false,
    );
    own.close();
    if (isDone) return !signal.aborted;
  }
  return false;
}

/** A follower's chores. They are apart from its probes, which must not wait on a leader that may be gone. */
export async function keepUp(context: DriverContext, leader: LeaderLink, signal: AbortSignal): Promise<void> {
  const own = localSession(context);
  for (
    await sleep(systemClock, REROUTED_MS, signal);
    !signal.aborted;
    await sleep(systemClock, ADVANCE_EVERY_MS, signal)
  ) {
    try {
      await leader.ask((session) => advanceStandbySlot(own, session, signal), signal);
    } catch (error) {
      context.log.debug({ error: messageOf(error) }, "a follower's upkeep failed");
    } finally {
      own.close();
    }
  }
}
