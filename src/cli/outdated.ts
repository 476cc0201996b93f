import type { Cluster } from '../api/cluster.ts';
import { ANNOTATION, LABEL, OPERATOR_NAME } from '../api/names.ts';
import { deployments, pods } from '../kube/kinds.ts';
import type { Deployment, Pod } from '../kube/objects.ts';
import { keyOf } from '../kube/objects.ts';
import type { Api } from './api.ts';
import { unlessForbidden } from './api.ts';
import { warn } from './output/streams.ts';

export interface Arrears {
  /** The version that an upgrade would move to. */
  newer: string | undefined;
  /** How many pods have another agent than a new pod would get, and how many there are. */
  oldAgents: [number, number] | undefined;
}

function flagsOf({ spec }: Deployment, name: string): string[] {
  const prefix = `--${name}=`;
  return spec.template.spec.containers.flatMap(({ args = [] }) =>
    args.filter((arg) => arg.startsWith(prefix)).map((arg) => arg.slice(prefix.length)),
  );
}

function agentImageIn(namespace: string, operators: Deployment[]): string | undefined {
  const serving =
    operators.find((one) => flagsOf(one, 'watch').includes(namespace)) ??
    operators.find((one) => flagsOf(one, 'watch').length === 0);
  return serving && flagsOf(serving, 'agent-image')[0];
}

/** It goes by the pods and the operator's Deployment, so that an upgrade of Baton has no status to write. */
export async function arrearsOf(
  api: Api,
  found: Cluster[],
  namespace: string | undefined,
): Promise<Map<Cluster, Arrears>> {
  const [operators, members] = await Promise.all([
    unlessForbidden(api.client.list(deployments, { labelSelector: `${LABEL.name}=${OPERATOR_NAME}` })),
    unlessForbidden(api.client.list(pods, { namespace, labelSelector: LABEL.cluster })),
  ]);
  if (!operators || !members)
    warn('Note: agents were not compared, since that needs the right to list pods, and Deployments in all namespaces.');
  const byCluster = new Map<string, Pod[]>();
  for (const pod of members ?? []) {
    const key = `${pod.metadata.namespace}/${pod.metadata.labels?.[LABEL.cluster]}`;
    byCluster.set(key, [...(byCluster.get(key) ?? []), pod]);
  }
  const entries = found.map((cluster): [Cluster, Arrears] => {
    const image = agentImageIn(cluster.metadata.namespace ?? '', operators ?? []);
    const own = byCluster.get(keyOf(cluster)) ?? [];
    const old = own.filter(
      ({ metadata }) => image !== undefined && metadata.annotations?.[ANNOTATION.agentImage] !== image,
    );
    return [
      cluster,
      { newer: cluster.status?.newerVersion, oldAgents: old.length > 0 ? [old.length, own.length] : undefined },
    ];
  });
  return new Map(entries.filter(([, { newer, oldAgents }]) => newer ?? oldAgents));
}
