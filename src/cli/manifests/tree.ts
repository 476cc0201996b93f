/** Values that remember where they were written, with aliases and merges resolved as kubectl resolves them. */
import type { Alias, ParsedNode, Scalar, YAMLMap, YAMLSeq } from 'yaml';
import { isAlias, isMap, isScalar } from 'yaml';
import type { Path } from './finding.ts';
import { quoted } from './finding.ts';
import { MAX_ALIASES, MAX_BYTES, MAX_DEPTH, MAX_MIB, OverLimit, tooDeep, Unreadable } from './limits.ts';
import { plainValueOf } from './scalars.ts';

export interface Tree {
  /** Of its key, where it has one. */
  line: number;
  value: unknown;
  /** A scalar as it was typed, which tells 15.10 from 15.1. */
  written?: string;
  children?: Map<string | number, Tree>;
  /** Both as if its aliases were written out. */
  size: number;
  depth: number;
}

/** What the documents of one file have used of its limits. */
export interface Usage {
  aliases: number;
  aliasedSize: number;
}

export interface TreeContext {
  lineAt: (offset: number) => number;
  warn: (line: number, message: string) => void;
  usage: Usage;
}

type Context = TreeContext & { anchors: Map<string, Tree> };

const TAG = 'tag:yaml.org,2002:';

function scalarTree({ source, type, tag }: Scalar.Parsed, line: number): Tree {
  const isResolved =
    tag === undefined ? type === 'PLAIN' : ['int', 'float', 'bool', 'null'].some((name) => tag === TAG + name);
  const text = tag === `${TAG}binary` ? Buffer.from(source, 'base64').toString() : source;
  const value = isResolved ? plainValueOf(text) : text;
  if (Number.isNaN(value)) throw new Unreadable(line, `${source} is no number that JSON has. Put it in quotes.`);
  return { line, value, written: source, size: source.length + 1, depth: 0 };
}

function collectionTree(value: unknown, children: NonNullable<Tree['children']>, line: number): Tree {
  const tree = { line, value, children, size: 1, depth: 1 };
  for (const [key, { size, depth }] of children) {
    tree.size += size + (typeof key === 'string' ? key.length : 0);
    tree.depth = Math.max(tree.depth, depth + 1);
  }
  if (tree.depth > MAX_DEPTH) throw tooDeep(line);
  return tree;
}

function aliasTree({ source }: Alias, line: number, { anchors, usage }: Context): Tree {
  const tree = anchors.get(source);
  if (!tree)
    throw new Unreadable(line, `*${source} has no anchor. Write &${source} on an earlier value of the same document.`);
  usage.aliasedSize += tree.size;
  if (++usage.aliases > MAX_ALIASES) throw new OverLimit(line, `more than ${MAX_ALIASES} aliases, which is the limit.`);
  if (usage.aliasedSize > MAX_BYTES)
    throw new OverLimit(line, `its aliases stand for more than ${MAX_MIB} MiB, which is the limit.`);
  return { ...tree, line };
}

function listTree({ items }: YAMLSeq.Parsed, line: number, context: Context): Tree {
  const trees = items.map((item) => convert(item, line, context));
  return collectionTree(
    trees.map(({ value }) => value),
    new Map(trees.entries()),
    line,
  );
}

/** Of several mappings, the first wins. */
function mergedEntries(tree: Tree): Map<string | number, Tree> {
  const sources = Array.isArray(tree.value) ? [...(tree.children?.values() ?? [])] : [tree];
  if (sources.some(({ value, children }) => !children || Array.isArray(value)))
    throw new Unreadable(tree.line, '<< merges a mapping, or a list of mappings. Write an alias such as *defaults.');
  return new Map(sources.toReversed().flatMap(({ children = new Map() }) => [...children]));
}

function mapTree({ items }: YAMLMap.Parsed, line: number, context: Context): Tree {
  const children = new Map<string | number, Tree>();
  const writtenOn = new Map<string | number, number>();
  for (const pair of items) {
    const key = convert(pair.key, line, context);
    if (key.children) throw new Unreadable(key.line, 'a key must be text. If this is a template, render it first.');
    if (key.value === null) throw new Unreadable(key.line, 'a key is empty or null. Put it in quotes.');
    const name = `${key.value as string | number | boolean}`;
    const tree = { ...convert(pair.value, key.line, context), line: key.line };
    const isMerge = name === '<<' && isScalar(pair.key) && pair.key.type === 'PLAIN';
    for (const [field, child] of isMerge ? mergedEntries(tree) : [[name, tree] as const]) {
      const earlier = writtenOn.get(field);
      const fix = isMerge ? 'Put << first.' : 'Remove one, or put --- between two objects.';
      if (earlier !== undefined)
        context.warn(key.line, `${quoted(field)} is also set on line ${earlier}, and kubectl takes the later. ${fix}`);
      children.set(field, child);
    }
    if (!isMerge) writtenOn.set(name, key.line);
  }
  return collectionTree(Object.fromEntries([...children].map(([name, { value }]) => [name, value])), children, line);
}

function convert(node: ParsedNode | null, outerLine: number, context: Context): Tree {
  if (!node) return { line: outerLine, value: null, size: 1, depth: 0 };
  const line = node.range ? context.lineAt(node.range[0]) : outerLine;
  if (isAlias(node)) return aliasTree(node, line, context);
  let tree: Tree;
  if (isScalar(node)) tree = scalarTree(node, line);
  else tree = isMap(node) ? mapTree(node, line, context) : listTree(node, line, context);
  if (node.anchor) context.anchors.set(node.anchor, tree);
  return tree;
}

export function treeOf(node: ParsedNode, context: TreeContext): Tree {
  return convert(node, 1, { ...context, anchors: new Map() });
}

/** The value at a path, or the nearest around it that was written. */
export function nearestAt(tree: Tree, [step, ...rest]: Path): Tree {
  const child = step === undefined ? undefined : tree.children?.get(step);
  return child ? nearestAt(child, rest) : tree;
}

/** The path that a dotted name stands for. Keys may hold dots themselves, so the tree has to decide. */
export function pathOf(tree: Tree, field: string): Path {
  const keys = [...(tree.children?.keys() ?? [])];
  const key = keys.find((one) => one === field) ?? keys.find((one) => field.startsWith(`${one}.`));
  if (key === undefined || key === field) return [field];
  return [key, ...pathOf(nearestAt(tree, [key]), field.slice(`${key}.`.length))];
}
