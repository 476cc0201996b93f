import { trackerOf } from '../api/gitops.ts';
import type { Operation } from '../api/operation.ts';
import { exactMergePatch, isMapping, isSameJson } from '../base/json.ts';
import { edited } from '../operations/edit.ts';
import { Failure } from '../operations/failure.ts';
import { describe, observeTarget } from '../operations/target.ts';
import { handlerOf } from '../operations/verbs/handlers.ts';
import type { Api } from './api.ts';
import { CliError } from './errors.ts';
import { loadLive } from './live.ts';
import { printDocument } from './output/document.ts';
import type { Target } from './target.ts';

/** As a merge patch, with nothing that stays. */
function differenceOf(before: unknown, after: unknown): unknown {
  if (!isMapping(before) || !isMapping(after)) return exactMergePatch(undefined, after);
  const changed = Object.keys({ ...before, ...after }).filter((key) => !isSameJson(before[key], after[key]));
  return Object.fromEntries(changed.map((key) => [key, differenceOf(before[key], after[key])]));
}

/** A GitOps tool would undo an edit of its object. So this prints the edit and fails, unless there is none. */
export async function refuseEditOfTracked(api: Api, draft: Operation, target: Target): Promise<void> {
  const object = target.cluster ?? target.sets[0];
  const tracker = object && trackerOf(object.metadata);
  const handler = handlerOf(draft);
  if (!object || !tracker || !handler) return;
  const { sources, observe } = await loadLive(api, target);
  const observed = observeTarget(draft, sources, observe);
  if (observed instanceof Failure) throw observed;
  handler.verb.check(handler.fields, observed);
  const { spec } = edited(observed, handler.verb.begin(handler.fields, observed).edit?.changes ?? []).object;
  if (isSameJson(object.spec, spec)) return;
  const {
    apiVersion,
    kind,
    metadata: { name, namespace },
  } = object;
  printDocument({ apiVersion, kind, metadata: { name, namespace }, spec: differenceOf(object.spec, spec) }, 'yaml');
  throw new CliError(
    `${tracker} tracks ${describe(observed)}, so nothing was changed. Commit the fields above, where null removes one, or pass --force`,
  );
}
