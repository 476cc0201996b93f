/** Finds the values of Secrets in a text, in one pass however many they are. */
import { fieldOf } from '../../control/secrets.ts';
import type { Secret } from '../../kube/objects.ts';
import { HIDDEN, lookalikesIn } from './lookalikes.ts';

/** Shorter ones would match all over. */
const MIN_LENGTH = 4;
/** Keys that hold no secret, and whose values a report is full of. */
const PUBLIC_KEY =
  /^(type|user(name)?|host|(tls-)?port|database|dbname|sslmode|pool|direction|fsid|monHost|serial|terms\.json|AWS_(DEFAULT_)?REGION|.*\.crt)$/;

/** A log quotes a document only in part, so what looks like a secret inside it counts as well. */
export const valuesIn = (secret: Secret): string[] =>
  Object.keys(secret.data ?? {})
    .flatMap((key) => (PUBLIC_KEY.test(key) ? [] : (fieldOf(secret, key) ?? [])))
    .flatMap((value) => [value, ...lookalikesIn(value)]);

const spellingsOf = (value: string): string[] => [
  value,
  JSON.stringify(value).slice(1, -1),
  encodeURIComponent(value),
  Buffer.from(value).toString('base64'),
];

export class KnownSecrets {
  /** By how they begin, and the longest first, since one may begin with another. */
  readonly #byStart = new Map<string, string[]>();

  /** A password that is part of an object's name, such as postgres, would be given away by the holes that it left. */
  constructor(secrets: string[], names: string[]) {
    const allNames = [...new Set(names)].join('\n');
    const values = secrets
      .map((value) => value.trim())
      .filter(
        (value) => value.length >= MIN_LENGTH && !/^(-----BEGIN|true$|false$)/.test(value) && !allNames.includes(value),
      );
    for (const spelling of [...new Set(values.flatMap(spellingsOf))].toSorted((a, b) => b.length - a.length)) {
      const start = spelling.slice(0, MIN_LENGTH);
      this.#byStart.set(start, [...(this.#byStart.get(start) ?? []), spelling]);
    }
  }

  hideIn(text: string): string {
    let [done, from] = ['', 0];
    for (let at = 0; at < text.length; at++) {
      const found = this.#byStart.get(text.slice(at, at + MIN_LENGTH))?.find((value) => text.startsWith(value, at));
      if (found === undefined) continue;
      done += text.slice(from, at) + HIDDEN;
      from = at + found.length;
      at = from - 1;
    }
    return done + text.slice(from);
  }
}
