/** Turns the names in an Operation into parts of its target, or fails and says which there are. */
import { isMemberName, LABEL, memberSetName } from '../api/names.ts';
import { listOf } from '../base/wording.ts';
import { memberNamed, namesOf } from '../members/facts.ts';
import type { MemberView, Snapshot } from '../members/snapshot.ts';
import { Failure } from './failure.ts';
import type { Target } from './target.ts';
import { describe, isCluster } from './target.ts';

export interface Part {
  component: string;
  setName: string;
}

/** A Cluster has its Engine's components even before it has sets. */
export function partsOf({ object, engine }: Target): Part[] {
  const { name, labels } = object.metadata;
  if (!isCluster(object)) return [{ component: labels?.[LABEL.component] ?? name, setName: name }];
  const components = Object.keys(object.status?.pinned?.components ?? engine?.spec.components ?? {});
  return components.map((component) => ({ component, setName: memberSetName(name, component) }));
}

export function partNamed(target: Target, field: string, name: string | undefined): Part {
  const parts = partsOf(target);
  const [part, ...others] = parts.filter(({ component }) => component === (name ?? component));
  if (part && others.length === 0) return part;
  if (parts.length === 0) throw new Failure('InvalidSpec', `${describe(target)} has no Engine, and so no components.`);
  const choices = parts.map(({ component }) => component);
  const fault = name === undefined ? 'has several components' : `has no component "${name}"`;
  throw new Failure('UnknownComponent', `${field}: ${describe(target)} ${fault}. Write ${listOf(choices, 'or')}.`);
}

export const setsNamed = ({ sets }: Target, names: string[]): Snapshot[] =>
  sets.filter(({ set }) => names.includes(set.metadata.name));

function setOf(target: Target, field: string, component: string | undefined): Snapshot {
  const [snapshot] = setsNamed(target, [partNamed(target, field, component).setName]);
  if (!snapshot) throw new Failure('NoMembers', `${describe(target)} has no members yet.`);
  return snapshot;
}

/** Before its turn, an Operation may name a member that does not exist yet. */
export function checkMember(target: Target, field: string, name: string): void {
  const members = target.sets.flatMap(({ policy }) => policy.wanted);
  const mayCome = target.mayGrow || members.length === 0;
  if (members.includes(name) || (mayCome && partsOf(target).some(({ setName }) => isMemberName(name, setName)))) return;
  const choices = members.length > 0 ? ` Write ${listOf(members, 'or')}.` : '';
  throw new Failure('UnknownMember', `${field}: ${describe(target)} has no member "${name}".${choices}`);
}

export function memberOf(target: Target, field: string, name: string): { snapshot: Snapshot; member: MemberView } {
  checkMember(target, field, name);
  for (const snapshot of target.sets) {
    const member = memberNamed(snapshot, name);
    if (member) return { snapshot, member };
  }
  throw new Failure('NoMembers', `${describe(target)} has no members yet.`);
}

/** The set that a change of leader is for. A candidate names its own. */
export function setToLead(target: Target, verb: string, fields: { component?: string; candidate?: string }): Snapshot {
  const { component, candidate } = fields;
  if (component !== undefined || candidate === undefined) return setOf(target, `${verb}.component`, component);
  return memberOf(target, `${verb}.candidate`, candidate).snapshot;
}

export function checkLeaderChange(
  target: Target,
  verb: string,
  fields: { component?: string; candidate?: string },
): void {
  const { component, candidate } = fields;
  if (component !== undefined || candidate === undefined) partNamed(target, `${verb}.component`, component);
  if (candidate !== undefined) checkMember(target, `${verb}.candidate`, candidate);
}

export function instead(members: readonly { name: string }[]): string {
  return members.length > 0 ? `Write ${listOf(namesOf(members), 'or')}.` : 'No other member is fit either.';
}
