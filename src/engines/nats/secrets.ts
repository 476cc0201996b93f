import type { DriverContext } from '../../agent/driver.ts';
import { derivedKey } from '../../agent/keyring.ts';

export const derivedPassword = ({ keyringDirectory }: DriverContext, user: string): string =>
  derivedKey(keyringDirectory, `nats ${user}`).toString('hex');
