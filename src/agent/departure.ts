import type { Cancel, Clock } from '../base/clock.ts';
import type { ToAgent } from '../protocol/messages.ts';
import { DRAIN_ON_EXIT_MS, HANDOVER_ON_EXIT_MS } from '../protocol/pod-layout.ts';
import type { Replication } from '../protocol/replication.ts';
import type { ObservationFeed } from './observation-feed.ts';

/** What the agent runs, whoever elects the leader. */
export interface Supervised {
  readonly feed: ObservationFeed;
  receive(message: ToAgent): void;
  replication(): Replication;
  /** How much longer to stay, once the pod is being deleted, if nothing changes. */
  patienceMs(): number;
  stop(): Promise<void>;
}

/** Keeps serving while the member leads, drains or is needed for a count, up to a deadline, and then stops the engine. */
export async function depart(member: Supervised, clock: Clock): Promise<void> {
  const { feed } = member;
  const since = clock.now();
  let cancelTimer: Cancel | undefined;
  let unsubscribe: Cancel | undefined;
  feed.update({ leaving: true });
  await new Promise<void>((resolve) => {
    const reconsider = (): void => {
      const deadline = since + (feed.current.clearance?.drain ? DRAIN_ON_EXIT_MS : HANDOVER_ON_EXIT_MS);
      cancelTimer?.();
      cancelTimer = clock.after(Math.min(deadline - clock.now(), member.patienceMs()), resolve);
    };
    unsubscribe = feed.onChange(reconsider);
    reconsider();
  });
  unsubscribe?.();
  await member.stop();
}
