import type { Timers } from '../control/timers.ts';
import { diagnose } from './diagnosis.ts';
import type { Snapshot } from './snapshot.ts';

const STUCK_AFTER_MS = 30_000;

/**
 * A healthy member that retires stays until its successor has joined, so that the set never has fewer than it should.
 * A successor that is stuck may be waiting for that very member's node, and is not waited for.
 */
export function awaitsSuccessor(snapshot: Snapshot, timers: Timers): boolean {
  const coming = snapshot.members.filter((member) => member.isWanted && !snapshot.regime.hasJoined(snapshot, member));
  const isStuck = coming.some((member) => !member.observation || diagnose(snapshot, member).isTrouble);
  return coming.length > 0 && !(isStuck && timers.hasLasted('successor', STUCK_AFTER_MS));
}
