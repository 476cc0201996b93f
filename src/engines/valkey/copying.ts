import type { Info } from './info.ts';
import { CANNOT_PERSIST } from './info.ts';
import type { Server } from './server.ts';

const FIND_LEADER_EVERY_MS = 4000;
const COPY_BEGINS_MS = 60_000;

/** Resolves when a follower has its leader's data on its disk. Valkey itself would try for ever, and say nothing. */
export function untilCopied(server: Server, findLeader: () => Promise<unknown>, signal: AbortSignal): Promise<Info> {
  let foundAt = performance.now();
  let activeAt = foundAt;
  let wasReceiving = false;
  return server.until(async ({ primarySilentSeconds, isPersisting, isLoading, isReceivingCopy, hasRewriteError }) => {
    if (hasRewriteError) throw new Error(CANNOT_PERSIST);
    const now = performance.now();
    const isLinked = primarySilentSeconds !== undefined;
    const isReceiving = isReceivingCopy || isLoading;
    if (isLinked || isReceiving) activeAt = now;
    else if (wasReceiving || now - activeAt > COPY_BEGINS_MS)
      throw new Error("the copy did not arrive whole: this member's volume may be full, or see its leader's log");
    wasReceiving = isReceiving;
    if (!isLinked && !isLoading && now - foundAt > FIND_LEADER_EVERY_MS) {
      await findLeader();
      foundAt = performance.now();
    }
    return isLinked && isPersisting;
  }, signal);
}
