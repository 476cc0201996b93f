import type { DriverContext } from '../../agent/driver.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { messageOf } from '../../base/logger.ts';
import { localSession } from './session.ts';
import { renewLostSlots } from './slots.ts';

const RENEW_EVERY_MS = 2000;

/**
 * A leader's chore, apart from its probes because it syncs files. The signal does not cut a round short, so once this
 * has resolved it can no longer make a slot that the next order leaves out.
 */
export async function keepSlotsUsable(context: DriverContext, slots: string[], signal: AbortSignal): Promise<void> {
  const session = localSession(context);
  for (;;) {
    await sleep(systemClock, RENEW_EVERY_MS, signal);
    if (signal.aborted) return session.close();
    await renewLostSlots(session, slots, new AbortController().signal).catch((error: unknown) =>
      context.log.debug({ error: messageOf(error) }, "a leader's upkeep failed"),
    );
  }
}
