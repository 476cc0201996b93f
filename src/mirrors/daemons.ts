/** What becomes of the daemons' set, given the gate. */
import type { MemberSet } from '../api/member-set.ts';
import { memberSets } from '../api/member-set.ts';
import { isSameJson } from '../base/json.ts';
import type { Effect } from '../control/effects.ts';
import { create } from '../control/effects.ts';
import { lagsBehind } from '../members/facts.ts';
import type { MirrorSnapshot } from './observe.ts';

export function ensureSet(actual: MemberSet | undefined, wanted: MemberSet): Effect[] {
  if (!actual) return [create(memberSets, wanted)];
  if (isSameJson(actual.spec, wanted.spec) || actual.metadata.deletionTimestamp) return [];
  const annotations = { ...actual.metadata.annotations, ...wanted.metadata.annotations };
  return [{ verb: 'replace', kind: memberSets, object: { ...wanted, metadata: { ...actual.metadata, annotations } } }];
}

export const removeSet = (set: MemberSet | undefined): Effect[] =>
  set && !set.metadata.deletionTimestamp ? [{ verb: 'delete', kind: memberSets, object: set }] : [];

/** Until their user exists the pods run no daemon. So they start beside the admin's, and go again if a gate closes. */
export const isUnborn = ({ mirror, daemons }: MirrorSnapshot): boolean =>
  mirror.status?.user === undefined && daemons?.set.status?.proven === undefined;

/** The user must not be made while a pod of an image that nobody has judged waits for it. */
export function holdsOnly({ daemons }: MirrorSnapshot, wanted: MemberSet | undefined): boolean {
  if (!daemons || !isSameJson(daemons.set.spec, wanted?.spec) || daemons.set.metadata.deletionTimestamp) return false;
  return !daemons.members.some((member) => lagsBehind(daemons, member));
}

/** With no spec to give it, the set is paused and otherwise untouched. */
export function planDaemons(snapshot: MirrorSnapshot, wanted: MemberSet | undefined): Effect[] {
  const set = snapshot.daemons?.set;
  if (wanted) return ensureSet(set, wanted);
  return !set || isUnborn(snapshot) ? removeSet(set) : ensureSet(set, { ...set, spec: { ...set.spec, paused: true } });
}
