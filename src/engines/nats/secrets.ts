import { hkdfSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DriverContext } from '../../agent/driver.ts';
import { KEYRING_FILE } from '../../protocol/pod-layout.ts';

/** From the members' private key, so that every core and leaf works out the same one, and none is stored. */
export function derivedPassword({ keyringDirectory }: DriverContext, user: string): string {
  const secret = readFileSync(join(keyringDirectory, KEYRING_FILE.key));
  return Buffer.from(hkdfSync('sha256', secret, '', `baton nats ${user}`, 32)).toString('hex');
}
