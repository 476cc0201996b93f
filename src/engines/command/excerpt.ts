import type { Credentials } from './variables.ts';
import { credentialVariables, inJsonString } from './variables.ts';

const KEPT = { head: 100, tail: 200 };

/** Every form in which Baton itself hands a password over. */
export function secretsOf(credentials: Credentials): string[] {
  const { password } = credentials;
  const basic = credentialVariables(credentials).BATON_BASIC_AUTH ?? '';
  return [basic, encodeURIComponent(password), inJsonString(password), password.trim()].filter(Boolean);
}

function redacted(output: string, secrets: Iterable<string>): string {
  return [...secrets]
    .toSorted((a, b) => b.length - a.length)
    .reduce((text, secret) => text.replaceAll(secret, '[password]'), output);
}

function shortened(text: string): string {
  const line = text.replaceAll(/\s+/g, ' ').trim();
  const short =
    line.length > KEPT.head + KEPT.tail ? `${line.slice(0, KEPT.head)} ... ${line.slice(-KEPT.tail)}` : line;
  return short.replaceAll(/\p{C}/gu, '?');
}

/** One short, printable line with no secret in it, fit for status. */
export const excerptOf = (output: string, secrets: Iterable<string>): string => shortened(redacted(output, secrets));

export const lastLineOf = (output: string, secrets: Iterable<string>): string =>
  shortened(redacted(output, secrets).trimEnd().split('\n').at(-1) ?? '');
