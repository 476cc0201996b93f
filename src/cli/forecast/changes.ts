import { isMapping, isSameJson } from '../../base/json.ts';

export interface Change {
  field: string;
  from?: unknown;
  to?: unknown;
}

/** The innermost fields that differ. */
export function changesBetween(from: unknown, to: unknown, field = ''): Change[] {
  if (isSameJson(from, to)) return [];
  if (Array.isArray(from) && Array.isArray(to) && from.length === to.length)
    return from.flatMap((item, index) => changesBetween(item, to[index], `${field}[${index}]`));
  const [before = {}, after = {}] = [from, to];
  if (!isMapping(before) || !isMapping(after)) return [{ field, from, to }];
  const at = (fields: Record<string, unknown>, name: string): unknown =>
    Object.hasOwn(fields, name) ? fields[name] : undefined;
  return Object.keys({ ...before, ...after }).flatMap((name) =>
    changesBetween(at(before, name), at(after, name), field === '' ? name : `${field}.${name}`),
  );
}
