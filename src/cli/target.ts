import { clusters } from '../api/cluster.ts';
import type { Cluster } from '../api/cluster.ts';
import { memberSets } from '../api/member-set.ts';
import type { MemberSet } from '../api/member-set.ts';
import { LABEL, memberName } from '../api/names.ts';
import { adminSetName, mirrorSetName, rbdMirrors } from '../api/rbd-mirror.ts';
import type { RbdMirror } from '../api/rbd-mirror.ts';
import { listOf } from '../base/wording.ts';
import { componentOf } from '../control/subjects.ts';
import type { Client } from '../kube/client.ts';
import type { Kind } from '../kube/kinds.ts';
import { isControlledBy } from '../kube/objects.ts';
import type { KubeObject } from '../kube/objects.ts';
import { isForbidden } from '../kube/transport.ts';
import { isPassing, unlessForbidden } from './api.ts';
import type { Api } from './api.ts';
import { CliError, unknownName } from './errors.ts';
import type { MemberFlags } from './flags.ts';
import { kindNamed } from './kinds.ts';

const PREFIXES = { Cluster: '', MemberSet: 'bms/', RbdMirror: 'brm/' };

export interface TargetName {
  kind: keyof typeof PREFIXES;
  name: string;
}

export interface Target extends TargetName {
  /** Each is set only for its kind. */
  cluster?: Cluster;
  mirror?: RbdMirror;
  sets: MemberSet[];
  /** Of an RbdMirror, whose `sets` holds only its daemons. */
  admin?: MemberSet;
}

export const allSetsOf = ({ sets, admin }: Target): MemberSet[] => (admin ? [...sets, admin] : sets);

/** As it is typed. */
export const wordFor = ({ kind = 'Cluster', name }: Partial<TargetName>): string => `${PREFIXES[kind]}${name}`;

/** A command that is for `only` one kind needs no prefix. */
export function parseTarget(text: string, only?: TargetName['kind']): TargetName {
  const slash = text.indexOf('/');
  const kind = slash < 0 ? (only ?? 'Cluster') : (kindNamed(text.slice(0, slash))?.kind ?? '');
  if (only !== undefined && kind !== only) throw new CliError(`"${text}" is no ${only}: write the name of one`);
  if (!Object.hasOwn(PREFIXES, kind))
    throw new CliError(
      `"${text}" is no target: write a Cluster's name, or bms/NAME for a MemberSet, or brm/NAME for an RbdMirror`,
    );
  return { kind: kind as TargetName['kind'], name: text.slice(slash + 1) };
}

/** A list of nothing. It fails unless the server answers, has Baton, and lets the user list Clusters there. */
export const probeClusters = (client: Client, namespace: string | undefined): Promise<unknown> =>
  client.list(clusters, { namespace, labelSelector: `${LABEL.cluster},!${LABEL.cluster}` });

/** Fails with the names that there are, or with the news that Baton is not installed. */
export async function getNamed<T extends KubeObject>(
  { client, namespace }: Api,
  kind: Kind<T>,
  name: string,
): Promise<T> {
  const found = await client.get(kind, { namespace, name });
  if (found) return found;
  const place = kind.namespaced ? `namespace ${namespace}` : 'Baton';
  const others = await client.list(kind, { namespace }).catch((error: unknown) => {
    throw isForbidden(error) ? new CliError(`${place} has no ${kind.kind} "${name}"`) : error;
  });
  throw unknownName(
    place,
    kind.kind,
    name,
    others.map(({ metadata }) => metadata.name),
  );
}

/** A pod's name is what kubectl takes, so it is often given where its Cluster's belongs. */
async function memberMistakenFor(api: Api, name: string): Promise<CliError | undefined> {
  const sets = /-\d+$/.test(name)
    ? await unlessForbidden(api.client.list(memberSets, { namespace: api.namespace }))
    : [];
  const set = sets?.find((one) => membersOf(one).includes(name));
  if (!set) return undefined;
  const target = set.metadata.labels?.[LABEL.cluster] ?? `bms/${set.metadata.name}`;
  return new CliError(
    `${name} is a member, not a target: write ${target}, and --member ${name} where the command takes it`,
  );
}

