import type { Observation } from '../../protocol/messages.ts';

/** Longer than an election, which fails the probes of an engine that is well. */
const FAILS_FOR_MS = 10_000;
const SUSPECT_FOR_MS = 300_000;

/** Some engines give up on their store when it fills, and look at it again only when they start. This is for one run. */
export class SpaceRecovery {
  #volumeBytes: number | undefined;
  #relievedAt = -Infinity;
  #failingSince: number | undefined;

  /** To be asked after each probe. A volume that grows may have been full between two measurements. */
  async needsRestart(
    works: () => Promise<boolean>,
    { room, volumeBytes }: Pick<Observation, 'room' | 'volumeBytes'>,
    now: number,
  ): Promise<boolean> {
    if (room === 'none' || (volumeBytes ?? 0) > (this.#volumeBytes ?? Infinity)) this.#relievedAt = now;
    this.#volumeBytes = volumeBytes;
    const isSuspect = room !== 'none' && now - this.#relievedAt < SUSPECT_FOR_MS;
    this.#failingSince = isSuspect && !(await works()) ? (this.#failingSince ?? now) : undefined;
    return now - (this.#failingSince ?? now) >= FAILS_FOR_MS;
  }
}
