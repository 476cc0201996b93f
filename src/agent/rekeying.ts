import type { Clock } from '../base/clock.ts';
import { sleep } from '../base/clock.ts';
import type { Logger } from '../base/logger.ts';
import { messageOf } from '../base/logger.ts';
import type { TakesKeyring } from './driver.ts';
import type { Keyring } from './keyring.ts';
import { readKeyring } from './keyring.ts';
import type { ObservationFeed } from './observation-feed.ts';

const TAKE_MS = 15_000;
const AGAIN_MS = 1000;
const READ_MOUNT_EVERY_MS = 10_000;

export interface RekeyingOptions {
  keyring: Keyring;
  driver: TakesKeyring;
  feed: ObservationFeed;
  clock: Clock;
  log: Logger;
}

/** Has the engine take each new keyring, and reports when it has. */
export function followKeyring({ keyring, driver, feed, clock, log }: RekeyingOptions): void {
  async function putInForce(): Promise<void> {
    while (feed.current.keyringSerial !== keyring.serial) {
      const { serial } = keyring;
      try {
        const isInForce = (await driver.takeKeyring?.(AbortSignal.timeout(TAKE_MS))) ?? true;
        feed.update({ keyringSerial: serial, hasStaleKeyring: !isInForce });
      } catch (error) {
        log.warn({ error: messageOf(error) }, 'the engine has yet to take its new certificates');
        await sleep(clock, AGAIN_MS);
      }
    }
  }
  let work = Promise.resolve();
  feed.update({ keyringSerial: keyring.serial });
  keyring.onChange(() => {
    work = work.then(putInForce);
  });
}

/** The way back for a member that has missed so many renewals that it and the operator no longer trust each other. */
export async function followMount(directory: string, { keyring, clock, log }: RekeyingOptions): Promise<never> {
  for (;;) {
    await sleep(clock, READ_MOUNT_EVERY_MS);
    try {
      keyring.take(readKeyring(directory));
    } catch (error) {
      log.warn({ error: messageOf(error) }, 'cannot take the mounted keyring');
    }
  }
}
