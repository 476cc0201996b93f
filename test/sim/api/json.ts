type Fields = Record<string, unknown>;

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * What is left of a value once the server has stored it, frozen so that a reader who mutates it throws. Parts that
 * were stored before are shared, which keeps a write as cheap as the change it makes.
 */
export function stored<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  if (Array.isArray(value)) return Object.freeze(value.map(stored)) as T;
  const fields: Fields = {};
  for (const key in value) if (value[key] !== undefined && value[key] !== null) fields[key] = stored(value[key]);
  return Object.freeze(fields) as T;
}

/** RFC 7386. */
export function mergePatched(target: unknown, patch: unknown): unknown {
  if (!isFields(patch)) return patch;
  const merged: Fields = isFields(target) ? { ...target } : {};
  for (const key in patch) {
    if (patch[key] === null) delete merged[key];
    else if (patch[key] !== undefined) merged[key] = mergePatched(merged[key], patch[key]);
  }
  return merged;
}

/** Compares stored values, leaving out some top-level fields. */
export function isSame(a: unknown, b: unknown, ignored?: readonly string[]): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, i) => isSame(item, b[i]));
  if (!isFields(a) || !isFields(b)) return false;
  for (const key in a) if (!ignored?.includes(key) && !isSame(a[key], b[key])) return false;
  for (const key in b) if (!ignored?.includes(key) && !(key in a)) return false;
  return true;
}
