import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseAst } from 'vitest/node';

/** The sections of the page, and the code whose reasons each explains. */
const SECTIONS = {
  'Clusters and MemberSets': ['src/control', 'src/members', 'src/clusters'],
  Backups: ['src/backups'],
  RbdMirrors: ['src/mirrors'],
  Operations: ['src/operations', 'src/engines/rbd'],
};
/** These take the reason of an Event. */
const EVENTS = ['normal', 'warning'];
/** Reasons that end in the value of an enum, and the values for which nothing is raised. */
const TEMPLATES = {
  '`Target${phase}`': { file: 'src/api/cluster.ts', name: 'phase', except: ['Running'] },
  '`Peer${state}`': { file: 'src/api/rbd-mirror.ts', name: 'peerState', except: ['Pending', 'Connected'] },
};

const read = (file) => readFileSync(file, 'utf8');
const parsed = new Map();

/** Every node of a file, each with its `file` and its `ancestors`, the nearest first. */
function nodesOf(file) {
  const walk = (node, ancestors) => {
    const children = Object.values(node)
      .flat()
      .filter((child) => child?.type);
    Object.defineProperties(node, { file: { value: file }, ancestors: { value: ancestors } });
    return [node, ...children.flatMap((child) => walk(child, [node, ...ancestors]))];
  };
  if (!parsed.has(file)) parsed.set(file, walk(parseAst(read(file), { lang: 'ts' }, file), []));
  return parsed.get(file);
}

const bindingsIn = ({ params = [], body }) => [
  ...params,
  ...(Array.isArray(body) ? body : [])
    .map((statement) => statement.declaration ?? statement)
    .flatMap((statement) => statement.declarations ?? statement.specifiers ?? statement),
];
const bindsName = (binding, name) => {
  const id = binding.id ?? binding.local ?? binding;
  return id.name === name || id.properties?.some(({ value }) => value?.name === name);
};
const exported = (file, name) => bindingsIn(nodesOf(file)[0]).find((binding) => bindsName(binding, name));

function bindingOf({ name, file, ancestors }) {
  const binding = ancestors.flatMap(bindingsIn).find((one) => bindsName(one, name));
  const from = binding?.imported && binding.ancestors[0].source.value;
  return from?.startsWith('.') ? exported(join(dirname(file), from), binding.imported.name) : binding;
}

/** Of a function or a class. One called `reason` makes it a wrapper, like `waiting` and `Failure`. */
function parametersOf(binding) {
  const constructor = binding?.body?.body?.find?.(({ kind }) => kind === 'constructor');
  return (constructor?.value ?? binding?.init ?? binding)?.params ?? [];
}

/** The expression that a node gives as a reason, if it gives one. */
function reasonIn(node) {
  const isField = node.type === 'Property' && node.ancestors[0].type === 'ObjectExpression';
  if (isField) return (node.key.name ?? node.key.value) === 'reason' ? node.value : [];
  if (node.callee?.type !== 'Identifier' || EVENTS.includes(node.callee.name)) return [];
  return node.arguments[parametersOf(bindingOf(node.callee)).findIndex(({ name }) => name === 'reason')] ?? [];
}

/** What an expression can be. A reason that is only passed on is counted where it arises. */
function valuesOf(node) {
  if (typeof node.value === 'string') return [node.value];
  if (node.type === 'ConditionalExpression') return [node.consequent, node.alternate].flatMap(valuesOf);
  if (node.type === 'MemberExpression' && node.property.name === 'reason') return [];
  const binding = node.type === 'Identifier' ? bindingOf(node) : undefined;
  if (binding?.id?.name && binding.ancestors[0].kind === 'const' && binding.init) return valuesOf(binding.init);
  const isDestructured = (binding?.id ?? binding)?.type === 'ObjectPattern';
  const isParameter = binding?.ancestors.some((one) => one.id && parametersOf(one).includes(binding));
  if (node.name === 'reason' && (isDestructured || isParameter)) return [];

  const text = read(node.file).slice(node.start, node.end);
  const { file, name, except } = TEMPLATES[text] ?? {};
  if (!file) throw new Error(`${node.file}: cannot tell which reasons ${text} stands for`);
  const options = exported(file, name).init.arguments[0].elements.flatMap(valuesOf);
  return options.filter((one) => !except.includes(one)).map((one) => node.quasis[0].value.cooked + one);
}

const reasonsIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts') && !name.endsWith('.test.ts'))
    .flatMap((name) => nodesOf(join(folder, name)))
    .flatMap(reasonIn)
    .flatMap(valuesOf);

/** The rows of the tables of reasons under one heading, as cells. */
function rowsOf(section) {
  const sections = read('docs/troubleshooting.md').split(/^## /m);
  const text = sections.find((one) => one.startsWith(`${section}\n`)) ?? '';
  return (text.match(/^\| Reason \|.*\n(\|.*\n?)+/gm) ?? [])
    .flatMap((table) => table.trim().split('\n').slice(2))
    .map((row) => row.split('|').slice(1, -1));
}

test.each(Object.entries(SECTIONS))('the page has each reason of %s once, and no other', (section, folders) => {
  const listed = rowsOf(section).flatMap(([first]) => [...first.matchAll(/`(\w+)`/g)].map(([, reason]) => reason));
  expect(listed.toSorted()).toEqual([...new Set<string>(folders.flatMap(reasonsIn))].toSorted());
});

test.each(Object.keys(SECTIONS))('each row of %s says what it means, and what to do', (section) => {
  expect(rowsOf(section).filter((cells) => cells.length !== 3 || cells.some((cell) => !cell.trim()))).toEqual([]);
});
