import { LABEL } from '../api/names.ts';
import type { Secret } from '../kube/objects.ts';

export const SECRET_FORMAT = '1';

export function encodeFields(fields: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, Buffer.from(value).toString('base64')]));
}

export const noWatchedSecret = (name: string): string =>
  `there is no Secret ${name} with the label ${LABEL.watch}. Create it, or add that label.`;

const MAX_PASSWORD_BYTES = 1024;

/** The password in a user's Secret of that name, or why it has none that every engine would take as it is. */
export function passwordIn(name: string, secret: Secret | undefined): { password?: string; fault?: string } {
  if (!secret) return { fault: noWatchedSecret(name) };
  const password = fieldOf(secret, 'password');
  if (password === undefined) return { fault: `the Secret ${name} has no password. Put one under the key password.` };
  if (/[\r\n]$/.test(password))
    return { fault: `the password in the Secret ${name} ends in a line break, as echo leaves one. Remove it.` };
  if (Buffer.byteLength(password) <= MAX_PASSWORD_BYTES && !/[\0\ufffd]/.test(password)) return { password }; // oxlint-disable-line no-control-regex
  return {
    fault: `the password in the Secret ${name} is not allowed. Write at most ${MAX_PASSWORD_BYTES} bytes of UTF-8, with no NUL.`,
  };
}

export function fieldOf(secret: Secret | undefined, key: string): string | undefined {
  const value = secret?.data?.[key];
  return value ? Buffer.from(value, 'base64').toString() : undefined;
}
