/** EMQX's words on a configuration, made fit for status. It quotes what it refuses, passwords included. */
import { z } from 'zod';
import { LICENCE_FIX } from './settings.ts';
import type { Value } from './tree.ts';
import { isTree } from './tree.ts';

const MAX_LENGTH = 400;
const SENSITIVE = /pass|secret|token|key|credential|jwt|authorization$|cookie|url$/i;

export const NEEDS_LICENCE = `EMQX needs a licence for more than one node: ${LICENCE_FIX}`;

function secretsIn(value: Value, key = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => secretsIn(item, key));
  if (isTree(value)) return Object.entries(value).flatMap(([name, inner]) => secretsIn(inner, name));
  const lines = SENSITIVE.test(key) && typeof value !== 'boolean' ? String(value).split('\n') : [];
  return lines.map((line) => line.trim()).filter((line) => line.length > 2);
}

function tidied(words: string, about: Value): string {
  if (words.includes('SINGLE_NODE_LICENSE')) return NEEDS_LICENCE;
  const forms = secretsIn(about).flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]);
  const longestFirst = forms.toSorted((a, b) => b.length - a.length);
  return longestFirst
    .reduce((text, secret) => text.replaceAll(secret, '******'), words)
    .replaceAll(/\d{4}-\d\d-\d\dT[\d:.+Z-]+|<\d+\.\d+\.\d+>/g, '')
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

/** The last error in what the `emqx` command printed, less the wrapper's own. */
export function complaintInLog(log: string, about: Value): string | undefined {
  if (log.includes('SINGLE_NODE_LICENSE')) return NEEDS_LICENCE;
  const errors = log.match(/(\[(error|critical)\] |^ERROR: (?!call_hocon_failed)|^Error reading license).*/gm);
  const last = errors?.at(-1);
  return last && tidied(last.replace(/^(\[\w+\]|ERROR:)/, ''), about);
}
