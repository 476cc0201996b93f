/** Changing some fields of a spec once, and putting them back. */
import { clusters } from '../api/cluster.ts';
import { memberSets } from '../api/member-set.ts';
import type { Edit, FieldChange } from '../api/work.ts';
import { exactMergePatch, isSameJson } from '../base/json.ts';
import { listOf } from '../base/wording.ts';
import type { Effect } from '../control/effects.ts';
import { optionalComponentsOf } from './choices.ts';
import { Failure } from './failure.ts';
import type { Target } from './target.ts';
import { describe, isCluster } from './target.ts';

type Json = Record<string, unknown> | undefined;

const fieldOf = (json: unknown, key: string): unknown =>
  json && Object.hasOwn(json, key) ? (json as Json)?.[key] : undefined;

export const valueAt = ({ object }: Target, path: string[]): unknown => path.reduce<unknown>(fieldOf, object.spec);

/** A parent that is left empty goes too, so that undoing an edit leaves no trace. */
function withValue(json: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const changed = { ...(json as Json), [key]: withValue(fieldOf(json, key), rest, value) };
  return Object.values(changed).some((field) => field !== undefined) ? changed : undefined;
}

export function edited(target: Target, changes: FieldChange[]): Target {
  const changed = changes.reduce<unknown>((json, { path, value }) => withValue(json, path, value), target.object.spec);
  // An optional component is asked for by its entry, however empty.
  const spec = optionalComponentsOf(target)
    .map((name) => ['components', name])
    .filter((path) => valueAt(target, path) && !path.reduce(fieldOf, changed))
    .reduce((json, path) => withValue(json, path, {}), changed);
  return { ...target, object: { ...target.object, spec: JSON.parse(JSON.stringify(spec)) } as Target['object'] };
}

export function editOf(target: Target, changes: FieldChange[]): Edit {
  return {
    generation: target.object.metadata.generation ?? 0,
    changes: changes.map((change) => ({ previous: valueAt(target, change.path), ...change })),
  };
}

export function reversed(target: Target, { changes, previousPinned, implied }: Edit): Edit {
  const back = changes.map(({ path, previous }) => ({ path, value: previous }));
  return { ...editOf(target, back), pinned: previousPinned, implied };
}

const generationOf = ({ object }: Target): number => object.metadata.generation ?? 0;

const missingFrom = (target: Target, { changes }: Edit): FieldChange[] =>
  changes.filter(({ path, value }) => !isSameJson(valueAt(target, path), value));

/** Whether the generation that the edit would have made went to another's. Beyond that, nobody can tell. */
export const isOvertaken = (target: Target, edit: Edit): boolean =>
  generationOf(target) === edit.generation + 1 && missingFrom(target, edit).length > 0;

export const isUnmade = (target: Target, edit: Edit): boolean =>
  generationOf(target) <= edit.generation + 1 && missingFrom(target, edit).length > 0;

/** The same edit for the next generation, if the one that came first left its fields alone. */
export function movedPastOtherEdit(target: Target, edit: Edit): Edit | undefined {
  const areUntouched = edit.changes.every(({ path, previous }) => isSameJson(valueAt(target, path), previous));
  return areUntouched && isOvertaken(target, edit) ? { ...edit, generation: generationOf(target) } : undefined;
}

export const fieldsOf = (changes: FieldChange[]): string =>
  listOf(changes.map(({ path }) => ['spec', ...path].join('.')));

/** For whoever has to take it back by hand. */
export function formerValuesOf({ changes }: Edit): string {
  const named = changes.filter(({ previous }) => typeof previous !== 'object');
  const values = named.map((change) => `${fieldsOf([change])} was ${JSON.stringify(change.previous) ?? 'unset'}`);
  return named.length === changes.length ? `Before, ${listOf(values)}.` : 'status.work.edit has the former values.';
}

/** Undefined once the spec holds the edit. It is only ever made to one generation, so it is never made twice. */
export function planEdit(target: Target, edit: Edit): Effect[] | undefined {
  const { object } = target;
  if (generationOf(target) < edit.generation) return [];
  const differing = missingFrom(target, edit);
  if (differing.length === 0) return undefined;
  if (generationOf(target) > edit.generation) {
    const message = `${describe(target)} was edited, and does not have this Operation's ${fieldsOf(differing)}.`;
    throw new Failure('Superseded', message);
  }
  const spec = exactMergePatch(object.spec, edited(target, differing).object.spec) as object;
  return [{ verb: 'patch', kind: isCluster(object) ? clusters : memberSets, object, patch: { spec } }];
}
