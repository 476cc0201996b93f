import type { Cancel, Clock } from '../base/clock.ts';
import type { Observation } from '../protocol/messages.ts';
import { HANDOVER_ON_EXIT_MS } from '../protocol/pod-layout.ts';
import type { Member } from './member.ts';

/** A leader that was just promoted has no followers for a moment. */
const FOLLOWERS_ATTACH_MS = 2000;

/** How much longer to stay if nothing changes. */
function patienceMs(name: string, { record, data, followers }: Observation): number {
  if (!record || data !== 'intact' || Object.keys(record.volumes).length === 1) return 0;
  if (record.leader === undefined) return HANDOVER_ON_EXIT_MS;
  if (record.leader !== name) return 0;
  return followers.length > 0 ? HANDOVER_ON_EXIT_MS : FOLLOWERS_ATTACH_MS;
}

/** Keeps serving while the member leads or is needed for a count, up to a deadline, and then stops the engine. */
export async function depart(name: string, member: Member, clock: Clock): Promise<void> {
  const { feed } = member;
  const deadline = clock.now() + HANDOVER_ON_EXIT_MS;
  let cancelTimer: Cancel | undefined;
  let unsubscribe: Cancel | undefined;
  feed.update({ leaving: true });
  await new Promise<void>((resolve) => {
    const reconsider = (): void => {
      cancelTimer?.();
      cancelTimer = clock.after(Math.min(deadline - clock.now(), patienceMs(name, feed.current)), resolve);
    };
    unsubscribe = feed.onChange(reconsider);
    reconsider();
  });
  unsubscribe?.();
  await member.stop();
}
