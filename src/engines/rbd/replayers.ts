/** What a daemon says of itself: it has a replayer for each pool's peer. */
import { z } from 'zod';

/** One that could not reach its peer names no pool. */
const replayer = z.object({
  peer: z.string().default(''),
  state: z.string().default(''),
  pool: z.string().default(''),
  leader: z.boolean().optional(),
});
export type Replayer = z.infer<typeof replayer>;

export const daemonStatus = z.object({ pool_replayers: z.array(replayer) });

const uuidOf = ({ peer }: Replayer): string | undefined => /^uuid: (\S+)/.exec(peer)?.[1];

/**
 * When a peer's key, user or addresses change, the daemon adds a replayer and keeps the former. That one stays the
 * leader with the former key, or reports its failure for ever. This is true once its successor is seen to work.
 */
export function hasSuperseded(before: Replayer[], now: Replayer[]): boolean {
  return [...new Set(now.flatMap((one) => uuidOf(one) ?? []))].some((uuid) => {
    const ofPeer = (all: Replayer[]): Replayer[] => all.filter((one) => uuidOf(one) === uuid);
    const working = (all: Replayer[]): number => ofPeer(all).filter(({ state }) => state === 'running').length;
    return ofPeer(now).length > 1 && working(now) > working(before);
  });
}
