import { underWay } from '../../api/roster.ts';
import type { Clock } from '../../base/clock.ts';
import { sleep } from '../../base/clock.ts';
import type { Logger } from '../../base/logger.ts';
import { messageOf } from '../../base/logger.ts';
import type { Random } from '../../base/random.ts';
import type { ObservationFeed } from '../observation-feed.ts';
import type { Volume } from '../volume.ts';
import type { PeerDriver } from './driver.ts';
import { checkVolume, isSeated } from './volume-check.ts';

const RETRY_MS = 5000;

export interface RefounderOptions {
  name: string;
  driver: PeerDriver;
  volume: Volume;
  feed: ObservationFeed;
  clock: Clock;
  random: Random;
  log: Logger;
}

/** The serial of the refounding that the stored roster asks of this volume, unless it has been carried out. */
export function dueRefounding(name: string, volume: Volume): number | undefined {
  const { assignment, refounded } = volume.state;
  const asked = underWay(assignment?.roster);
  return asked?.member === name && asked.serial !== refounded && isSeated(name, volume) ? asked.serial : undefined;
}

/**
 * Makes this member's data a group of one. A crash before that is stored repeats it, which does no harm: the engine
 * serves nobody, and so gains no member, until the operator has heard that it is stored.
 */
export async function refound(options: RefounderOptions, serial: number, signal: AbortSignal): Promise<void> {
  const { name, driver, volume, feed, clock, random, log } = options;
  while (!signal.aborted) {
    try {
      await checkVolume(volume, driver, random);
      feed.update({ volumeId: volume.state.volumeId, data: volume.state.data });
      if (dueRefounding(name, volume) !== serial) return;
      if (!driver.refound) throw new Error('its driver cannot found a group anew');
      feed.update({ activity: 'founding the group anew' });
      await driver.refound(signal, (activity) => feed.update({ activity }));
      await volume.update({ refounded: serial });
      log.warn({ serial }, 'founded the group anew');
      return feed.update({ refounded: serial, problem: undefined });
    } catch (error) {
      if (!signal.aborted) feed.update({ problem: messageOf(error) });
      await sleep(clock, RETRY_MS, signal);
    }
  }
}
