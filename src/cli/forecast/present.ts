import { clusters } from '../../api/cluster.ts';
import type { Engine } from '../../api/engine.ts';
import type { MemberSet } from '../../api/member-set.ts';
import { memberSets } from '../../api/member-set.ts';
import { LABEL } from '../../api/names.ts';
import { rootOf } from '../../control/operations.ts';
import { claims, services } from '../../kube/kinds.ts';
import { UNHEARD } from '../../members/snapshot.ts';
import { openOn } from '../../operations/queue.ts';
import type { Api } from '../api.ts';
import { unlessForbidden } from '../api.ts';
import { CliError } from '../errors.ts';
import { loadLive } from '../live.ts';
import type { TargetName } from '../target.ts';
import { listMembers, listSetsOf } from '../target.ts';
import type { Present } from './forecast.ts';

/** The set that it waits for, and those that it stays up for. */
async function relativesOf({ client, namespace }: Api, { metadata, spec }: MemberSet): Promise<MemberSet[]> {
  if (spec.dependsOn === undefined && spec.version === undefined) return [];
  const all = (await unlessForbidden(client.list(memberSets, { namespace }))) ?? [];
  return all.filter((other) => other.metadata.name === spec.dependsOn || other.spec.dependsOn === metadata.name);
}

/** A MemberSet that has a Cluster is forecast with it, since the Cluster writes its spec. */
export async function rootNameOf({ client, namespace }: Api, { kind, name }: TargetName): Promise<TargetName> {
  const set = kind === 'MemberSet' ? await client.get(memberSets, { namespace, name }) : undefined;
  const root = set && rootOf(set);
  return root?.kind === 'Cluster' ? { kind: root.kind, name: root.metadata.name } : { kind, name };
}

/** The target need not exist, and may have left claims behind. */
export async function loadPresent(
  api: Api,
  { kind, name }: TargetName,
): Promise<Present & { engines: Engine[]; notes: string[] }> {
  const { client, namespace } = api;
  const isCluster = kind === 'Cluster';
  const cluster = isCluster ? await client.get(clusters, { namespace, name }) : undefined;
  const set = isCluster ? undefined : await client.get(memberSets, { namespace, name });
  const sets = set ? [set, ...(await relativesOf(api, set))] : cluster ? await listSetsOf(api, cluster) : [];
  const labelSelector = `${isCluster ? LABEL.cluster : LABEL.memberSet}=${name}`;
  const [live, ownClaims, ownServices] = await Promise.all([
    loadLive(api, { kind, name, cluster, sets }),
    client.list(claims, { namespace, labelSelector }),
    unlessForbidden(listMembers(api, services, sets)),
  ]);
  const { sources, unlisted, blindness } = live;
  if (unlisted.includes('pods'))
    throw new CliError(`no access: ${blindness} in namespace ${namespace}, which a plan needs`);
  const members = sets.flatMap((one) => live.observe(one).members);
  const isDeaf = !members.some(({ observation }) => observation) && blindness !== undefined;
  return {
    objects: [
      ...sources.clusters.all(),
      ...sets,
      ...sources.pods.all(),
      ...sources.claims.all(),
      ...ownClaims,
      ...(ownServices ?? []),
      ...openOn(kind, { namespace, name }, sources),
    ],
    hear: ({ metadata }) => (isDeaf ? undefined : members.find((member) => member.name === metadata.name)) ?? UNHEARD,
    date: new Date(),
    engines: sources.engines.all(),
    notes: [
      ...(blindness === undefined ? [] : [`This rests partly on status, because ${blindness}.`]),
      ...(ownServices ? [] : ['Changes to Services are left out, because you may not list them.']),
    ],
  };
}
