import { createHash } from 'node:crypto';

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

export const isMapping = (value: unknown): value is Record<string, unknown> => isObject(value) && !Array.isArray(value);

/** Equal once serialised, whatever the order of keys. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!isObject(a) || !isObject(b) || Array.isArray(a) !== Array.isArray(b)) return false;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => isSameJson(item, b[index]));
  for (const key in a) if (a[key] !== b[key] && !isSameJson(a[key], b[key])) return false;
  for (const key in b) if (!(key in a) && b[key] !== undefined) return false;
  return true;
}

/** Whether `actual` says all that `wanted` says. It may say more, as an object does once the API server has defaulted it. */
export function includesJson(actual: unknown, wanted: unknown): boolean {
  if (!isObject(actual) || !isObject(wanted)) return wanted === undefined || actual === wanted;
  if (Array.isArray(wanted))
    return actual.length === wanted.length && wanted.every((item, index) => includesJson(actual[index], item));
  for (const key in wanted) if (!includesJson(actual[key], wanted[key])) return false;
  return true;
}

/** The merge patch that turns one into the other, removing what is not wanted. */
export function exactMergePatch(actual: unknown, wanted: unknown): unknown {
  if (!isObject(actual) || !isObject(wanted) || Array.isArray(wanted)) return wanted ?? null;
  return Object.fromEntries(
    Object.keys({ ...actual, ...wanted }).map((key) => [key, exactMergePatch(actual[key], wanted[key])]),
  );
}

function withSortedKeys(_: string, value: unknown): unknown {
  if (!isObject(value) || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

/** Undefined if the text is no JSON, or not what the schema asks for. It gives no detail, since the text may be secret. */
export function parseJson<T>(schema: { parse(value: unknown): T }, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value, withSortedKeys)).digest('hex').slice(0, 10);
}
