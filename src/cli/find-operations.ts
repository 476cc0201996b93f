import { memberSets } from '../api/member-set.ts';
import { LABEL } from '../api/names.ts';
import { hasEnded, operations } from '../api/operation.ts';
import type { Operation } from '../api/operation.ts';
import { unlessForbidden } from './api.ts';
import type { Api } from './api.ts';
import { choicesOf, CliError } from './errors.ts';
import { kindNamed } from './kinds.ts';
import { parseTarget } from './target.ts';
import type { Target, TargetName } from './target.ts';

/** Those on a Cluster's MemberSets are the Cluster's too. The target may be gone, since Operations outlive it. */
export async function aimedAt(api: Api, { kind, name }: TargetName, all: Operation[]): Promise<Operation[]> {
  const scope = { namespace: api.namespace, labelSelector: `${LABEL.cluster}=${name}` };
  const mayBeOnSets = kind === 'Cluster' && all.some(({ spec }) => spec.target.kind === 'MemberSet');
  const sets = mayBeOnSets ? await unlessForbidden(api.client.list(memberSets, scope)) : [];
  return all.filter(({ spec: { target } }) =>
    (target.kind ?? 'Cluster') === kind
      ? target.name === name
      : sets?.some(({ metadata }) => metadata.name === target.name),
  );
}

/** An Operation on a Cluster's MemberSet, or on a MemberSet's Cluster, concerns both. */
export function concerns({ cluster, mirror, sets }: Target, { spec }: Operation): boolean {
  if (spec.target.kind === 'MemberSet') return sets.some(({ metadata }) => metadata.name === spec.target.name);
  if (spec.target.kind === 'RbdMirror')
    return spec.target.name === (mirror?.metadata.name ?? sets[0]?.metadata.labels?.[LABEL.mirror]);
  return spec.target.name === (cluster?.metadata.name ?? sets[0]?.metadata.labels?.[LABEL.cluster]);
}

/** Oldest first, as they queue. */
export function inQueueOrder(operations: Operation[]): Operation[] {
  const place = ({ metadata, status }: Operation): string =>
    `${metadata.creationTimestamp} ${(status?.sequence ?? '~').padStart(40)}`;
  return operations.toSorted((a, b) => (place(a) < place(b) ? -1 : Number(place(a) > place(b))));
}

const namesOf = (some: Operation[]): string[] => some.map(({ metadata }) => metadata.name);

/** By its own name, or by that of a target that has exactly one open. */
export async function findOperation(api: Api, text: string): Promise<Operation> {
  const { client, namespace } = api;
  const slash = text.indexOf('/');
  const isPrefixed = slash > 0 && kindNamed(text.slice(0, slash)) === operations;
  const name = isPrefixed ? text.slice(slash + 1) : text;
  const named = isPrefixed || slash < 0 ? await client.get(operations, { namespace, name }) : undefined;
  if (named) return named;

  const missing = `namespace ${namespace} has no Operation "${name}"`;
  const all = await unlessForbidden(client.list(operations, { namespace }));
  if (!all) throw new CliError(missing);
  const open = all.filter((one) => !hasEnded(one));
  const isMirror = open.some(({ spec: { target } }) => target.kind === 'RbdMirror' && target.name === text);
  const own = isPrefixed ? [] : await aimedAt(api, parseTarget(text, isMirror ? 'RbdMirror' : undefined), open);
  if (own.length > 1) throw new CliError(`${name} has several open Operations: name ${choicesOf(namesOf(own), 'or')}`);
  if (own[0]) return own[0];
  const others = open.length > 0 ? `Open now: ${choicesOf(namesOf(open))}` : 'None is open';
  throw new CliError(`${missing}${isPrefixed ? '' : ', and no open one on a target of that name'}. ${others}`);
}
