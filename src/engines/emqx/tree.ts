/** A configuration as plain data. */
export type Value = string | number | boolean | null | Value[] | Tree;
export interface Tree {
  [key: string]: Value;
}

export const isTree = (value: unknown): value is Tree =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** As HOCON merges: objects key by key, and otherwise the later wins. */
export function merged(...trees: Tree[]): Tree {
  const all = new Map<string, Value>();
  for (const [key, value] of trees.flatMap((tree) => Object.entries(tree))) {
    const earlier = all.get(key);
    all.set(key, isTree(earlier) && isTree(value) ? merged(earlier, value) : value);
  }
  return Object.fromEntries(all);
}

export function nested([key = '', ...rest]: string[], value: Value): Tree {
  return { [key]: rest.length === 0 ? value : nested(rest, value) };
}

export function valueAt(tree: Tree, dottedPath: string): Value | undefined {
  const step = (value: Value | undefined, key: string): Value | undefined => (isTree(value) ? value[key] : undefined);
  return dottedPath.split('.').reduce(step, tree);
}
