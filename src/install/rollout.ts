import { LABEL, OPERATOR_NAME } from '../api/names.ts';
import type { Client } from '../kube/client.ts';
import { deployments, pods } from '../kube/kinds.ts';
import type { Pod } from '../kube/objects.ts';

function describePod({ metadata, status }: Pod): string {
  const container = status?.containerStatuses?.[0];
  const unscheduled = status?.conditions?.find(({ type, status: is }) => type === 'PodScheduled' && is === 'False');
  const state = container?.state?.waiting?.reason ?? unscheduled?.reason ?? status?.phase;
  return `${metadata.name} is ${state}${container?.ready ? '' : ' and not ready'}`;
}

/** Undefined once every replica of the operator runs what its Deployment says. */
export async function whyNotRolledOut(client: Client, namespace: string): Promise<string | undefined> {
  const deployment = await client.get(deployments, { namespace, name: OPERATOR_NAME });
  if (!deployment) throw new Error(`there is no Deployment ${OPERATOR_NAME} in ${namespace}`);
  const { metadata, spec, status = {} } = deployment;
  const counts = [status.replicas, status.updatedReplicas, status.availableReplicas];
  if (status.observedGeneration === metadata.generation && counts.every((n) => n === spec.replicas)) return undefined;
  const found = await client.list(pods, { namespace, labelSelector: `${LABEL.name}=${OPERATOR_NAME}` });
  const refusal = status.conditions?.find(({ type }) => type === 'ReplicaFailure')?.message;
  return refusal ?? (found.map(describePod).join('; ') || 'it has no pod');
}
