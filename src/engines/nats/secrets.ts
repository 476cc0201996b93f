import { hkdfSync } from 'node:crypto';
import type { DriverContext } from '../../agent/driver.ts';
import { sharedSecret } from '../../agent/keyring.ts';

/** From the members' shared secret, so that every core and leaf works out the same one, and none is stored. */
export function derivedPassword({ keyringDirectory }: DriverContext, user: string): string {
  const secret = sharedSecret(keyringDirectory);
  return Buffer.from(hkdfSync('sha256', secret, '', `baton nats ${user}`, 32)).toString('hex');
}
