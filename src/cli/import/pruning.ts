import { isMapping } from '../../base/json.ts';

/** Write this in place of `{}` where being there is the whole setting, as with `restart: {}`. */
export const KEPT_EMPTY = Object.freeze({});

/** Without what is unset or empty, so that a format need not ask before each field. A list's items stay as they are. */
export function pruned(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value : undefined;
  if (!isMapping(value) || value === KEPT_EMPTY) return value;
  const entries = Object.entries(value).map(([name, child]) => [name, pruned(child)] as const);
  const kept = entries.filter(([, child]) => child !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
