/** Turns the names in an Operation into parts of its target, or fails and says which there are. */
import type { Runtime } from '../api/engine.ts';
import { isMemberName, LABEL, memberSetName } from '../api/names.ts';
import { mirrorSetName } from '../api/rbd-mirror.ts';
import { listOf } from '../base/wording.ts';
import { memberNamed, namesOf } from '../members/facts.ts';
import type { MemberView, Snapshot } from '../members/snapshot.ts';
import { Failure } from './failure.ts';
import type { Target } from './target.ts';
import { describe, isCluster, isMirror } from './target.ts';

export interface Part {
  component: string;
  setName: string;
}

/** The components that run only where the Cluster lists them. */
export function optionalComponentsOf(target: Target): string[] {
  return Object.entries(runtimesOf(target)).flatMap(([name, { dependsOn }]) => (dependsOn === undefined ? [] : [name]));
}

function runtimesOf({ object, engine }: Target): Record<string, Runtime> {
  return (isCluster(object) ? (object.status?.pinned?.components ?? engine?.spec.components) : undefined) ?? {};
}

/** A Cluster has its Engine's components even before it has sets. */
export function partsOf(target: Target): Part[] {
  const { object } = target;
  const { name, labels } = object.metadata;
  if (isMirror(object)) return [{ component: 'mirror', setName: mirrorSetName(name) }];
  if (!isCluster(object)) return [{ component: labels?.[LABEL.component] ?? name, setName: name }];
  const components = Object.keys(runtimesOf(target)).filter(
    (component) => object.spec.components?.[component] ?? !optionalComponentsOf(target).includes(component),
  );
  return components.map((component) => ({ component, setName: memberSetName(name, component) }));
}

export function partNamed(target: Target, field: string, name: string | undefined): Part {
  const parts = partsOf(target);
  const [part, ...others] = parts.filter(({ component }) => component === (name ?? component));
  if (part && others.length === 0) return part;
  if (parts.length === 0) throw new Failure('InvalidSpec', `${describe(target)} has no Engine, and so no components.`);
  if (name !== undefined && optionalComponentsOf(target).includes(name))
    throw new Failure(
      'UnknownComponent',
      `${field}: ${describe(target)} runs no ${name}. List it in spec.components first.`,
    );
  const choices = parts.map(({ component }) => component);
  const fault = name === undefined ? 'has several components' : `has no component "${name}"`;
  throw new Failure('UnknownComponent', `${field}: ${describe(target)} ${fault}. Write ${listOf(choices, 'or')}.`);
}

export const setsNamed = ({ sets }: Target, names: string[]): Snapshot[] =>
  sets.filter(({ set }) => names.includes(set.metadata.name));

/** A component that depends on another has no leader, so it need not be ruled out. */
function partToLead(target: Target, field: string, component: string | undefined): Part {
  const [only, ...others] = partsOf(target).filter((part) => !optionalComponentsOf(target).includes(part.component));
  return partNamed(target, field, component ?? (others.length === 0 ? only?.component : undefined));
}

function setOf(target: Target, field: string, component: string | undefined): Snapshot {
  const [snapshot] = setsNamed(target, [partToLead(target, field, component).setName]);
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
  if (component !== undefined || candidate === undefined) partToLead(target, `${verb}.component`, component);
  if (candidate !== undefined) checkMember(target, `${verb}.candidate`, candidate);
}

export function instead(members: readonly { name: string }[]): string {
  return members.length > 0 ? `Write ${listOf(namesOf(members), 'or')}.` : 'No other member is fit either.';
}
