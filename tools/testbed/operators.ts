import { leases, pods } from '../../src/kube/kinds.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { isPodReady } from '../../src/members/facts.ts';
import { OPERATOR_NAME } from '../../src/api/names.ts';
import { api, kubectl, nodeOf } from './api.ts';
import { waitFor } from '../../src/check/waiting.ts';

const NAMESPACE = 'baton-system';
const LEASE = { namespace: NAMESPACE, name: OPERATOR_NAME };

/** Both replicas, once both are ready. */
export function readyOperators(): Promise<Pod[]> {
  return waitFor('both operators to be ready', async () => {
    const found = await listOperators();
    return found.length === 2 && found.every((pod) => isPodReady(pod) && !pod.metadata.deletionTimestamp) && found;
  });
}

function listOperators(): Promise<Pod[]> {
  return api().list(pods, { namespace: NAMESPACE, labelSelector: 'app.kubernetes.io/name=baton-operator' });
}

/** The holder of the Lease, once it has been seen to renew it. */
export async function activeOperator(): Promise<Pod> {
  const before = await api().get(leases, LEASE);
  return waitFor('an operator to renew the Lease', async () => {
    const { spec } = (await api().get(leases, LEASE)) ?? {};
    if (spec?.renewTime === before?.spec?.renewTime) return undefined;
    return (await listOperators()).find(({ metadata }) => metadata.name === spec?.holderIdentity);
  });
}

/** With two replicas on three nodes, the one that cannot return to its node goes to the node that has none. */
async function moveAnOperator([pod]: Pod[]): Promise<void> {
  const node = pod?.spec.nodeName ?? '';
  // A node keeps its taints for a while after a fault, and both operators would then end up on one of the others.
  const taints = ['get', 'nodes', '--output=jsonpath={.items[*].spec.taints[*].key}'];
  await waitFor('every node to take pods', async () => (await kubectl(taints)) === '', { everyMs: 500 });
  await kubectl(['cordon', node]);
  await kubectl(['delete', 'pod', '-n', NAMESPACE, pod?.metadata.name ?? '']);
  await readyOperators();
  await kubectl(['uncordon', node]);
}

/** Puts the active operator on a node, or anywhere but there. */
export async function placeActiveOperator(where: 'on' | 'off', node: number): Promise<void> {
  const fits = (pod: Pod): boolean => (nodeOf(pod) === node) === (where === 'on');
  const operators = await readyOperators();
  if (!operators.some(fits)) await moveAnOperator(operators);
  await waitFor(`the active operator to be ${where} node ${node}`, async () => {
    if (fits(await activeOperator())) return true;
    const holderIdentity = (await readyOperators()).find(fits)?.metadata.name;
    await api().patch(leases, LEASE, { spec: { holderIdentity } });
    return false;
  });
}
