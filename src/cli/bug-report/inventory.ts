/** The objects that a report is about. What cannot be read is noted, since a report is for when things are broken. */
import { backups } from '../../api/backup.ts';
import { clusters } from '../../api/cluster.ts';
import { engines } from '../../api/engine.ts';
import { memberSets } from '../../api/member-set.ts';
import { LABEL, MANAGER, OPERATOR_NAME } from '../../api/names.ts';
import { operations } from '../../api/operation.ts';
import { rbdMirrors } from '../../api/rbd-mirror.ts';
import { messageOf } from '../../base/logger.ts';
import { subjectKey, targetKey } from '../../control/operations.ts';
import { DEFAULT_NAMESPACE } from '../../install/manifest.ts';
import type { Client, ListOptions } from '../../kube/client.ts';
import type { Kind } from '../../kube/kinds.ts';
import * as kinds from '../../kube/kinds.ts';
import type { KubeNode, KubeObject, Pod, Ref, Secret } from '../../kube/objects.ts';
import { keyOf } from '../../kube/objects.ts';
import type { Api } from '../api.ts';
import { unlessForbidden } from '../api.ts';
import type { Target } from '../target.ts';
import { allSetsOf } from '../target.ts';

export interface Inventory {
  objects: KubeObject[];
  members: Pod[];
  operators: Pod[];
  /** They are only for finding their values elsewhere. Unset if they could not all be read. */
  secrets: Secret[] | undefined;
  gaps: string[];
}

const MANAGED = { labelSelector: `${LABEL.managedBy}=${MANAGER}` };
const BELONGINGS: Kind[] = [kinds.claims, kinds.services, kinds.disruptionBudgets, kinds.networkPolicies];

function isPartOf(target: Target): (object: KubeObject) => boolean {
  const sets = allSetsOf(target).map(({ metadata }) => metadata.name);
  return ({ kind, metadata: { name, labels = {} } }) =>
    (kind === target.kind && name === target.name) ||
    sets.includes((kind === memberSets.kind ? name : (labels[LABEL.memberSet] ?? labels[LABEL.scout])) ?? '') ||
    (target.kind === clusters.kind && labels[LABEL.cluster] === target.name);
}

/** A node's images tell what else runs on it. */
const withoutImages = (node: KubeNode): KubeNode => ({ ...node, status: { ...node.status, images: undefined } });

function secretsUsedBy({ metadata: { namespace }, spec }: Pod): Ref[] {
  const names = [...(spec.initContainers ?? []), ...spec.containers].flatMap(({ env = [], envFrom = [] }) => [
    ...env.map(({ valueFrom }) => valueFrom?.secretKeyRef?.name),
    ...envFrom.map(({ secretRef }) => secretRef?.name),
  ]);
  const mounted = (spec.volumes ?? []).flatMap(({ secret, projected }) => [
    secret?.secretName,
    ...(projected?.sources ?? []).map((source) => source.secret?.name),
  ]);
  return [...names, ...mounted].flatMap((name) => (name ? { namespace, name } : []));
}

async function readSecrets(client: Client, namespace: string | undefined, members: Pod[]): Promise<Secret[]> {
  const list = (labelSelector: string): Promise<Secret[]> => client.list(kinds.secrets, { namespace, labelSelector });
  const found = [...(await list(MANAGED.labelSelector)), ...(await list(LABEL.watch))];
  const others = new Map(members.flatMap(secretsUsedBy).map((ref) => [keyOf({ metadata: ref }), ref]));
  for (const secret of found) others.delete(keyOf(secret));
  for (const ref of others.values()) found.push(...[(await client.get(kinds.secrets, ref)) ?? []].flat());
  return found;
}

export async function takeInventory(
  { client }: Api,
  namespace: string | undefined,
  target?: Target,
): Promise<Inventory> {
  const gaps: string[] = [];
  const noted = <T>(what: string, list: Promise<T[]>): Promise<T[] | undefined> =>
    list.catch((error: unknown) => void gaps.push(`${what}: ${messageOf(error)}`));
  const list = async <T extends KubeObject>(kind: Kind<T>, options?: ListOptions): Promise<T[]> =>
    (await noted(kind.plural, client.list(kind, { namespace, ...options }))) ?? [];
  // A user who may not look in every namespace may still see the usual one.
  const ofOperator = async <T extends KubeObject>(kind: Kind<T>, options: ListOptions): Promise<T[]> => {
    const anywhere = unlessForbidden(client.list(kind, options));
    const found = anywhere.then((all) => all ?? client.list(kind, { ...options, namespace: DEFAULT_NAMESPACE }));
    return (await noted(`the operator's ${kind.plural}`, found)) ?? [];
  };
  const [labelled, named] = [
    { labelSelector: `${LABEL.name}=${OPERATOR_NAME}` },
    { fieldSelector: `metadata.name=${OPERATOR_NAME}` },
  ];

  const [own, belongings, pods, jobs, operators, installation, events, nodes, catalogue] = await Promise.all([
    Promise.all([list(clusters), list(rbdMirrors), list(memberSets)]),
    Promise.all(BELONGINGS.map((kind) => list(kind, MANAGED))),
    list(kinds.pods, MANAGED),
    Promise.all([list(operations), list(backups)]),
    ofOperator(kinds.pods, labelled),
    Promise.all([ofOperator(kinds.deployments, labelled), ofOperator(kinds.leases, named)]),
    list(kinds.events),
    list(kinds.nodes),
    list(engines),
  ]);

  const isWanted = target ? isPartOf(target) : (): boolean => true;
  const members = pods.filter(isWanted);
  const subjects = [...own.flat(), ...belongings.flat()].filter(isWanted);
  const keys = new Set([...subjects, ...members].map(subjectKey));
  const ownJobs = jobs.flat().filter((job) => !target || keys.has(targetKey(job)));
  const concerned = new Set([...keys, ...ownJobs.map(subjectKey)]);
  const nodeNames = new Set([...members, ...operators].map(({ spec }) => spec.nodeName));
  const engineNames = new Set(own[0].filter(isWanted).map(({ spec }) => spec.engine));
  const objects = [
    ...subjects,
    ...members,
    ...ownJobs,
    ...operators,
    ...installation.flat(),
    ...events.filter(({ involvedObject: { kind = '', name = '', namespace: within } }) =>
      concerned.has(subjectKey({ kind, metadata: { name, namespace: within } })),
    ),
    ...nodes.filter(({ metadata }) => nodeNames.has(metadata.name)).map(withoutImages),
    ...catalogue.filter(({ metadata }) => engineNames.has(metadata.name)),
  ];
  const secrets = await noted('the values of Secrets, to take them out', readSecrets(client, namespace, members));
  return { objects, members, operators, secrets, gaps };
}