async function mirrorMistakenFor({ client, namespace }: Api, name: string): Promise<CliError | undefined> {
  const mirror = await unlessForbidden(client.get(rbdMirrors, { namespace, name }));
  return mirror && new CliError(`${name} is an RbdMirror: write brm/${name}`);
}

async function loadMirror(api: Api, name: string): Promise<Target> {
  const mirror = await getNamed(api, rbdMirrors, name);
  const scope = { namespace: api.namespace, labelSelector: `${LABEL.mirror}=${name}` };
  const own = (await api.client.list(memberSets, scope)).filter((set) => isControlledBy(set, mirror));
  const named = (set: string): MemberSet[] => own.filter(({ metadata }) => metadata.name === set);
  return { kind: 'RbdMirror', name, mirror, sets: named(mirrorSetName(name)), admin: named(adminSetName(name))[0] };
}

export async function loadTarget(api: Api, { kind, name }: TargetName): Promise<Target> {
  if (kind === 'MemberSet') return { kind, name, sets: [await getNamed(api, memberSets, name)] };
  if (kind === 'RbdMirror') return loadMirror(api, name);
  const cluster = await getNamed(api, clusters, name).catch(async (error: unknown) => {
    if (!(error instanceof CliError) || isPassing(error)) throw error;
    throw (await memberMistakenFor(api, name)) ?? (await mirrorMistakenFor(api, name)) ?? error;
  });
  return { kind, name, cluster, sets: await listSetsOf(api, cluster) };
}

export async function listSetsOf({ client, namespace }: Api, cluster: Cluster): Promise<MemberSet[]> {
  const sets = await client.list(memberSets, { namespace, labelSelector: `${LABEL.cluster}=${cluster.metadata.name}` });
  return sets.filter((set) => isControlledBy(set, cluster));
}

export const membersOf = (set: MemberSet): string[] => set.status?.members?.map(({ name }) => name) ?? [];

export function setsOf({ name, sets }: Target, component: string | undefined): MemberSet[] {
  const chosen = sets.filter((set) => component === undefined || componentOf(set) === component);
  if (chosen.length > 0) return chosen;
  if (component !== undefined) throw unknownName(name, 'component', component, sets.map(componentOf));
  throw new CliError(`${name} has no members yet. Its status says why`);
}

export function onlySet(target: Target, component: string | undefined): MemberSet {
  const [set, ...others] = setsOf(target, component);
  if (set && others.length === 0) return set;
  throw new CliError(
    `${target.name} has several components: pass --component ${listOf(target.sets.map(componentOf), 'or')}`,
  );
}

/** A tier that depends on another has neither a leader nor data, so it need not be ruled out. */
export function mainSet(target: Target, component: string | undefined): MemberSet {
  const parents = target.sets.filter(({ spec }) => spec.dependsOn === undefined);
  return onlySet(component === undefined && parents.length > 0 ? { ...target, sets: parents } : target, component);
}

export const isMemberNumber = (name: string): boolean => /^\d{1,9}$/.test(name);

/** A member may be named by its number alone. */
export const fullName = (member: string, setOf: () => MemberSet): string =>
  isMemberNumber(member) ? memberName(setOf().metadata.name, Number(member)) : member;

/** The member that the flags name, or else the leader, if there is one. */
export function chooseMember(target: Target, { component, member }: MemberFlags): { set: MemberSet; member?: string } {
  if (member === undefined) {
    const set = mainSet(target, component);
    return { set, member: set.status?.leader };
  }
  const name = fullName(member, () => onlySet(target, component));
  const sets = setsOf(target, component);
  const set = sets.find((one) => membersOf(one).includes(name));
  if (!set) throw unknownName(target.name, 'member', name, sets.flatMap(membersOf));
  return { set, member: name };
}

/** The pods, claims or other objects of these sets. */
export async function listMembers<T extends KubeObject>(api: Api, kind: Kind<T>, sets: MemberSet[]): Promise<T[]> {
  if (sets.length === 0) return [];
  const labelSelector = `${LABEL.memberSet} in (${sets.map(({ metadata }) => metadata.name).join(',')})`;
  return api.client.list(kind, { namespace: api.namespace, labelSelector });
}
