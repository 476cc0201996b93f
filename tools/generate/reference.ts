/** The API reference, from the same schemas as the CRDs. */
import type { Structure } from '../../src/api/crd.ts';
import { structureOf } from '../../src/api/crd.ts';
import type { CelRule, Resource } from '../../src/api/schema.ts';
import { API_VERSION } from '../../src/api/schema.ts';
import { isSameJson } from '../../src/base/json.ts';
import { listOf } from '../../src/base/wording.ts';

const INT32_MAX = 2 ** 31 - 1;

/** Baton's own bookkeeping in status. It is named, and its fields are left out. */
const INTERNAL = ['pinned', 'record', 'roster', 'accepted', 'replacing', 'proven', 'work'];

interface Field {
  path: string;
  structure: Structure;
  isRequired: boolean;
  /** An earlier field of the same shape, whose fields are not listed again. */
  twin?: string;
}

const code = (text: string): string => `\`${text}\``;
const rulesOf = (structure: Structure): CelRule[] => structure['x-kubernetes-validations'] ?? [];

/** Through lists and maps, to what they hold. */
function innermost(path: string, structure: Structure): { path: string; structure: Structure } {
  if (structure.items) return innermost(`${path}[]`, structure.items);
  const { additionalProperties } = structure;
  return additionalProperties ? innermost(`${path}.*`, additionalProperties) : { path, structure };
}

function fieldsOf(prefix: string, { properties = {}, required = [] }: Structure, seen: Field[]): Field[] {
  return Object.entries(properties).flatMap(([name, structure]) => {
    const field = { path: prefix + name, structure, isRequired: required.includes(name) };
    const inner = innermost(field.path, structure);
    const shape = inner.structure.properties;
    if (!shape || INTERNAL.includes(field.path)) return [field];
    const isWorthALink = Object.keys(shape).length > 2;
    const twin = isWorthALink && seen.find((other) => isSameJson(other.structure.properties, shape));
    if (twin) return [{ ...field, twin: twin.path }];
    seen.push({ ...field, ...inner });
    return [field, ...fieldsOf(`${inner.path}.`, inner.structure, seen)];
  });
}

function typeOf(structure: Structure): string {
  const { type = 'any', items, additionalProperties } = structure;
  if (structure.enum) return listOf(structure.enum.map(code), 'or');
  if (structure['x-kubernetes-int-or-string']) return 'quantity';
  if (items) return `list of ${typeOf(items)}`;
  return additionalProperties ? `map of ${typeOf(additionalProperties)}` : type;
}

function range(least: number | undefined, most: number | undefined, unit = ''): string[] {
  const [low, high] = [least, most].map((bound) => (Math.abs(bound ?? INT32_MAX) >= INT32_MAX ? undefined : bound));
  if (low === undefined) return high === undefined ? [] : [`≤ ${high}${unit}`];
  return [high === undefined ? `≥ ${low}${unit}` : `${low} to ${high}${unit}`];
}

function limitsOf(structure: Structure): string[] {
  const { minimum, maximum, minLength, maxLength, minItems, maxItems, maxProperties, pattern } = structure;
  if (structure['x-kubernetes-int-or-string']) return [];
  const inner = structure.items ?? structure.additionalProperties;
  return [
    ...range(minimum, maximum),
    ...range(minLength, maxLength, ' characters'),
    ...range(minItems, maxItems, ' items'),
    ...range(undefined, maxProperties, ' entries'),
    ...(pattern === undefined ? [] : [code(pattern)]),
    ...(inner ? limitsOf(inner).map((limit) => `each ${limit}`) : []),
  ];
}

function describe({ path, structure, twin }: Field): string {
  const description = structure.description ?? innermost(path, structure).structure.description;
  return [description, twin && `Its fields are those of ${code(twin)}.`].filter(Boolean).join(' ');
}

function table(header: string[], rows: string[][]): string {
  const row = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [row(header), `|${'---|'.repeat(header.length)}`, ...rows.map(row)].join('\n');
}

/** A message that many fields share is shown once. */
function refusalsOf(resource: Resource, spec: Structure, fields: Field[]): string[][] {
  const checks = [
    ...resource.rules.map((rule) => ['the object', rule] as const),
    ...rulesOf(spec).map((rule) => [code('spec'), rule] as const),
    ...fields.flatMap(({ path, structure }) => {
      const inner = innermost(path, structure);
      const levels = inner.path === path ? [inner] : [{ path, structure }, inner];
      return levels.flatMap((level) => rulesOf(level.structure).map((rule) => [code(level.path), rule] as const));
    }),
  ];
  const places = new Map<string, string[]>();
  const endingOf = (message: string): string => message.replace(/^\S+/, '');
  for (const [place, { message }] of checks) {
    const alike = checks.filter(([other, rule]) => other === place && endingOf(rule.message) === endingOf(message));
    const shown = alike.length > 2 ? `FIELD${endingOf(message)}` : message;
    places.set(shown, [...new Set(places.get(shown)).add(place)]);
  }
  return [...places].map(([message, [first = '', ...others]]) => [
    others.length > 1 ? `${first} and the like` : listOf([first, ...others]),
    message,
  ]);
}

function statusSection({ status, kind }: Resource): string[] {
  if (!status) return [];
  const fields = fieldsOf('', structureOf(status, `${kind.kind}.status`), []);
  const rows = fields
    .filter(({ path }) => !path.startsWith('conditions[]'))
    .map((field) => [code(field.path), typeOf(field.structure), describe(field)]);
  return [`### ${kind.kind} status`, table(['Field', 'Type', 'Description'], rows)];
}

function sectionOf(resource: Resource): string[] {
  const { kind, namespaced } = resource.kind;
  const spec = structureOf(resource.spec, `${kind}.spec`);
  const fields = fieldsOf('', spec, []);
  const rows = fields.map((field) => [
    field.isRequired ? `**${code(field.path)}**` : code(field.path),
    typeOf(field.structure),
    limitsOf(field.structure).join(', '),
    describe(field),
  ]);
  return [
    `## ${kind}`,
    `${resource.description} It is ${namespaced ? 'namespaced' : 'cluster-scoped'}, and its short name is ${code(resource.shortName)}.`,
    `### ${kind} spec`,
    table(['Field', 'Type', 'Limits', 'Description'], rows),
    `### ${kind} rules`,
    table(['On', 'The API server refuses with'], refusalsOf(resource, spec, fields)),
    ...statusSection(resource),
  ];
}

export function referenceOf(resources: Resource[]): string {
  const links = resources.map(({ kind: { kind } }) => `[${kind}](#${kind.toLowerCase()})`);
  const blocks = [
    '# API reference',
    '<!-- Written by `npm run generate`. Edit the schemas under src/api/. -->',
    `${code(API_VERSION)} has the kinds ${listOf(links)}.\n[\`baton validate\`](manifests.md) checks a manifest against this page, without a cluster.`,
    [
      '- A field in **bold** is required where its parent is given. `[]` stands for each item of a list, and `*` for each key of a map.',
      '- A quantity is a whole number, or text such as `"0.5"`, `100m` or `10Gi`.',
      "- Conditions have Kubernetes' usual fields. Baton's own bookkeeping in status is named without its fields.",
    ].join('\n'),
    ...resources.flatMap(sectionOf),
  ];
  return `${blocks.join('\n\n')}\n`;
}
