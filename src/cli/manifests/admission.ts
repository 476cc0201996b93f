/** What the API server would refuse in an object that it is asked to create. */
import { z } from 'zod';
import type { Structure } from '../../api/crd.ts';
import { structureOf } from '../../api/crd.ts';
import type { Resource } from '../../api/schema.ts';
import { isMapping } from '../../base/json.ts';
import { listOf, nearest } from '../../base/wording.ts';
import type { Fault, Path } from './finding.ts';
import { fieldOf, isWithin } from './finding.ts';
import { explain } from './issues.ts';
import { metadata } from './metadata.ts';
import { brokenRules } from './rules.ts';
import type { Tree } from './tree.ts';
import { nearestAt } from './tree.ts';

interface Shape {
  schema: z.ZodType;
  structure: Structure;
}

interface Place {
  path: Path;
  value: unknown;
  structure: Structure;
}

const shapes = new Map<Resource, Shape>();

/** The server drops the status of a new object, once it has looked for unknown fields in it. */
function shapeOf(resource: Resource): Shape {
  const known = shapes.get(resource);
  if (known) return known;
  const { spec, status, rules, kind } = resource;
  const schema = z.object({ apiVersion: z.string(), kind: z.string(), metadata, spec });
  const structure = structureOf(status ? schema.extend({ status }) : schema, kind.kind);
  const shape = { schema, structure: { ...structure, 'x-kubernetes-validations': rules } };
  shapes.set(resource, shape);
  return shape;
}

const fieldIn = ({ properties = {}, additionalProperties }: Structure, name: string): Structure | undefined =>
  Object.hasOwn(properties, name) ? properties[name] : additionalProperties;

function* placesIn(place: Place): Generator<Place> {
  const { path, value, structure } = place;
  yield place;
  const entries = Array.isArray(value) ? value.entries() : Object.entries(isMapping(value) ? value : {});
  for (const [step, child] of entries) {
    const inner = typeof step === 'number' ? structure.items : fieldIn(structure, step);
    if (inner) yield* placesIn({ path: [...path, step], value: child, structure: inner });
  }
}

/** Where a field of this name belongs, nearest first. A wrong indentation is the usual cause. */
function homeOf(name: string, root: Structure): string | undefined {
  const queue: [string, Structure][] = [['', root]];
  for (const [field, { properties = {}, additionalProperties, items }] of queue) {
    if (Object.hasOwn(properties, name)) return field.slice(1) || 'the top level';
    for (const [key, inner] of Object.entries(properties)) if (key !== 'status') queue.push([`${field}.${key}`, inner]);
    if (additionalProperties) queue.push([`${field}.NAME`, additionalProperties]);
    if (items) queue.push([`${field}[]`, items]);
  }
  return undefined;
}

function unknownField(name: string, { properties = {} }: Structure, root: Structure): string {
  if (name.includes('\u00a0')) return 'holds a no-break space. Replace it with a plain one.';
  const choices = Object.keys(properties);
  const home = homeOf(name, root);
  const guess = nearest(name, choices);
  if (guess !== undefined) return `unknown field. Did you mean ${guess}?`;
  if (home !== undefined) return `unknown field here. Did you mean to put it in ${home}?`;
  return `unknown field. Remove it${choices.length > 0 ? `, or write ${listOf(choices, 'or')}` : ''}.`;
}

function fieldFaults({ path, value, structure }: Place, root: Structure): Fault[] {
  if (!isMapping(value) || structure.type !== 'object' || structure['x-kubernetes-preserve-unknown-fields']) return [];
  const names = Object.keys(value);
  const { maxProperties = Infinity } = structure;
  if (names.length > maxProperties)
    return [{ path, message: `has ${names.length} entries. Give at most ${maxProperties}.` }];
  return names
    .filter((name) => !fieldIn(structure, name))
    .map((name) => ({ path: [...path, name], message: unknownField(name, structure, root) }));
}

function typeFaults(schema: z.ZodType, object: unknown, tree: Tree): Fault[] {
  const { error } = schema.safeParse(object, { reportInput: true });
  const faults = (error?.issues ?? []).map((issue) => {
    const path = issue.path as Path;
    const isMissing = issue.input === undefined && issue.code !== 'custom';
    return { path, message: isMissing ? 'is required.' : explain(issue, nearestAt(tree, path)) };
  });
  return [...new Map(faults.toReversed().map((fault) => [fieldOf(fault.path), fault])).values()].toReversed();
}

/** A rule can be asked only about a value whose types and sizes are right. */
function ruleFaults({ path, value, structure }: Place, unsound: Fault[]): Fault[] {
  const rules = structure['x-kubernetes-validations'] ?? [];
  if (rules.length === 0 || path[0] === 'status') return [];
  if (unsound.some((fault) => isWithin(fault.path, path) || isWithin(path, fault.path))) return [];
  return brokenRules(rules, value).map(({ message }) => {
    // A rule on the whole object begins with the field that it is about.
    const [, field, rest] = (path.length === 0 && /^((?:metadata|spec)\.\S+) (.*)/.exec(message)) || [];
    return { path: field?.split('.') ?? path, message: `${rest ?? message}.` };
  });
}

export function admissionFaults(resource: Resource, object: unknown, tree: Tree): Fault[] {
  const { schema, structure } = shapeOf(resource);
  const places = [...placesIn({ path: [], value: object, structure })];
  const unsound = typeFaults(schema, object, tree);
  return [
    ...places.flatMap((place) => fieldFaults(place, structure)),
    ...unsound,
    ...places.flatMap((place) => ruleFaults(place, unsound)),
  ];
}
