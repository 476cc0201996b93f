/** Takes secrets out of objects and logs: those whose values are known, and whatever looks like one. */
import { isMapping } from '../../base/json.ts';
import { fieldOf } from '../../control/secrets.ts';
import type { Secret } from '../../kube/objects.ts';

const HIDDEN = '[redacted]';
/** Shorter ones would match all over. */
const MIN_SECRET_LENGTH = 4;

const SECRET_WORD = String.raw`(?:pass(?:word|wd|phrase)?|pwd|secret|token|cookie|credentials?|licen[cs]e|authorization|(?:api|access|private|secret)[-_.]?key|(?:master|primary)auth)`;
const SECRET_NAME = new RegExp(`${SECRET_WORD}$`, 'i');
/** The keys of Baton's Secrets that hold no secret, and whose values a report is full of. */
const PUBLIC_KEY =
  /^(type|username|host|port|tls-port|database|pool|direction|fsid|monHost|serial|terms\.json|AWS_(DEFAULT_)?REGION|.*\.crt)$/;

/** Each keeps its first group. */
const PATTERNS = [
  /(-----BEGIN [A-Z ]*PRIVATE KEY-----)[^]*?(?=-----END|$)/g,
  /(:\/\/[^\s:/@]*:)[^\s/]+(?=@)/g,
  /(\bpassword\s+E?)'(?:[^']|'')*'/gi,
  /(\b(?:Bearer|Basic) )[\w.~+/=-]{8,}/g,
  new RegExp(
    String.raw`(${SECRET_WORD}\\?["']?(?:\s?=\s?|(?<=["']):\s?))(?:\\"(?:(?!\\").)*\\"|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s"'&,;{[]+)`,
    'gi',
  ),
  new RegExp(String.raw`((?:^|\s)(?:--[\w-]*${SECRET_WORD}|requirepass|masterauth|primaryauth) )[^\s-]\S*`, 'gi'),
  /(SCRAM-SHA-256\$)\S+/g,
  /()\bAQ[A-Za-z0-9+/]{36}==/g,
];

/** The last holds a whole copy of the spec, as text. */
const DROPPED = ['managedFields', 'kubectl.kubernetes.io/last-applied-configuration'];

function valuesIn(secret: Secret): string[] {
  const keys = Object.keys(secret.data ?? {}).filter((key) => !PUBLIC_KEY.test(key));
  const values = keys.flatMap((key) => fieldOf(secret, key)?.trim() ?? []);
  return values
    .filter((value) => value.length >= MIN_SECRET_LENGTH)
    .flatMap((value) => [
      value,
      JSON.stringify(value).slice(1, -1),
      encodeURIComponent(value),
      Buffer.from(value).toString('base64'),
    ]);
}

export class Redactor {
  /** The longest first, since one may hold another. */
  readonly #known: string[];

  constructor(secrets: Secret[]) {
    this.#known = [...new Set(secrets.flatMap(valuesIn))].toSorted((a, b) => b.length - a.length);
  }

  text(text: string): string {
    const unknown = this.#known.reduce((rest, value) => rest.replaceAll(value, HIDDEN), text);
    return PATTERNS.reduce((rest, pattern) => rest.replace(pattern, `$1${HIDDEN}`), unknown);
  }

  /** A copy. `name` is the key that the value stands under. */
  value(value: unknown, name = ''): unknown {
    if (Array.isArray(value)) return value.map((item, index) => this.value(item, flagBefore(value, index) ?? name));
    if (typeof value === 'boolean') return value;
    if (!isMapping(value))
      return SECRET_NAME.test(name) || name === 'headers'
        ? HIDDEN
        : typeof value === 'string'
          ? this.text(value)
          : value;
    // Anything may be in a variable or a header, whatever it is called. Baton's own hold no secret.
    const isVariable = (name === 'env' || name.endsWith('Headers')) && !String(value.name).startsWith('BATON_');
    const isHidden = (key: string): boolean =>
      (key === 'value' || key === 'previous') && (isVariable || SECRET_NAME.test(pathIn(value)));
    const fields = Object.entries(value).filter(([key, child]) => !DROPPED.includes(key) && child !== undefined);
    return Object.fromEntries(
      fields.map(([key, child]) => [key, isHidden(key) ? HIDDEN : this.value(child, name === 'headers' ? name : key)]),
    );
  }
}

/** An Operation stores each edit as a path and its values. */
const pathIn = ({ path }: Record<string, unknown>): string => (Array.isArray(path) ? String(path.at(-1)) : '');

function flagBefore(words: unknown[], index: number): string | undefined {
  const before = words[index - 1];
  return typeof before === 'string' && /^--?[\w-]+$/.test(before) ? before : undefined;
}
