import { DEFAULT_NAMESPACE } from '../../src/install/manifest.ts';
import { leases, pods } from '../../src/kube/kinds.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { isPodReady } from '../../src/members/facts.ts';
import { OPERATOR_NAME } from '../../src/api/names.ts';
import { api, kubectl, nodeOf } from './api.ts';
import { nodeNumbers } from './nodes.ts';
import { waitFor } from '../../src/check/waiting.ts';

const BARRED = 'lab.baton.dev/barred:NoSchedule';
const LEASE = { namespace: DEFAULT_NAMESPACE, name: OPERATOR_NAME };

/** Both replicas, once both are ready. */
export function readyOperators(): Promise<Pod[]> {
  return waitFor('both operators to be ready', async () => {
    const found = await listOperators();
    return found.length === 2 && found.every((pod) => isPodReady(pod) && !pod.metadata.deletionTimestamp) && found;
  });
}

function listOperators(): Promise<Pod[]> {
  return api().list(pods, { namespace: DEFAULT_NAMESPACE, labelSelector: 'app.kubernetes.io/name=baton-operator' });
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

/** Bars the other nodes with a taint of its own, since a leader would hand over at a cordon. */
async function ensureAnOperator(isWanted: (node: number) => boolean): Promise<void> {
  const operators = await readyOperators();
  if (operators.map(nodeOf).some(isWanted)) return;
  // A node keeps its taints for a while after a fault.
  const taints = ['get', 'nodes', '--output=jsonpath={.items[*].spec.taints[*].key}'];
  await waitFor('every node to take pods', async () => (await kubectl(taints)) === '', { everyMs: 500 });
  const barred = (await nodeNumbers()).filter((node) => !isWanted(node)).map((node) => `n${node}`);
  await kubectl(['taint', 'node', ...barred, BARRED]);
  await kubectl(['delete', 'pod', '-n', DEFAULT_NAMESPACE, operators[0]?.metadata.name ?? '']);
  await readyOperators();
  await kubectl(['taint', 'node', ...barred, `${BARRED}-`]);
}

/** Puts the active operator on a node and the standby elsewhere, or the active one anywhere but there. */
export async function placeActiveOperator(where: 'on' | 'off', node: number): Promise<void> {
  const fits = (pod: Pod): boolean => (nodeOf(pod) === node) === (where === 'on');
  // Two drains at once leave both on the third node.
  await ensureAnOperator((other) => other !== node);
  if (where === 'on') await ensureAnOperator((other) => other === node);
  await waitFor(`the active operator to be ${where} node ${node}`, async () => {
    if (fits(await activeOperator())) return true;
    const holderIdentity = (await readyOperators()).find(fits)?.metadata.name;
    await api().patch(leases, LEASE, { spec: { holderIdentity } });
    return false;
  });
}
