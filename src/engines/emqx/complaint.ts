/** EMQX's words on a configuration, made fit for status. It quotes what it refuses, passwords included. */
import { z } from 'zod';
import { parseHocon } from './hocon.ts';
import { LICENCE_FIX } from './settings.ts';
import type { Value } from './tree.ts';
import { isTree } from './tree.ts';

const MAX_LENGTH = 400;
const MASK = '******';
/** Anything shorter occurs inside other words by chance. */
const LONG = 4;
const NO_WORD = /[^\p{L}\p{N}_]+/u;
/** How Erlang prints a text, perhaps cut short or as bytes. */
const BINARY = /<<(?:"(?:[^"\\]|\\.)*"?|[^">])*>{0,2}/g;
const QUOTED = /((?:path|unknown)(?: =>|:) )?"(?:[^"\\]|\\.)*"/g;

export const NEEDS_LICENCE = `EMQX needs a licence for more than one node: ${LICENCE_FIX}`;

/** A text that is no HOCON is secret as a whole. */
export function valuesIn(text: string): Value {
  try {
    return parseHocon(text);
  } catch {
    return text;
  }
}

function leavesOf(value: Value): string[] {
  if (typeof value === 'boolean' || value === null) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(leavesOf) : [String(value)];
}

function keysOf(value: Value): string[] {
  if (Array.isArray(value)) return value.flatMap(keysOf);
  return isTree(value) ? [...Object.keys(value), ...Object.values(value).flatMap(keysOf)] : [];
}

/** No key says whether its value is secret, so every value is. EMQX may quote one whole, escaped, or in part. */
function secretsIn(about: Value): string[] {
  const keys = new Set(keysOf(about));
  const lines = leavesOf(about).flatMap((leaf) => leaf.split('\n').map((line) => line.trim()));
  const parts = lines.flatMap((line) => line.split(NO_WORD)).filter((part) => part.length >= LONG && !keys.has(part));
  const forms = new Set([...lines, ...lines.map((line) => JSON.stringify(line).slice(1, -1)), ...parts]);
  return [...forms].filter(Boolean).toSorted((a, b) => b.length - a.length);
}

function without(text: string, secret: string): string {
  const isShortWord = secret.length < LONG && /^\w+$/.test(secret);
  return text.replaceAll(isShortWord ? new RegExp(`\\b${secret}\\b`, 'g') : secret, MASK);
}

function tidied(words: string, about: Value): string {
  if (words.includes('SINGLE_NODE_LICENSE')) return NEEDS_LICENCE;
  const steady = words.replaceAll(/\d{4}-\d\d-\d\dT[\d:.+Z-]+|<\d+\.\d+\.\d+>/g, '');
  return secretsIn(about)
    .reduce(without, steady)
    .replaceAll(BINARY, `<<"${MASK}">>`)
    .replaceAll(/\s+/g, ' ')
    .trim()
    .slice(0, MAX_LENGTH);
}

/** `errors` is an object if the schema was not met. If a root could not be applied it is text, with that root in full. */
export function complaintOfApi(body: string, about: Value): string {
  const withoutValues = (key: string, value: unknown): unknown => (key === 'value' ? undefined : value);
  let errors: unknown;
  try {
    ({ errors } = z.object({ errors: z.unknown() }).parse(JSON.parse(body)));
  } catch {
    errors = body;
  }
  const words = typeof errors === 'string' ? errors : JSON.stringify(errors, withoutValues);
  const reasons = words.match(/^Root key: .*\nReason: .*(\n +.*)*/gm);
  return tidied(reasons?.join('; ') ?? words.replaceAll(/```[^]*?(```|$)/g, ''), about);
}

/** The last error in what the `emqx` command printed, less the wrapper's own. It may be about settings that this member was never given. */
export function complaintInLog(log: string, about: Value): string | undefined {
  if (log.includes('SINGLE_NODE_LICENSE')) return NEEDS_LICENCE;
  const errors = log.match(/(\[(error|critical)\] |^ERROR: (?!call_hocon_failed)|^Error reading license).*/gm);
  const last = errors?.at(-1);
  const keysOnly = (text: string, label?: string): string => (label === undefined ? `"${MASK}"` : text);
  return last && tidied(last.replace(/^(\[\w+\]|ERROR:)/, '').replaceAll(QUOTED, keysOnly), about);
}
