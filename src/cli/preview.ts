/** What the operator would make of an Operation that does not exist yet. */
import type { Operation } from '../api/operation.ts';
import { isBlocked, verbOf } from '../api/operation.ts';
import { defaultDurability } from '../api/replication.ts';
import type { Edit } from '../api/work.ts';
import { isSameJson } from '../base/json.ts';
import { listOf } from '../base/wording.ts';
import { componentOf } from '../control/subjects.ts';
import { policyOf } from '../members/policy.ts';
import { fieldsOf } from '../operations/edit.ts';
import { Failure } from '../operations/failure.ts';
import { neighboursOf, queueOf } from '../operations/queue.ts';
import { review } from '../operations/review.ts';
import type { Review } from '../operations/review.ts';
import { observeTarget } from '../operations/target.ts';
import { handlerOf } from '../operations/verbs/handlers.ts';
import type { Live } from './live.ts';
import type { Target } from './target.ts';
import { commandName } from './verbs.ts';

/** It throws the Failure that the Operation would end with. */
export function reviewNow(operation: Operation, { sources, observe }: Live): Review {
  const target = observeTarget(operation, sources, observe);
  if (target instanceof Failure) throw target;
  return review(operation, target, neighboursOf(operation, queueOf(operation, sources)).ahead);
}

/** The blocked Operation ahead that this one would end, as the rest of a sentence. */
export function supersessionBy(operation: Operation, { sources }: Live): string | undefined {
  if (!handlerOf(operation)?.verb.editsSpec) return undefined;
  const { ahead } = neighboursOf(operation, queueOf(operation, sources));
  const blocked = ahead.find((other) => isBlocked(other) && !other.spec.cancel);
  if (!blocked) return undefined;
  const changes = blocked.status?.work?.edit?.changes;
  const edit = changes ? ` Its edit of ${fieldsOf(changes)} stays, unless this one changes the same.` : '';
  return `${blocked.metadata.name} (${commandName(verbOf(blocked) ?? '')}), which is blocked and then fails.${edit}`;
}

/** Where the spec names no durability, it follows the number of members. */
export function durabilityChangeBy({ spec: { scale } }: Operation, { sets }: Target): string | undefined {
  const [set, ...others] = sets.filter((one) => componentOf(one) === (scale?.component ?? componentOf(one)));
  if (scale?.replicas === undefined || !set || others.length > 0) return undefined;
  const { durability, traits } = policyOf(set);
  const after = set.spec.durability ?? defaultDurability(scale.replicas, traits.durabilities);
  if (after === durability) return undefined;
  return `the durability of ${set.metadata.name} changes from ${durability} to ${after}, the default for this many members.`;
}

const shown = (value: unknown): string => (value === undefined ? 'unset' : JSON.stringify(value));

function versionLines({ pinned, previousPinned }: Edit, isNewestAsked: boolean): string[] {
  if (!pinned) return [];
  const { version, image } = pinned;
  if (version !== previousPinned?.version || image !== previousPinned.image)
    return [`Version: ${previousPinned?.version ?? 'unset'} -> ${version} (${image})`];
  return [`It already runs ${version}${isNewestAsked ? ', the newest of its major version' : ''}.`];
}

export function describeReview({ spec }: Operation, verdict: Review): string[] {
  if ('wait' in verdict) return [`It would not start at once. ${verdict.wait.message}`];
  const { sets, members = [], edit, risk } = verdict.intent;
  if (sets.length === 0) return ['It would start at once. Only then is Ceph asked about the pool and its images.'];
  const changes = edit?.changes.filter(({ previous, value }) => !isSameJson(previous, value)) ?? [];
  return [
    `It would start at once, on ${listOf(members.length > 0 ? members : sets)}.`,
    ...changes.map(({ path, previous, value }) => `spec.${path.join('.')}: ${shown(previous)} -> ${shown(value)}`),
    ...(edit ? versionLines(edit, spec.upgrade?.version === undefined) : []),
    ...(risk === undefined ? [] : [risk]),
  ];
}
