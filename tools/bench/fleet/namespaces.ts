/** A real fleet belongs to many teams. Kubernetes also reads a namespace's every budget for each eviction in it. */
import type { Ref } from '../../../src/kube/objects.ts';
import { kubectl } from '../../testbed/api.ts';

const SETS_A_NAMESPACE = 20;

const namespaceOf = (number: number): string => `team-${Math.floor(number / SETS_A_NAMESPACE)}`;

/** The first number in a name is that of its set. */
export const refTo = (name: string): Required<Ref> => ({ name, namespace: namespaceOf(Number(/\d+/.exec(name))) });

export const keyTo = (name: string): string => `${refTo(name).namespace}/${name}`;

/** With their accounts: no controller runs that would make those, and no pod is admitted without one. */
export async function createNamespaces(sets: number): Promise<void> {
  const items = [...new Set(Array.from({ length: sets }, (_, number) => namespaceOf(number)))].flatMap((namespace) => [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace } },
  ]);
  await kubectl(['create', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
}
